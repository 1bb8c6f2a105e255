"""Telling a header from a title above it and from the first data row."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from augguide.tables.names import ASIDE, LABEL, TEXT, fold, words_of

SEARCHED_ROWS = 30
FIGURE = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*|(?i:true|false)")
"""A number, a date or a truth value."""
_KNOWN = TEXT | LABEL | ASIDE
Row = Sequence[str]


def find_header(rows: Sequence[Row], expected: Iterable[str]) -> int | None:
    """Which of these first rows, none of them empty, names the columns."""
    rows = [[cell.strip() for cell in row] for row in rows]
    wanted = {fold(name) for name in expected}
    usual = Counter(map(_filled, rows)).most_common(1)[0][0]
    full = [at for at, row in enumerate(rows[:SEARCHED_ROWS]) if _filled(row) > 1]
    best, best_score = None, 0
    for at in full:
        recurs = _recurs(rows[at], rows[at + 1 :]) or _recurs(rows[at], rows[:at])
        score = sum(fold(cell) in wanted or fold(cell) in _KNOWN for cell in rows[at] if len(cell) < 500)
        # A header may share a word with its column, as `text,spam` does, but then it comes first.
        if score > best_score and (at == full[0] or not recurs):
            best, best_score = at, score
        if recurs:
            break
    if best is not None:
        return best
    if usual == 1 and (fold(rows[0][0]) in wanted or names_a_text(rows[0][0])):
        return 0
    first = next((at for at in full if _filled(rows[at]) >= usual - 1), None)
    return first if first is not None and _stands_out(rows[first], rows[first + 1 :]) else None


def names_a_text(cell: str) -> bool:
    """Whether a lone cell is a header such as `tweet` or `review_text`, rather than a short text."""
    return bool(re.fullmatch(r"\w+", cell) and words_of(cell) & TEXT)


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _column(rows: Sequence[Row], at: int) -> list[str]:
    return [row[at] for row in rows if at < len(row) and row[at]]


def _recurs(row: Row, others: Sequence[Row]) -> bool:
    others = [other for other in others if other != row]
    return any(
        cell.casefold() in map(str.casefold, _column(others, at)) for at, cell in enumerate(row) if cell
    )


def _stands_out(row: Row, body: Sequence[Row]) -> bool:
    """Whether a row with no familiar name is unlike the rows below it."""
    cells = [cell for cell in row if cell]
    if cells == [str(number) for number in range(len(cells))]:  # pandas' names for unnamed columns
        return True
    if not body or _recurs(row, body) or any(FIGURE.fullmatch(cell) for cell in cells):
        return False
    columns = [(cell, values) for at, cell in enumerate(row) if cell and (values := _column(body, at))]
    if any(all(map(FIGURE.fullmatch, values)) for _, values in columns):
        return True
    # What is left is a header, or a row that is alone in its class.
    has_classes = any(_lone_share(values) <= 0.1 for _, values in columns)
    if all(words_of(cell) for cell in cells) and any(words_of(cell) & _KNOWN for cell in cells):
        return has_classes or all(" " not in cell for cell in cells)
    is_terse = all(len(cell.split()) <= 2 or cell.endswith(("?", ":")) for cell in cells)
    return has_classes and is_terse


def _lone_share(values: list[str]) -> float:
    """How likely a value of this column is to appear only once."""
    return sum(count == 1 for count in Counter(values).values()) / len(values)
