"""How a text file separates and quotes its cells."""

import re
from dataclasses import dataclass

import clevercsv

SEPARATORS = "\t;|,"
SNIFFED_LINES = 100
SNIFFED_CHARACTERS = 20_000
_QUOTED_CELL = re.compile(r'(?<![^\t;|,\r\n]) ?"(?:[^"]++|"")*+"(?![^\t;|,\r\n])')
_PROSE = re.compile(r"[^\t;|,\r\n\"'\\]{12,}")


@dataclass(frozen=True)
class Dialect:
    separator: str = ""
    """Empty where a line is one cell."""
    quotes: str = '"'
    backslash: bool = False
    """Whether a quote inside a cell may be escaped with a backslash."""
    spaced: bool = False
    """Whether every separator is followed by a space, which is then no part of the cell."""


def sniff(sample: str) -> Dialect:
    lines = _outline(sample)
    outline = "\n".join(lines)[:SNIFFED_CHARACTERS]
    found = clevercsv.Sniffer().sniff(outline, delimiters=SEPARATORS)
    if found is None or not found.delimiter:
        return Dialect()
    separator = re.escape(found.delimiter)
    # An apostrophe is ordinary in a text, and a quote only where most rows are wrapped in it.
    wrapped = len(re.findall(rf"(?m)(?:^|{separator})'.*'(?:$|{separator})", outline))
    return Dialect(
        found.delimiter,
        quotes="\"'" if found.quotechar == "'" and wrapped > outline.count("\n") / 2 else '"',
        backslash=found.escapechar == "\\",
        spaced=not re.search(rf"{separator}[^ \n]", outline),
    )


def _outline(sample: str) -> list[str]:
    """The first lines with their prose shortened, so that long texts neither slow nor sway the sniffer."""
    masked = _QUOTED_CELL.sub(lambda cell: ' "x"' if cell[0][0] == " " else '"x"', sample.replace("\0", ""))
    lines = [line for line in re.split(r"[\r\n]+", masked) if line.strip()][:SNIFFED_LINES]
    return [_PROSE.sub(lambda prose: " x" if prose[0][0] == " " else "x", line) for line in lines]
