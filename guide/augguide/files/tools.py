"""What labelling tools export, as a plain table with a column for each question that people answered."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from augguide.corpus import JOINER
from augguide.files.cells import column_cells, column_texts, typed_column
from augguide.files.labels import label_text, label_texts
from augguide.files.names import ANNOTATOR, SURE_LABEL, fold, free_name, words_of
from augguide.files.nested import items_of, parsed
from augguide.files.votes import majority
from augguide.locale import say, translatable

Row = dict[str, Any]

_ANY_TOOL = translatable("a labelling tool")
_ROWS_TO_TELL = 1_000
_STUDIO_NOTES = ["annotation_id", "annotator", "created_at", "updated_at", "lead_time", "agreement", "history"]
_ARGILLA_NOTE = re.compile(r"(^|\.)(responses|suggestions?|status|_server_id)(\.|$)|-suggestion")
_QUALTRICS_NOTE = re.compile(
    "startdate|enddate|status|ipaddress|progress|duration|finished|recordeddate|responseid|recipient|"
    "externalreference|location|distributionchannel|userlanguage|q_recaptcha"
)


@dataclass
class Export:
    tool: str
    table: pd.DataFrame
    answers: list[str]
    """The only columns that may hold the label."""
    source: str = ""
    """The tool's column that they were taken from, where it is gone."""
    items: Sequence[Hashable] | None = None
    """Each row's task, where several people's rows may be about one."""
    texts_too: bool = False
    """Whether the text may be among `answers`."""
    remarks: list[str] = field(default_factory=list)


def export_of(table: pd.DataFrame) -> Export | None:
    """The tool is told by its own fields, so that it does not matter in which format they were saved."""
    tools = (_label_studio, _label_studio_short, _prodigy, _older_doccano, _argilla, _argilla_1, _qualtrics, _votes)
    return next(filter(None, (tool(table) for tool in tools)), None)


def _under(table: pd.DataFrame, *roots: str) -> list[str]:
    return [name for name in table.columns if name.split(".")[0] in roots]


def _objects(cell: Any) -> list[Row]:
    return [item for item in items_of(cell) if isinstance(item, dict)]


def _keys(cells: Iterable[Any]) -> set[str]:
    """Those of the objects that are listed in these cells."""
    return {str(key) for cell in cells for item in _objects(cell) for key in item}


def _a_row_a_person(
    tool: str, table: pd.DataFrame, kept: list[str], source: str, answers_in: Callable[[Row], Iterable[Row]]
) -> Export:
    rows = [(at, one) for at, row in enumerate(table.to_dict("records")) for one in list(answers_in(row)) or [{}]]  # type: ignore[arg-type]
    plain = table[kept].take([at for at, _ in rows])
    answers = []
    for question in dict.fromkeys(question for _, one in rows for question in one):
        answers.append(free_name(str(question), plain.columns))
        plain[answers[-1]] = typed_column([one.get(question) for _, one in rows]).array
    return Export(tool, plain, answers, source, [at for at, _ in rows])


def _label_studio(table: pd.DataFrame) -> Export | None:
    source = "completions" if "completions" in table else "annotations"
    has_results = ("result" in _keys(table.get(name, ())) for name in (source, "predictions"))
    if not (_under(table, "data") and ("inner_id" in table or any(has_results))):
        return None

    def answers_in(task: Row) -> Iterator[Row]:
        done = [one for one in _objects(task.get(source)) if not one.get("was_cancelled") and not one.get("skipped")]
        for annotation in [one for one in done if one.get("ground_truth")] or done:
            results = ((result.get("from_name"), result.get("value")) for result in _objects(annotation.get("result")))
            yield {str(question or "label"): label for question, value in results if (label := _choice(value))}

    return _a_row_a_person("Label Studio", table, _under(table, "id", "data", "meta"), source, answers_in)


def _choice(value: Any) -> Any:
    """What was chosen for the whole text, and not for a span of it. A taxonomy's path is one class."""
    if not isinstance(value, dict) or value.get("start") is not None:
        return None
    if paths := items_of(value.get("taxonomy")):
        return label_text([" > ".join(map(str, items_of(path))) for path in paths])
    return label_text(value.get("choices")) or value.get("rating") or label_text(value.get("number")) or None


def _label_studio_short(table: pd.DataFrame) -> Export | None:
    """JSON-MIN, CSV and TSV. They have a row for each annotation, and do not say which columns were uploaded."""
    if not {"id", "annotator", "annotation_id"}.issubset(table.columns):
        return None
    plain = table.drop(columns=_STUDIO_NOTES, errors="ignore")
    for name in plain.columns:
        cells = column_cells(plain[name])
        choices = [_choice((_objects(cell) or [parsed(cell)])[0]) for cell in cells]
        if any(choices):
            plain[name] = typed_column([choice or cell for choice, cell in zip(choices, cells, strict=True)]).array
    items = [item or at for at, item in enumerate(column_texts(table["id"]))]
    return Export("Label Studio", plain, list(plain.columns.drop("id")), items=items, texts_too=True)


