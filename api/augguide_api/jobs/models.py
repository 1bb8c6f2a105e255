"""What is stored of a job, and what a client sees of it."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, PlainSerializer

from augguide.locale import Locale, translatable, translated
from augguide.reports.augmentation import Summary
from augguide.selection.comparison import CompareResult
from augguide.selection.result import RunResult
from augguide.workflows.label import Labelling
from augguide_api.options import JobRequest, Kind
from augguide_api.problems import Problem

Status = Literal["queued", "running", "done", "failed", "cancelled"]
JobKind = Literal[Kind, "export"]
"""An export starts from another job's model, and the others from a corpus."""


class Record(BaseModel):
    """What was asked for. Its `format` is that of the job's whole folder."""

    format: Literal[1] = 1
    options: JobRequest
    names: dict[str, str]
    """By field, each file's name."""
    upload: str | None = None
    """The pages' upload that it was made from."""
    fingerprint: str | None = None
    """Of all that the pages' form sent, so that a form that is sent twice makes one job."""
    exports: str | None = None
    """The job whose model this one exports."""

    @property
    def asked(self) -> dict[str, Any]:
        """The options, with the names of the files other than the corpus."""
        files = {field: name for field, name in self.names.items() if field != "file"}
        return self.options.given | ({"export": True} if self.options.export else {}) | files


class Progress(BaseModel):
    step: Annotated[str, PlainSerializer(translated)] = translatable("Starting")
    done: int = 0
    total: int | None = None


class Export(BaseModel):
    """What an export tells of itself. The library's own account names a folder of the server."""

    megabytes: float
    refit: dict[str, Any] | None
    summary: list[str]


class Outcome(BaseModel):
    """How it ended. It is written once, and last."""

    error: Problem | None = None
    result: RunResult | Summary | Labelling | CompareResult | Export | None = None
    notices: list[str] = []
    files: list[str] = []


class Job(Outcome):
    id: str
    kind: JobKind
    status: Status
    created: datetime
    name: str | None = Field(default=None, description="The corpus's file name. A cancelled job has none.")
    options: dict[str, Any] = Field(default={}, description="What was asked for, with the names of the other files.")
    locale: Locale | None = Field(default=None, description="The language of its notices, its result and its files.")
    progress: Progress | None = None

    @property
    def is_unfinished(self) -> bool:
        return self.status in ("queued", "running")
