"""From a file to its advice, and on to a job."""

from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from flask import Blueprint, Response, redirect, request, url_for
from werkzeug import Response as Redirect

import augguide
from augguide import AugguideError, locale
from augguide.files import Upload, stream_texts
from augguide.files.aspects.corpus import AspectCorpus
from augguide.files.cells import column_texts
from augguide.files.formats.workbook import sheet_names
from augguide.files.stream import nested_fields
from augguide.locale import say
from augguide.reports.advice import key_to_leaders
from augguide.selection.evidence import trees
from augguide.text.formality import INFORMAL_FROM
from augguide.text.signals import SIGNALS
from augguide.workflows.options import RecommendOptions
from augguide_api.example import EXAMPLE
from augguide_api.http.advice import advise
from augguide_api.http.bodies import uploads
from augguide_api.http.context import jobs, settings
from augguide_api.options import KINDS, corpus_of, fields_of, tables_of
from augguide_api.pages.forms import form_fields, form_values
from augguide_api.pages.rendering import page, query
from augguide_api.problems import Problem, RefusalError

routes = Blueprint("corpus", __name__)

_FIRST_ROWS, _FIRST_COLUMNS = 6, 30
_LENGTH_BANDS = (0, 5, 10, 15, 25, 41, 80)


def _any_rows(upload: Upload, sheet: str | None) -> pd.DataFrame:
    """The start of a file whose text and label are not known yet, if it is a table at all."""
    with suppress(AugguideError):
        for chunk in stream_texts(upload, text=1, sheet=sheet, chunk_rows=_FIRST_ROWS):
            return chunk.table
    return pd.DataFrame()


def _column_choices(table: pd.DataFrame) -> dict[str, str]:
    """By position, which a file without a header has too. The reader takes a number as a header first."""
    names = [str(name) for name in table.columns]
    return {name if str(at) in names else str(at): name for at, name in enumerate(names, start=1)}


def _sheet_changed() -> Redirect | None:
    """The columns that were chosen are another sheet's, so the new one's are shown first."""
    sheet = request.args.get("sheet", "")
    if request.args.get("columns_of", sheet) == sheet:
        return None
    kept: dict[str, Any] = query(RecommendOptions).given(
        "sheet", "language", "formality", "classifier", "exact_labels", "multi_label"
    )
    return redirect(url_for(".columns", **(request.view_args or {}), **kept), 303)


def _columns_page(upload_id: str, upload: Upload, options: RecommendOptions) -> Response:
    try:
        corpus = corpus_of(upload, options)
        table, reading, problem = corpus.table, corpus.reading, None
        has_columns = not isinstance(corpus, AspectCorpus)
    except RefusalError as refusal:
        table, reading, problem = _any_rows(upload, options.sheet), None, refusal.problem
        has_columns = True
    shown = table.iloc[:_FIRST_ROWS, :_FIRST_COLUMNS]
    return page(
        "columns.html",
        problem.status if problem else 200,
        upload_id=upload_id,
        name=upload.name,
        options=options,
        reading=reading,
        problem=problem,
        has_columns=has_columns,
        sheets=sheet_names(upload),
        choices={path: path for path in nested_fields(upload, options.sheet)} or _column_choices(table),
        header=[str(name) for name in shown.columns],
        rows=list(zip(*(column_texts(column) for _, column in shown.items()), strict=True)),
    )


def _lengths(texts: list[str]) -> dict[str, int]:
    counts, _ = np.histogram([len(text.split()) for text in texts], [*_LENGTH_BANDS, np.inf])
    bands = [f"{max(1, least)}–{limit - 1}" for least, limit in pairwise(_LENGTH_BANDS)]
    return dict(zip([*bands, f"{_LENGTH_BANDS[-1]}+"], counts.tolist(), strict=True))


@routes.get("/")
def start() -> Response:
    return page("start.html")


@routes.post("/uploads")
def receive() -> Redirect:
    upload = uploads("file").get("file")
    if "example" in request.form:
        upload = EXAMPLE
    if not upload:
        raise RefusalError(422, say("No file was chosen. Choose one, or try the example."), "file")
    return redirect(url_for(".columns", upload_id=jobs().uploads.keep(upload)), 303)


@routes.get("/uploads/<upload_id>")
def columns(upload_id: str) -> Response | Redirect:
    return _sheet_changed() or _columns_page(upload_id, jobs().uploads.get(upload_id), query(RecommendOptions))


@routes.post("/uploads/<upload_id>/delete")
def delete(upload_id: str) -> Redirect:
    jobs().uploads.discard(upload_id)
    return redirect(url_for(".start"), 303)


@routes.route("/uploads/<upload_id>/advice", methods=["GET", "POST"])
def advice(upload_id: str) -> Response | Redirect:
    upload, options = jobs().uploads.get(upload_id), query(RecommendOptions)
    if request.method == "POST":
        return _submit(upload_id, upload, options)
    return _sheet_changed() or _advice_page(upload_id, upload, options)


def _submit(upload_id: str, upload: Upload, options: RecommendOptions) -> Response | Redirect:
    kind = next((model for name, model in KINDS.items() if name == request.form.get("kind")), KINDS["run"])
    reading = {name: value for name, value in options.given().items() if name in fields_of(kind)}
    try:
        tables = {"file": upload, **uploads(*dict.fromkeys(["unlabelled", *tables_of(kind)]))}
        job = jobs().submit(reading | form_values(request.form), tables, upload_id)
    except RefusalError as refusal:
        return _advice_page(upload_id, upload, options, refusal.problem)
    return redirect(url_for("job_pages.job", job_id=job.id), 303)


def _advice_page(upload_id: str, upload: Upload, options: RecommendOptions, problem: Problem | None = None) -> Response:
    try:
        corpus = corpus_of(upload, options)
    except RefusalError:
        return _columns_page(upload_id, upload, options)
    found, reading = advise(corpus, options), corpus.reading
    columns = {} if isinstance(corpus, AspectCorpus) else _column_choices(corpus.table)
    others = {at: name for at, name in columns.items() if name not in (reading.text_column, reading.label_column)}
    return page(
        "advice.html",
        problem.status if problem else 200,
        problem=problem,
        upload_id=upload_id,
        name=upload.name,
        given=options.given(),
        forms={kind: form_fields(kind, others, settings().models) for kind in KINDS},
        advice=found,
        prompt=None if found.profile.aspects else augguide.prompt(corpus),
        lengths=_lengths([row.whole_text for row in corpus.examples]),
        marks={locale.translated(SIGNALS[signal]): rate for signal, rate in found.profile.informality.signals.items()},
        informal_from=INFORMAL_FROM,
        tree=trees(classifier=options.classifier, aspects=bool(found.profile.aspects))[found.profile.task],
        key=key_to_leaders(),
    )
