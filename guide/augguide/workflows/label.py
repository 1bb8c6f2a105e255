"""Labels a large pool with confidences, all at once or over a sliding window in time."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any, cast, get_args

import numpy as np
import pandas as pd
from pydantic import BaseModel

from augguide.corpus import Corpus
from augguide.encoders import without_storing
from augguide.errors import AugguideError, chosen
from augguide.files import Chunk, PredictionsFile, Source, free_name, stream_texts
from augguide.files.cells import column_texts, typed_column
from augguide.files.dates import NO_TIME, DateColumn, DateOrder, span_seconds
from augguide.files.names import fold
from augguide.files.source import name_of
from augguide.locale import say, translatable, translated
from augguide.progress import hushed, listening, notices, report
from augguide.techniques import make_technique, technique_class
from augguide.techniques.unlabelled.base import POOL_ROWS, PoolTechnique
from augguide.text.emoticons import mood, without_emoticons
from augguide.text.language import detect_language, language_code
from augguide.workflows.labelling.learner import Learner, emoticon_labels
from augguide.workflows.labelling.spool import Spool
from augguide.workflows.labelling.windows import Step, sliding_steps
from augguide.workflows.option_model import takes
from augguide.workflows.options import LabelOptions

_ROWS_A_CHUNK = 2_000
_UNLABELLED = -1


class Labelling(BaseModel):
    """What `label` did with the pool's rows."""

    rows: int
    labelled: dict[str, int]
    unlabelled: dict[str, int]
    """By reason, the rows whose `predicted` is empty."""
    duplicates: int
    """Retweets and duplicates. They are labelled, but learnt from once."""
    from_emoticons: dict[str, int]
    technique: str
    classifier: str
    engine: str
    models: int

    def counts(self) -> list[tuple[str, int]]:
        """The rows of each class, and those left empty for each reason, in the reader's words."""
        empty = ((say("left empty: {why}", why=_reason(why)), rows) for why, rows in self.unlabelled.items())
        return [*self.labelled.items(), *empty]


def _reason(why: str) -> str:
    """The result keeps it in English."""
    threshold = why.removeprefix("confidence under ")
    return translated(why) if threshold == why else say("confidence under {threshold}", threshold=threshold)


def _column(table: pd.DataFrame, wanted: str) -> list[str]:
    names = {str(name): name for name in table.columns}
    if wanted not in names and wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return column_texts(table.iloc[:, int(wanted) - 1])
    return column_texts(table[names[wanted if wanted in names else chosen("column", wanted, names)]])


def _fill(spool: Spool, chunks: Iterable[Chunk], time: str | None, dates: DateColumn) -> str | None:
    """Read the pool, and return the header of its time column."""
    done, header = 0, None
    for chunk in chunks:
        report(say("Reading the unlabelled texts"), done := done + len(chunk.texts), None)
        spool.add(chunk.texts)
        if time:
            dates.add(_column(chunk.table, time))
            header = str(chunk.table.columns[int(time) - 1]) if time.isdecimal() and time not in chunk.table else time
    spool.finish()
    return header


def _label_times(corpus: Corpus | None, header: str, order: DateOrder | None) -> np.ndarray | None:
    found = [name for name in corpus.table.columns if fold(str(name)) == fold(header)] if corpus else []
    if not (corpus and found):
        if corpus:
            notices.info(
                say(
                    "{name} has no column '{header}', so its rows count as known from the start.",
                    name=corpus.reading.name,
                    header=header,
                )
            )
        return None
    dates = DateColumn(corpus.reading.name, order)
    dates.add(column_texts(corpus.table[found[0]]))
    times = dates.times()[corpus.positions]
    if len(undated := np.flatnonzero(times == NO_TIME)):
        raise AugguideError(
            say(
                "Data row {positions:,} of {name} has no date, so it might lie in the future. Give it one, or delete "
                "the row.",
                positions=corpus.positions[undated[0]] + 1,
                name=corpus.reading.name,
            )
        )
    return times


def _pool_technique(name: str, settings: dict[str, Any]) -> PoolTechnique | None:
    kind = technique_class(name)
    if kind.needs_pool:
        return cast(PoolTechnique, make_technique(name, **settings))
    if kind.name != "none":
        raise AugguideError(
            say(
                "{name} does not learn from unlabelled texts. Choose self-training, co-training, em or none.",
                name=kind.name,
            )
        )
    return None


def _predict(learner: Learner, steps: Iterator[Step], classes: list[str]) -> tuple[np.ndarray, np.ndarray, int]:
    """Each row's class and confidence, and how many models were trained."""
    rows, models, done = len(learner.spool.rows), 0, 0
    guesses, confidences = np.full(rows, _UNLABELLED, np.int16), np.full(rows, np.nan)
    for step in steps:
        with hushed():
            if not (model := learner.learn(step)):
                continue
        models += 1
        numbers = np.array([classes.index(label) for label in model.classifier.classes_])
        for start in range(0, len(step.to_label), _ROWS_A_CHUNK):
            report(say("Labelling"), done, rows)
            part = step.to_label[start : start + _ROWS_A_CHUNK]
            with without_storing(), listening(None):
                best, confidences[part] = model.predict(part)
            guesses[part] = numbers[best]
            done += len(part)
    return guesses, confidences.round(4), models


