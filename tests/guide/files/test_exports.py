"""Labelling tools' exports, as they come and as people save them again. All rows are made up and model-labelled."""

import io
import json
import zipfile
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from augguide.corpus import Example
from augguide.errors import AugguideError
from augguide.files import Upload, augmented_table, read, stream_texts, with_groups, write

PENDING = "Esta no la ha mirado nadie"


def annotation(label, question="tono", kind="choices", **more):
    value = {"choices": [label]} if kind == "choices" else {"taxonomy": [[label]]}
    return {"completed_by": 1, "result": [{"from_name": question, "type": kind, "value": value}], **more}


def task(at, text, annotations):
    guess = [annotation("malo")]
    data = {"text": text, "label": "xy"[at % 2]}
    return {"id": at, "data": data, "annotations": annotations, "predictions": guess, "file_upload": f"{at % 2}.csv"}


def short(at, text, label, annotator=1):
    return {"text": text, "id": at, "tono": label, "annotator": annotator, "annotation_id": at, "lead_time": at % 2}


def argilla(at, text, labels):
    responses = {"tono": [{"value": label, "user_id": f"u{user}"} for user, label in enumerate(labels)]}
    return {"id": at, "fields": {"text": text}, "suggestions": {"tono": {"value": "malo"}}, "responses": responses}


def prodigy(at, text, answer, **more):
    return {"text": text, "_input_hash": at, "_annotator_id": f"u{at % 2}", "answer": answer, **more}


def flags(label):
    return {name: int(name == label) if label else None for name in ("bueno", "malo")}


SHAPES = {
    "Label Studio": lambda at, text, label: task(at, text, [annotation(label or "malo", was_cancelled=not label)]),
    "taxonomy": lambda at, text, label: task(at, text, [annotation(label, kind="taxonomy")] if label else []),
    "short form": lambda at, text, label: short(at, text, label, at % 2),
    "short taxonomy": lambda at, text, label: short(at, text, label and [{"taxonomy": [[label]]}]),
    "doccano": lambda at, text, label: {"id": at, "text": text, "label": [label] if label else []},
    "doccano's data": lambda at, text, label: {"data": text, "label": [label] if label else [], "Comments": []},
    "older doccano": lambda at, text, label: {"text": text, "annotations": [{"label": label, "user": at % 2}]},
    "Prodigy": lambda at, text, label: prodigy(at, text, "accept" if label else "reject", label=label or "malo"),
    "choice": lambda at, text, label: prodigy(at, text, "accept" if label else "ignore", accept=[label or "malo"]),
    "spaCy": lambda at, text, label: {"text": text, "cats": flags(label), "meta": {"shop": at % 2}},
    "Argilla": lambda at, text, label: argilla(at, text, [label] if label else []),
    "flat Argilla": lambda at, text, label: {
        "text": text,
        "tono.suggestion": "malo",
        "tono.responses": [label or "malo"],
        "tono.responses.status": ["submitted" if label else "discarded"],
    },
    "Argilla's feedback": lambda at, text, label: {
        "text": text,
        "tono": [{"user_id": "u", "value": label or "malo", "status": "submitted" if label else "discarded"}],
        "tono-suggestion": "xy"[at % 2],
        "external_id": None,
    },
    "Prodigy, both ways": lambda at, text, label: prodigy(
        at, text, "accept" if label else "ignore", **({"accept": [label]} if at < 3 else {"label": label})
    ),
    "first Argilla": lambda at, text, label: {
        "text": text,
        "annotation": label or "malo",
        "annotation_agent": f"u{at % 2}",
        "status": "Validated" if label else "Discarded",
    },
    "one-hot": lambda at, text, label: {"id": at, "text": text, **flags(label)},
    "dummies": lambda at, text, label: {"text": text, **{f"tono_{k}": v for k, v in flags(label).items()}},
    "nested": lambda at, text, label: {"doc": {"body": {"texto": text}}, "gold": [{"etiqueta": label}]},
}


def as_json(records):
    return Upload("export.json", json.dumps(records).encode())


def zipped(records):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("export/all.json", json.dumps(records, indent=1, ensure_ascii=False).encode("cp1252"))
    return Upload("export.zip", file.getvalue())


