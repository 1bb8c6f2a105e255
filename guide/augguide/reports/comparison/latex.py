"""`table.tex`: tables to `\\input`, which need no package."""

from collections.abc import Iterable

from augguide.reports.comparison import wording
from augguide.selection.comparison import CompareResult

_COMMANDS = {
    "\\": "textbackslash",
    "^": "textasciicircum",
    "~": "textasciitilde",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
}
_ESCAPES = {mark: f"\\{mark}" for mark in "&%$#_{}"} | {mark: f"\\{name}{{}}" for mark, name in _COMMANDS.items()}
_LAST_LATIN = "ÿ"
# More would not fit across a page.
_CLASSIFIERS_A_TABLE = 3


def escaped(text: str) -> str:
    """pdfLaTeX stops at a character that its fonts lack, so such a one is given by its number."""
    return "".join(
        _ESCAPES.get(mark, mark) if mark <= _LAST_LATIN and mark.isprintable() else f"(U+{ord(mark):04X})"
        for mark in " ".join(text.split())
    )


def _line(titles: Iterable[str], figures: Iterable[str] = ()) -> str:
    cells = [*map(escaped, titles), *(escaped(figure).replace("-", "$-$") for figure in figures)]
    return " & ".join(cells) + r" \\"


def latex_table(result: CompareResult) -> str:
    starts = range(0, len(result.by_classifier()), _CLASSIFIERS_A_TABLE)
    return "\n".join(_table(result, slice(start, start + _CLASSIFIERS_A_TABLE)) for start in starts)


def _table(result: CompareResult, columns: slice) -> str:
    classifiers = list(result.by_classifier())[columns]
    body = []
    for row in (cells[columns] for cells in wording.rows(result)):
        title = wording.row_title(row[0])
        for head, *figures in zip(wording.heads(result), *map(wording.figures, row), strict=True):
            if any(figures):
                body.append(_line([title, head], figures))
                title = ""
        body.append(r"\hline")
    lines = [
        r"\begin{table}[htbp]",
        r"\centering",
        rf"\caption{{{escaped(wording.caption(result))}}}",
        r"\footnotesize",
        rf"\begin{{tabular}}{{ll{'r' * len(classifiers)}}}",
        r"\hline",
        _line(["", "", *classifiers]),
        r"\hline",
        *body,
        r"\end{tabular}",
        r"\par\smallskip\raggedright",
        *map(escaped, wording.key(result) + wording.not_run(result)),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
