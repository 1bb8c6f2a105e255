"""A labelled table, and the account of how it was read."""

from pathlib import Path

import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from augguide.tables.names import listing

LISTED_LINES = 1_000
SHOWN = 10


class Reading(BaseModel):
    """What was taken from a file, and what was not."""

    name: str
    text_column: str
    label_column: str
    header: bool
    rows: int = 0
    """Rows that are used."""
    merged_labels: dict[str, list[str]] = {}
    """Each class that was written in several ways, with the other ways."""
    skipped_rows: int = 0
    """Rows without a text or a label."""
    skipped_lines: list[int] = []
    """Where the first thousand of them are."""
    line_unit: str = "line"
    """What those numbers count: a file's `line`, a sheet's `row` or a DataFrame's `position`."""
    added_rows: int = 0
    """Rows that `augment` added earlier, which are set aside."""
    remarks: list[str] = []

    def notes(self) -> list[str]:
        """All this in sentences."""
        columns = f"texts from '{self.text_column}', labels from '{self.label_column}'"
        notes = [
            f"Read {_rows(self.rows)} of {self.name}{f': {columns}' if self.header else ''}.",
            *self.remarks,
        ]
        merges = [f"{listing(others, SHOWN)} as '{name}'" for name, others in self.merged_labels.items()]
        if merges:
            more = f"; and so for {len(merges) - SHOWN} more classes" if len(merges) > SHOWN else ""
            notes.append(f"Merged spellings of one label: read {'; '.join(merges[:SHOWN])}{more}.")
        if self.skipped_rows:
            lines = ", ".join(map(str, self.skipped_lines[:SHOWN]))
            more = f" and {self.skipped_rows - SHOWN:,} more" if self.skipped_rows > SHOWN else ""
            unit = self.line_unit + "s" * (self.skipped_rows > 1)
            notes.append(f"Skipped {_rows(self.skipped_rows)} without a text or a label: {unit} {lines}{more}.")
        if self.added_rows:
            notes.append(
                f"Set aside {_rows(self.added_rows)} that augment added earlier, "
                "since they would carry test texts into training."
            )
        return notes


class Corpus(BaseModel):
    """The usable rows of a table as texts and labels, beside the whole table."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    table: pd.DataFrame = Field(exclude=True, repr=False)
    """Every data row and column as read."""
    texts: list[str] = Field(repr=False)
    labels: list[str] = Field(repr=False)
    positions: list[int] = Field(repr=False)
    """Each usable row's position in `table`."""
    language: str | None = None
    path: Path | None = None
    reading: Reading


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"