def _prodigy(table: pd.DataFrame) -> Export | None:
    names = [name for name in ("accept", "label") if name in table]
    key = next((name for name in ("_input_hash", "text") if name in table), None)
    verdicts = column_texts(table["answer"]) if names and key and "answer" in table else []
    is_likely = "accept" in verdicts or (verdicts and key == "_input_hash")
    if not key or not is_likely or not {"accept", "reject", "ignore", ""}.issuperset(verdicts):
        return None
    # A dataset that was filled in two ways has some rows with choices and some with one label.
    labels = [row[0] or row[-1] for row in zip(*(label_texts(table[name]) for name in names), strict=True)]
    items = column_texts(table[key])
    remarks: list[str] = []
    if "accept" in names:
        cells = [label if verdict == "accept" else None for label, verdict in zip(labels, verdicts, strict=True)]
    elif len(asked := set(labels) - {""}) == 1:
        meanings = {"accept": (only := asked.pop()), "reject": f"not {only}"}
        cells = list(map(meanings.get, verdicts))
        remarks.append(
            say("People were asked only about '{only}', so a text that they rejected is 'not {only}'.", only=only)
        )
    else:
        cells = _accepted(items, labels, verdicts, remarks)
    notes = [n for n in table.columns if n.startswith("_") or n in ("answer", "options", "tokens", "config")]
    plain = table.drop(columns=[*notes, *names[1:]]).assign(**{names[0]: typed_column(cells).array})
    return Export("Prodigy", plain, names[:1], items=items, remarks=remarks)


def _accepted(items: list[str], labels: list[str], verdicts: list[str], remarks: list[str]) -> list[str | None]:
    """Each row asked whether one label is right. A text's first row gets those that most people accepted."""
    ballots, accepted = defaultdict(list), defaultdict(list)
    for item, label, verdict in zip(items, labels, verdicts, strict=True):
        ballots[item, label].append(verdict.replace("ignore", ""))
    for ((item, label), ballot), at in zip(ballots.items(), majority(list(ballots.values()), remarks), strict=True):
        if at is not None and ballot[at] == "accept":
            accepted[item].append(label)
    if "reject" in verdicts:
        remarks.append(say("A label that was rejected is known only to be wrong, so it is not used."))
    return [JOINER.join(sorted(accepted.pop(item, ()))) or None for item in items]


def _older_doccano(table: pd.DataFrame) -> Export | None:
    """Or any file that lists who gave which label. Today's doccano writes a plain table whose labels are lists."""
    if {"id", "label", "user", "annotation_approver"}.issubset(table.columns):  # its CSV
        plain = table.drop(columns=["user", "annotation_approver"])
        return Export("doccano", plain, ["label"], items=column_texts(table["id"]))
    keys = _keys(table.get("annotations", ()))
    person = next((key for key in sorted(keys) if key == "user" or words_of(key) & ANNOTATOR), None)
    if not person or (person != "user" and ("label" in table or "label" not in keys)):
        return None

    def answers_in(row: Row) -> Iterator[Row]:
        by_person = defaultdict(list)
        for annotation in _objects(row["annotations"]):
            if "start_offset" not in annotation:
                by_person[label_text(annotation.get(person))].append(label_text(annotation.get("label")))
        return ({"label": label_text(labels)} for labels in by_person.values())

    kept = [name for name in table.columns if not name.startswith("annotation")]
    tool = "doccano" if person == "user" else _ANY_TOOL
    return _a_row_a_person(tool, table, kept, "annotations", answers_in)


def _argilla(table: pd.DataFrame) -> Export | None:
    """Its responses are under `responses.QUESTION`, `QUESTION.responses` or, in version 1, `QUESTION`."""
    sources = [*_under(table, "responses"), *(name for name in table.columns if name.endswith(".responses"))]
    if not sources and "external_id" in table:
        sources = [name for name in table.columns if {"user_id", "value"} <= _keys(table[name][:_ROWS_TO_TELL])]
    if "_server_id" not in table and (not sources or ("responses" in sources and not _under(table, "fields"))):
        return None

    def answers_in(row: Row) -> Iterable[Row]:
        people: defaultdict[int, Row] = defaultdict(dict)
        for name in sources:
            cell, statuses = parsed(row[name]), dict(enumerate(items_of(row.get(f"{name}.status"))))
            own = name.removeprefix("responses.").removesuffix(".responses")
            for question, responses in (cell if isinstance(cell, dict) else {own: cell}).items():
                for at, given in enumerate(items_of(responses)):
                    response = given if isinstance(given, dict) else {"value": given, "status": statuses.get(at)}
                    if response.get("status") not in ("discarded", "draft"):
                        people[at][question] = label_text(response.get("value"))
        return people.values()

    kept = [name for name in table.columns if name not in sources and not _ARGILLA_NOTE.search(name)]
    return _a_row_a_person("Argilla", table, kept, "responses", answers_in)


def _argilla_1(table: pd.DataFrame) -> Export | None:
    if not {"annotation", "annotation_agent", "status"}.issubset(table.columns):
        return None
    labels = table["annotation"].where(np.array(column_texts(table["status"])) != "Discarded")
    notes = _under(table, "annotation_agent", "status", "prediction", "prediction_agent", "multi_label", "metrics")
    return Export("Argilla", table.drop(columns=notes).assign(annotation=labels.array), ["annotation"])


def _qualtrics(table: pd.DataFrame) -> Export | None:
    if len({"responseid", "startdate", "status", "finished"}.intersection(map(str.lower, table.columns))) < 3:
        return None
    questions = [name for name in table.columns if not _QUALTRICS_NOTE.match(name.lower())]
    return Export("Qualtrics", table, questions, texts_too=True)


def _votes(table: pd.DataFrame) -> Export | None:
    """A list that repeats labels has one from each person. With `O` in it, it has one for each word."""
    name = next((name for name in table.columns if fold(name) in SURE_LABEL), "")
    cells = map(items_of, table[name][:_ROWS_TO_TELL] if name else ())
    lists = [items for items in cells if items and all(isinstance(item, str) for item in items)]
    if sum(len(set(items)) < len(items) and "O" not in items for items in lists) <= len(lists) / 2:
        return None
    kept = list(table.columns.drop(name))
    return _a_row_a_person(_ANY_TOOL, table, kept, name, lambda row: ({name: vote} for vote in items_of(row[name])))
