"""The results table: a CSV file with a row for each corpus, size, repeat and pipeline."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from augguide_rules.traits import Formality

SHIPPED = Path(__file__).parent / "evidence" / "results.csv"
FORMAT = 2
_NEW_IN_FORMAT_2 = ("classifier_settings", "covered", "feelings")


def shipped_folder(*, aspects: bool) -> Path:
    return SHIPPED.parent / "aspects" if aspects else SHIPPED.parent


def spelt(settings: Mapping[str, object]) -> str:
    """As a cell of the table has them."""
    return json.dumps(settings, sort_keys=True) if settings else ""


class TableError(ValueError):
    """A results table that cannot be used. The message says why, and is kept in parts to be translated."""

    def __init__(self, template: str, **values: object) -> None:
        super().__init__(template.format(**values))
        self.template, self.values = template, values


class Result(BaseModel):
    format: int = Field(default=FORMAT, ge=FORMAT, le=FORMAT)
    corpus: str
    family: str
    size: int
    """The training rows asked for; `rows` is how many there were."""
    repeat: int
    technique: str
    settings: str = ""
    """The technique's settings that differ from its defaults, as JSON."""
    classifier: str
    classifier_settings: str = ""
    class_weights: bool
    language: str
    rows: int
    classes: int
    mean_words: float
    imbalance: float
    formality: Formality
    covered: float = 0.0
    """The share of the classes that the shipped examples know by name."""
    feelings: float = 0.0
    """The share that are polarities, emotions or offence."""
    test_rows: int
    pool_rows: int = 0
    added_rows: int = 0
    status: Literal["ok", "not applicable", "failed"]
    macro_f1: float | None = None
    weighted_f1: float | None = None
    accuracy: float | None = None
    cpu_seconds: float | None = None
    """Augmenting, training and predicting, with the sentence vectors at hand."""
    vector_seconds: float | None = None
    """What those vectors cost where none is cached."""
    technique_version: int
    classifier_version: int
    engine: str = ""
    reason: str = ""
    """Why the status is not ok."""

    @property
    def key(self) -> tuple[str, int, int, str, str, str, str, bool]:
        return (
            self.corpus,
            self.size,
            self.repeat,
            self.technique,
            self.settings,
            self.classifier,
            self.classifier_settings,
            self.class_weights,
        )

    @property
    def is_bare(self) -> bool:
        """Whether nothing is added, and the classifier has its defaults."""
        return self.technique == "none" and not self.classifier_settings

    @property
    def baseline_key(self) -> tuple[str, int, int, str, int]:
        """Rows that share it differ only in their technique and weighting."""
        return self.corpus, self.size, self.repeat, self.classifier, self.classifier_version


def latest(results: Iterable[Result]) -> list[Result]:
    """In a fixed order, the last result of each corpus, size, repeat and pipeline.

    It is preceded by the unaugmented results of earlier classifier versions that other rows still need as a baseline.
    """
    by_version = {(result.key, result.classifier_version): result for result in results}
    ordered = [by_version[key] for key in sorted(by_version)]
    newest = {result.key: result for result in ordered}
    needed = {result.baseline_key for result in newest.values()}
    return [
        result
        for result in ordered
        if newest[result.key] is result or (result.is_bare and result.baseline_key in needed)
    ]


def read_results(path: Path) -> list[Result]:
    try:
        content = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise TableError(
            "Cannot read the results table {path}: {error}. Check the path.", path=path, error=error
        ) from error
    # A kill during a write leaves a last line without its end, and that row was not finished.
    reader = csv.DictReader(io.StringIO(content[: content.rfind("\n") + 1]))
    is_format_1 = reader.fieldnames == [name for name in Result.model_fields if name not in _NEW_IN_FORMAT_2]
    if content and not is_format_1 and reader.fieldnames != list(Result.model_fields):
        raise TableError("{path} is not a results table. Give a file written by `augguide benchmark run`.", path=path)
    migrated = {"format": FORMAT} if is_format_1 else {}
    try:
        return latest(
            Result.model_validate({name: cell for name, cell in row.items() if cell} | migrated) for row in reader
        )
    except ValidationError as error:
        problem = error.errors()[0]
        raise TableError(
            "Line {line} of {path} has a bad {column}: {problem}. Mend or delete the line.",
            line=reader.line_num,
            path=path,
            column=problem["loc"][0],
            problem=problem["msg"],
        ) from error