def as_workbook(records):
    pd.DataFrame(records).to_excel(file := io.BytesIO(), engine="xlsxwriter", index=False)
    return Upload("export.xlsx", file.getvalue())


SAVES = {
    "JSON": as_json,
    "JSON Lines": lambda records: Upload("export.jsonl", "\r\n".join(map(json.dumps, records)).encode("utf-16")),
    "zip": zipped,
    "DataFrame": pd.DataFrame,
    "normalised": pd.json_normalize,
    "CSV": lambda records: Upload("export.csv", pd.DataFrame(records).to_csv(sep=";").encode()),
    "workbook": as_workbook,
    "Parquet": lambda records: Upload("export.parquet", pd.DataFrame(records).to_parquet()),
    "pandas' JSON": lambda records: Upload("export.json", pd.DataFrame(records).to_json().encode()),
}


@pytest.fixture(params=SHAPES)
def records(request, rows):
    return [SHAPES[request.param](at, *row) for at, row in enumerate([*rows, (PENDING, None)])]


@pytest.mark.parametrize("save", SAVES)
def test_every_export_however_it_was_saved(records, rows, pairs, save):
    corpus = read(source := SAVES[save](records))
    assert (pairs(corpus), corpus.reading.skipped_rows) == (rows, 1)
    assert next(stream_texts(source)).texts == [*corpus.texts, PENDING]
    assert pairs(read(source, like=corpus)) == rows
    assert pairs(read(source, text=corpus.reading.text_column, label=corpus.reading.label_column)) == rows


@pytest.mark.parametrize("extension", ["csv", "jsonl", "parquet"])
def test_an_augmented_export_reads_back(records, rows, pairs, tmp_path, extension):
    for record in records:
        if "annotations" in record:
            record.get("data", {}).pop("label", None)
    table = augmented_table(read(as_json(records)), [Example("Un texto nuevo", "bueno", (0,))], "eda")
    write(table, path := tmp_path / f"out.{extension}")
    corpus = read(path)
    assert (pairs(corpus), corpus.reading.added_rows) == (rows, 1)


VOTES = [["bueno", "Bueno", "malo"], ["malo", "malo"], ["bueno", "malo"], ["malo"], ["bueno"], []]


def each_vote(rows):
    return [(at, rows[at][0], user, label) for at, labels in enumerate(VOTES) for user, label in enumerate(labels)]


@pytest.mark.parametrize(
    "make",
    [
        lambda rows: [task(at, rows[at][0], list(map(annotation, labels))) for at, labels in enumerate(VOTES)],
        lambda rows: [argilla(at, rows[at][0], labels) for at, labels in enumerate(VOTES)],
        lambda rows: [short(at, text, label, user) for at, text, user, label in each_vote(rows)],
        lambda rows: [prodigy(at, text, "accept", accept=[label]) for at, text, _, label in each_vote(rows)],
        lambda rows: [
            {"id": at, "text": text, "label": label, "user": user, "annotation_approver": None}
            for at, text, user, label in each_vote(rows)
        ],
        lambda rows: [
            {"text": rows[at][0], "annotations": [{"worker_id": w, "label": one} for w, one in enumerate(labels)]}
            for at, labels in enumerate(VOTES)
        ],
        lambda rows: [{"text": text, "Anotador": user, "tono": label} for _, text, user, label in each_vote(rows)],
        lambda rows: [
            {"text": rows[at][0]} | {f"annotator_{user}": label for user, label in enumerate(labels)}
            for at, labels in enumerate(VOTES)
        ],
    ],
)
def test_the_majority_counts_and_a_tie_is_left_out(rows, pairs, make):
    corpus = read(as_json(make(rows)))
    assert pairs(corpus) == [rows[0], rows[1], rows[3], rows[4]]
    assert "several people: 3. Two people agreed 40% of the time." in (notes := " ".join(corpus.reading.notes()))
    assert "ties, which get none: 1" in notes


@given(st.lists(st.lists(st.sampled_from([1, 2, 3]), min_size=1, max_size=4), max_size=6), st.randoms())
def test_the_order_of_peoples_rows_does_not_matter(ballots, random):
    ballots = [*ballots, [1], [2]]
    votes = [(f"texto {at}", user, label) for at, labels in enumerate(ballots) for user, label in enumerate(labels)]
    random.shuffle(votes)
    corpus = read(pd.DataFrame(votes, columns=["text", "annotator", "label"]))
    modes = {f"texto {at}": pd.Series(labels).mode().tolist() for at, labels in enumerate(ballots)}
    found = {text: [corpus.label_values[label]] for text, label in zip(corpus.texts, corpus.labels, strict=True)}
    assert found == {text: mode for text, mode in modes.items() if len(mode) == 1}


