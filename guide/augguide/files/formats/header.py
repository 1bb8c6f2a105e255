"""Telling a header from a title above it and from the first data row."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from augguide.files.cells import FIGURE
from augguide.files.names import KNOWN, TEXT, fold, words_of
from augguide.files.table import Request

SEARCHED_ROWS = 30
_DIGIT = re.compile(r"\d")
_PROMPT_ENDS = ("?", ":")
"""A survey heads its columns with its questions."""
Row = Sequence[str]


def find_header(rows: Sequence[Row], request: Request) -> int | None:
    """Which of these first rows names the columns."""
    rows = [[cell.strip() for cell in row] for row in rows]
    if survey_headers(rows):
        return 0
    wanted = {fold(name) for name in request.headers}
    usual = Counter(map(_filled, rows)).most_common(1)[0][0]
    full = [at for at, row in enumerate(rows[:SEARCHED_ROWS]) if _filled(row) > 1]
    best, best_score = None, 0
    for at in full:
        recurring = _recurring(rows[at], [*rows[:at], *rows[at + 1 :]])
        score = _familiarity([cell for cell in rows[at] if cell not in recurring], wanted)
        # A header may look like data, as `text,spam` and `text,2024` do, but then it comes first.
        is_like_data = bool(recurring) or any(map(FIGURE.fullmatch, rows[at]))
        if score > best_score and (not is_like_data or (at == full[0] and score > 1)):
            best, best_score = at, score
        if recurring:
            break
    if best is not None:
        return best
    if usual <= 1 and (fold(rows[0][0]) in wanted or names_a_text(rows[0][0])):
        return 0
    first = next((at for at in full if _filled(rows[at]) >= usual - 1), None)
    if first is None or not set(map(fold, request.classes)).isdisjoint(map(fold, rows[first])):
        return None
    return first if _stands_out(rows[first], rows[first + 1 :]) else None


def survey_headers(rows: Sequence[Row]) -> int:
    """How many more header rows follow the first. Qualtrics adds the questions' wording and, in a CSV, their ids."""
    for at, row in enumerate(rows[1:3], 1):
        if {cell.startswith('{"ImportId"') for cell in row if cell} == {True}:
            return at
    return int(len(rows) > 1 and ("ResponseId", "Response ID") in zip(rows[0], rows[1], strict=False))


def names_a_text(cell: str) -> bool:
    """Whether a cell is a header such as `tweet` or `review_text`, rather than a short text."""
    return bool(re.fullmatch(r"\w+", cell) and words_of(cell) & TEXT)


def repeats_of(header: Row) -> Callable[[Sequence[object]], bool]:
    """A test for the header's return further down, in any letter case, as where files were joined."""
    names = list(map(_plain, header))
    return lambda row: _plain(row[-1]) == names[-1] and list(map(_plain, row)) == names


def _plain(cell: object) -> str:
    return "" if cell is None else str(cell).strip().casefold()


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _column(rows: Sequence[Row], at: int) -> list[str]:
    return [row[at] for row in rows if at < len(row) and row[at]]


def _familiarity(cells: Row, wanted: set[str]) -> int:
    """How much these cells read like column names."""
    names = [fold(cell[:500]) for cell in cells]
    score = sum(2 * (name in wanted) + (name in KNOWN - TEXT) for name in names)
    # Beside a sentence, a word such as `news` or `question` is more likely that sentence's label.
    if score or all(len(name.split()) <= 4 for name in names):
        score += 2 * sum(map(names_a_text, cells))
    return score


def _recurring(row: Row, others: Sequence[Row]) -> set[str]:
    """The cells that other rows have in the same column, as they have labels."""
    repeats = repeats_of(row)
    others = [other for other in others if not repeats(other)]
    return {c for at, c in enumerate(row) if c and c.casefold() in map(str.casefold, _column(others, at))}


def _stands_out(row: Row, body: Sequence[Row]) -> bool:
    """Whether a row with no familiar name is unlike the rows below it."""
    cells = [cell for cell in row if cell]
    if set(cells) == set(map(str, range(len(cells)))):  # pandas' names for unnamed columns
        return True
    if not body or _recurring(row, body) or any(FIGURE.fullmatch(cell) for cell in cells):
        return False
    columns = [(cell, values) for at, cell in enumerate(row) if cell and (values := _column(body, at))]
    if any(all(map(FIGURE.fullmatch, values)) for _, values in columns):
        return True
    # What is left is a header, or a short text that is alone in its class.
    if not columns or not all(_could_name(cell, values) for cell, values in columns):
        return False
    chances = [_chances_as_data(cell, values) for cell, values in columns]
    limit = 0.02 if any(" " in cell for cell in cells) else 0.15
    return min(new for new, _ in chances) * min(alike for _, alike in chances) < limit


def _could_name(cell: str, values: list[str]) -> bool:
    if _DIGIT.search(cell) and all(map(_DIGIT.search, values)):
        return False
    return cell.endswith(_PROMPT_ENDS) or (len(cell.split()) <= 4 and not re.search(r"!|\.$", cell))


def _chances_as_data(cell: str, values: list[str]) -> tuple[float, float]:
    """Smoothed chances that a column's next value is a new one, and that it is as header-like as `cell`."""
    lone = sum(count == 1 for count in Counter(values).values())
    if cell.endswith(_PROMPT_ENDS):
        alike = sum(value.endswith(_PROMPT_ENDS) for value in values)
    else:
        alike = sum(len(value.split()) <= len(cell.split()) for value in values)
    return (lone + 1) / (len(values) + 2), (alike + 1) / (len(values) + 2)
