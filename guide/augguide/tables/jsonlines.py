"""JSON Lines: one object a line."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from augguide.errors import AugguideError
from augguide.tables import limits
from augguide.tables.cells import to_json, typed_column
from augguide.tables.decoding import lines_of
from augguide.tables.table import Request, Table, batches, first_page

_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(strict=False)


def read_jsonlines(text: io.TextIOWrapper, request: Request) -> Table:
    keys: dict[str, None] = {}
    if not request.labelled:  # a stream's first page must already have the keys that only later rows use
        for _, row in _objects(text, request.name):
            keys.update(dict.fromkeys(row))
    pages = (_page(batch, keys, request.name) for batch in batches(_objects(text, request.name)))
    return Table(first_page(pages, request.name), pages, "line")


def _objects(text: io.TextIOWrapper, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(lines_of(text, name), 1):
        if line.isspace():
            continue
        try:
            row = _DECODER.decode(line.lstrip("\ufeff"))
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise AugguideError(
                f"{name}, line {number:,} is not a complete JSON object: {line.strip()[:40]!r}. "
                'JSON Lines holds one object a line, such as {"text": "...", "label": "..."}.'
            )
        yield number, row


def _page(batch: list[tuple[int, dict[str, Any]]], keys: dict[str, None], name: str) -> pd.DataFrame:
    rows = [row for _, row in batch]
    keys.update(dict.fromkeys(key for row in rows for key in row))
    limits.check_columns(name, len(keys))
    page = pd.DataFrame({key: _column([row.get(key) for row in rows]) for key in keys}, range(len(rows)))
    return page.set_axis([number for number, _ in batch])


def _column(cells: list[Any]) -> pd.Series:
    try:
        return typed_column(cells)
    except UnicodeEncodeError:  # half an emoji, left where a text was cut short, is no character
        return typed_column(json.loads(_SURROGATE.sub("\ufffd", to_json(cells))))