def test_one_persons_repeated_text_stays_two_rows(rows, pairs):
    assert pairs(read(pd.DataFrame(rows * 2, columns=["text", "label"]).assign(annotator="u1"))) == rows * 2


def test_prodigys_yes_or_no_answers(rows, pairs):
    verdicts = {"bueno": "accept", "malo": "reject"}
    one = [prodigy(at, text, verdicts[label], label="bueno") for at, (text, label) in enumerate(rows)]
    assert read(as_json(one)).labels == ["bueno", "not bueno"] * 3
    other = [prodigy(at, text, "accept", label="malo") for at, (text, label) in enumerate(rows) if label == "malo"]
    assert pairs(read(as_json(one + other))) == rows
    outvoted = [prodigy(0, rows[0][0], "reject", label="bueno")] * 2
    assert pairs(read(as_json(one + other + outvoted))) == rows[1:]


def test_two_questions_need_the_option_and_a_path_reaches_any_field(rows):
    tasks = [task(at, text, [annotation(label)]) for at, (text, label) in enumerate(rows)]
    for path in ("annotations.result.value.choices", "annotations[0].result[0].value.choices", "TONO"):
        assert read(as_json(tasks), text="data.text", label=path).labels == ["bueno", "malo"] * 3
    assert read(as_json(tasks), label="data.label").labels == list("xyxyxy")
    with pytest.raises(AugguideError, match=r"every label in column 'predictions.result.value.choices' is 'malo'"):
        read(as_json(tasks), label="predictions.0.result.0.value.choices")
    for at, one in enumerate(tasks):
        one["annotations"][0]["result"] += annotation("ab"[at < 3], "tema")["result"]
    with pytest.raises(AugguideError, match="could be the label: 'tono', 'tema'\\. Choose"):
        read(as_json(tasks))
    assert read(as_json(tasks), label="tema").labels == list("bbbaaa")
    with pytest.raises(AugguideError, match="nobody has given a text in it a class"):
        read(as_json([task(at, text, []) for at, (text, _) in enumerate(rows)]))


def test_an_uploaded_label_does_not_pass_for_the_answer_in_the_short_form(rows):
    with pytest.raises(AugguideError, match="could be the label: 'tono', 'label'"):
        read(as_json([short(at, *row) | {"label": "xy"[at < 3]} for at, row in enumerate(rows)]))


@pytest.mark.parametrize("shape", ["Label Studio", "short form", "doccano", "choice", "spaCy", "one-hot"])
def test_several_labels_are_read_as_a_set(rows, shape):
    records = [SHAPES[shape](at, *row) for at, row in enumerate(rows)]
    text = json.dumps(records[0]).replace('["bueno"]', '["malo", "bueno"]').replace('"malo": 0', '"malo": 1')
    records[0] = json.loads(text.replace('"tono": "bueno"', '"tono": {"choices": ["malo", "bueno"]}'))
    corpus = read(as_json(records))
    assert corpus.reading.multi_label
    assert corpus.labels == ["bueno|malo", *(label for _, label in rows[1:])]


def test_columns_that_leave_many_rows_in_no_class_are_not_one_label(rows):
    frame = pd.DataFrame({"text": [text for text, _ in rows], "ironía": [1, 0, 0] * 2, "queja": [0, 1, 0] * 2})
    with pytest.raises(AugguideError, match=r"'ironía', 'queja'.* 2 rows are in none.*--label"):
        read(frame)