def _with_predictions(chunks: Iterable[Chunk], predicted: np.ndarray, confidences: np.ndarray) -> Iterator[Chunk]:
    done = 0
    for chunk in chunks:
        part = slice(done, done := done + len(chunk.texts))
        if done > len(predicted):
            break
        added: dict[str, Any] = {"predicted": typed_column(predicted[part].tolist()), "confidence": confidences[part]}
        table = chunk.table.assign(**{free_name(name, chunk.table.columns): new for name, new in added.items()})
        yield replace(chunk, table=table)
        report(say("Writing"), done, len(predicted))
    if done != len(predicted):
        raise AugguideError(say("The file changed while it was being labelled. Run again on a copy that stays still."))


@takes(LabelOptions)
def label(
    source: Source | Corpus | None, unlabelled: Source, output: str | os.PathLike[str], options: LabelOptions
) -> Labelling:
    """Write the pool's rows with `predicted` and `confidence`. Below `threshold`, `predicted` stays empty.

    `settings` are the technique's. Its teacher is `classifier` unless they name another.
    """
    if source is None and not options.emoticons:
        raise AugguideError(say("Give a labelled FILE, or --emoticons to take the first labels from emoticons."))
    classifier, threshold, seed, language = options.classifier, options.threshold, options.seed, options.language
    time, window, dates, emoticons = options.time, options.window, options.dates, options.emoticons
    order: DateOrder | None = chosen("date order", dates, get_args(DateOrder)) if dates else None
    seconds = span_seconds(window) if window else 0
    pool_technique = _pool_technique(options.technique, {"teacher": classifier, "seed": seed, **options.settings})
    corpus = None if source is None else options.with_groups(options.read(source))
    if corpus and corpus.reading.multi_label:
        raise AugguideError(
            say(
                "`label` gives each text one class, and those of {name} have several labels. Train a model with "
                "`augguide run`, and label the texts with `augguide predict`.",
                name=corpus.reading.name,
            )
        )
    file = PredictionsFile(output, options.tool, options.question)
    file.check([corpus.path if corpus else None, unlabelled], options.overwrite)
    examples, labels = (corpus.examples, corpus.labels) if corpus else ([], [])
    by_mood = emoticon_labels(sorted(set(labels)), options.positive, options.negative) if emoticons else {}
    moods = [mood(example.text) if emoticons else 0 for example in examples]
    examples = [row._replace(text=without_emoticons(row.text)) for row in examples] if emoticons else examples
    classes = sorted({*labels, *by_mood.values()})
    prefer = corpus.reading.text_column if corpus else None
    text = options.unlabelled_text or (None if corpus else options.text)
    chunks = partial(stream_texts, unlabelled, text=text, prefer=prefer)

    with closing(Spool(seed=seed, use_emoticons=emoticons)) as spool:
        header = _fill(spool, chunks(), time, pool_dates := DateColumn(name_of(unlabelled), order))
        written = np.flatnonzero(spool.rows["has_text"])
        if not len(written):
            raise AugguideError(
                say(
                    "{unlabelled} has no text to label. Give --unlabelled a file of texts.",
                    unlabelled=name_of(unlabelled),
                )
            )
        different, usable = spool.distinct(written), written
        steps = iter([Step(written, written, np.arange(len(labels)))])
        if header:
            times = pool_dates.times()
            usable = written[times[written] != NO_TIME]
            steps = sliding_steps(usable, times, seconds, labels, _label_times(corpus, header, order))
        texts = [example.text for example in examples] or spool.texts(different[:500])
        language = language_code(language) if language else detect_language(texts)
        pool_rows = pool_technique.set_params(language=language).pool_rows if pool_technique else POOL_ROWS
        learner = Learner(examples, moods, spool, by_mood, pool_technique, classifier, language, seed, pool_rows)
        guesses, confidences, models = _predict(learner, steps, classes)
    if not models:
        raise AugguideError(
            say(
                "There was nothing to learn from: no two classes are known, from labels or emoticons, before any of "
                "the unlabelled texts. Give labelled rows that are older, or texts with both happy and unhappy "
                "emoticons."
            )
        )
    guesses[unsure := confidences < threshold] = _UNLABELLED
    as_given = [corpus.label_values.get(name, name) if corpus else name for name in classes]
    with hushed():
        file.write(_with_predictions(chunks(), np.array([*as_given, None], object)[guesses], confidences))
    file.explain(classes)
    unlabelled_rows = {
        f"confidence under {threshold:g}": unsure.sum(),
        translatable("no text"): len(guesses) - len(written),
        translatable("no date"): len(written) - len(usable),
        translatable("nothing earlier to learn from"): np.isnan(confidences[usable]).sum(),
    }
    return Labelling(
        rows=len(guesses),
        labelled={classes[at]: rows for at, rows in Counter(guesses[guesses != _UNLABELLED].tolist()).most_common()},
        unlabelled={reason: int(rows) for reason, rows in unlabelled_rows.items() if rows},
        duplicates=len(written) - len(different),
        from_emoticons={name: int((spool.rows["mood"][different] == sign).sum()) for sign, name in by_mood.items()},
        technique=pool_technique.name if pool_technique else "none",
        classifier=classifier,
        engine=learner.engine,
        models=models,
    )