def test_other_nested_fields_stay_whole_and_can_group():
    records = [
        {"text": f"un texto {at}", "tema": "ab"[at % 2], "meta": {"label": at % 3, "user": {"id": at // 4}}}
        for at in range(24)
    ]
    corpus = with_groups(read(as_json(records)), None)
    assert (corpus.reading.label_column, corpus.reading.group_column) == ("tema", "meta.user.id")
    assert corpus.table.to_dict("records") == records


def test_nesting_costs_no_more_than_its_size(rows, pairs):
    deep = json.loads('{"a":' * 300 + "1" + "}" * 300)
    keyed = [{f"{at}-{key}": 1 for key in range(1_000)} for at in range(6)]
    assert pairs(read(pd.DataFrame(rows, columns=["text", "label"]).assign(deep=[deep] * 6, keyed=keyed))) == rows


@pytest.mark.parametrize("has_ids", [True, False])
def test_qualtrics(upload, rows, pairs, has_ids):
    top = [
        ("Finished", "Status", "ResponseId", "Q1", "Q2"),
        ("Finished", "Response Type", "Response ID", "Comentario", "Etiqueta"),
    ]
    top += [[f'"{{""ImportId"":""{name}""}}"' for name in top[0]]] * has_ids
    file = upload(*top, *((at > 2, ("Spam", "IP Address")[at > 1], f"R_{at}", *row) for at, row in enumerate(rows)))
    assert pairs(read(file)) == pairs(read(pd.read_csv(io.BytesIO(file.content)))) == rows
    assert len(next(stream_texts(file)).texts) == 6


@pytest.mark.parametrize(
    "line",
    ["__label__{1} {0}", "{0} __label__{1}", "__label__{1}\t{0}", '"__label__{1} {0}"', "__label__{1} , {0}",
     "{0},__label__{1}", "__label__{1} {0} __comment__ojo", "{1} {0}", "{1}: {0}", '"{0}", __label__{1}'],
)  # fmt: skip
def test_a_label_in_each_line(upload, rows, pairs, line):
    assert pairs(read(upload(*(line.format(*row) for row in rows), name="train.txt", encoding="utf-8-sig"))) == rows


def test_commas_do_not_hide_a_first_word_label_and_an_article_is_none(upload, rows):
    texts = [f"{text}, y van {at}" for at, (text, _) in enumerate(rows * 2)]
    assert read(upload("label text", *(f"{at % 2} {text}" for at, text in enumerate(texts)))).texts == texts
    with pytest.raises(AugguideError, match="one column only"):
        read(upload(*["El envío llegó", "La caja no"] * 6))


def test_arff(upload, pairs):
    top = [
        "% notas",
        "@RELATION 'a b'",
        "@ATTRIBUTE 'el texto' STRING",
        "@attribute @@class@@{'muy bien',mal}",
        "@DATA",
    ]
    data = [
        "'Dijo \\'no\\', y\\ncolgó', 'muy bien'",
        "% otra",
        '"50% menos",mal,{2}',
        "suelto\tmal % ojo",
        "'sin clase',?",
    ]
    corpus = read(upload(*top, *data))
    assert pairs(corpus) == [("Dijo 'no', y\ncolgó", "muy bien"), ("50% menos", "mal"), ("suelto", "mal")]
    with pytest.raises(AugguideError, match=r"line 6 .*word counts"):
        read(upload(*top, "{0 1, 1 mal}"))


def test_hugging_face_and_polars(rows, pairs, tmp_path):
    import datasets
    import polars

    texts = [*(text for text, _ in rows), PENDING]
    features = datasets.Features(text=datasets.Value("string"), label=datasets.ClassLabel(names=["malo", "bueno"]))
    dataset = datasets.Dataset.from_dict({"text": texts, "label": [1, 0] * 3 + [-1]}, features)
    dataset.to_parquet(tmp_path / "data.parquet")
    assert pairs(read(dataset)) == pairs(read(tmp_path / "data.parquet")) == rows
    assert pairs(read(dataset.select([3, 0]))) == [rows[3], rows[0]]
    with pytest.raises(AugguideError, match="one split"):
        read(datasets.DatasetDict(train=dataset))
    frame = polars.DataFrame({"text": texts, "label": [1, 0] * 3 + [None]})
    assert (read(frame).label_values, next(stream_texts(frame)).texts) == ({"1": 1, "0": 0}, texts)
    assert pairs(read(polars.DataFrame(rows, {"a": polars.String, "b": polars.Categorical}, orient="row"))) == rows


KEYS = """text label id data annotations result value choices taxonomy from_name user answer accept responses fields
    status cats annotator annotation_id annotation annotation_agent columns data.text a.responses 0 1"""
values = st.recursive(
    st.sampled_from([None, 0, 1, 2.5, True, "", "accept", "reject", "un texto largo", "[1]", "{'a': {}}"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3),
    max_leaves=6,
)


@given(st.sampled_from(list(SHAPES)), st.lists(st.tuples(st.integers(0, 99), values), min_size=1, max_size=3), values)
def test_an_export_with_any_field_changed_is_read_or_refused_with_a_message(shape, changes, other):
    records = [SHAPES[shape](at, f"un texto {at}", ("bueno", "malo")[at % 2]) for at in range(4)]
    places, waiting = [], list(records)
    for inner in waiting:
        for key in inner if isinstance(inner, dict) else range(len(inner)):
            places.append((inner, key))
            waiting += [inner[key]] * isinstance(inner[key], dict | list)
    for at, value in changes:
        inner, key = places[at % len(places)]
        inner[key] = value
    for source in (as_json(records), pd.DataFrame(records), as_json(other)):
        with suppress(AugguideError):
            assert all(len(chunk.texts) == len(chunk.table) for chunk in stream_texts(source))
        with suppress(AugguideError):
            corpus = read(source)
            assert len(corpus.texts) + corpus.reading.skipped_rows == len(corpus.table)


def test_a_list_that_repeats_labels_is_peoples_votes(rows, pairs):
    assert pairs(read(as_json([{"text": text, "labels": [label, "malo", label]} for text, label in rows]))) == rows


def test_joined_projects_whose_ids_start_again_lose_no_text(rows, pairs):
    assert pairs(read(as_json([short(at % 3, *row) for at, row in enumerate(rows)]))) == rows


@pytest.mark.parametrize(
    "shape",
    [
        lambda at, text, label: prodigy(at, text, "reject", label=label),
        lambda at, text, label: {"_server_id": at, "text": text, "label.suggestion": label},
        lambda at, text, label: {"id": at, "text": text, "label": [[0, 3, label]], "Comments": []},
    ],
)
def test_rejections_suggestions_and_spans_alone_are_no_labels(rows, shape):
    with pytest.raises(AugguideError, match=r"nobody has given|No row"):
        read(as_json([shape(at, *row) for at, row in enumerate(rows)]))


def test_a_field_with_spaces_is_found_by_its_own_name(rows, pairs):
    tasks = [task(at, "otra cosa", [annotation(label)]) for at, (_, label) in enumerate(rows)]
    for one, (text, _) in zip(tasks, rows, strict=True):
        one["data"]["Lo que dijo"] = text
    assert pairs(read(as_json(tasks), text="lo que dijo")) == rows


@pytest.mark.parametrize("classes", [("muy_bueno", "muy_malo", "muy_soso"), ("alarm", "weather", "time")])
def test_classes_keep_their_names_whatever_they_are(rows, classes):
    marks = [{name: int(name == own) for name in classes} for own in classes * 2]
    assert (
        read(as_json([{"text": rows[at][0], "cats": cats} for at, cats in enumerate(marks)])).labels == [*classes] * 2
    )


def test_a_class_column_may_have_a_name_such_as_time(rows):
    labels = ["alarm", "weather", "time"] * 2
    frame = pd.get_dummies(pd.Series(labels), dtype=int).assign(text=[text for text, _ in rows], fold=[0, 1] * 3)
    assert read(frame).labels == labels


def test_lines_saved_by_a_spreadsheet_and_labels_that_are_yes_and_no(upload, rows, pairs):
    assert pairs(read(upload(*(f"__label__{label} {text};;" for text, label in rows)))) == rows
    lines = (f"{'sí' if label == 'bueno' else 'no'} {text}" for text, label in rows)
    assert read(upload(*lines, name="data.txt")).labels == ["sí", "no"] * 3


@pytest.mark.parametrize("is_short", [False, True])
def test_label_studios_number_is_a_label_and_so_is_its_zero(rows, is_short):
    def record(at, text):
        value = {"number": at % 2}
        result = [{"from_name": "nota", "type": "number", "value": value}]
        return short(at, text, [value]) if is_short else task(at, text, [{"result": result}])

    corpus = read(as_json([record(at, text) for at, (text, _) in enumerate(rows)]))
    assert list(corpus.labels) == [str(at % 2) for at in range(len(rows))]
