"""A tree as SVG, with its key. Each answer has a line, indented under the one before, so that it fits a page."""

from html import escape
from textwrap import wrap

from augguide.reports.trees import Branch, branches_of, key_to_trees
from augguide_rules.guide import Tree

_ROW, _KEY_ROW, _CHARACTER, _PADDING, _GAP = 32, 18, 7.3, 9, 30
_KEY_CHARACTERS = 110
_LINE = 'stroke="#97a1b0"'
_QUESTION_FILL, _CONTROL_FILL, _NEW_TEXT_FILL = "#ffffff", "#e9eef5", "#dff3e4"


def _width(label: str) -> int:
    return round(len(label) * _CHARACTER) + 2 * _PADDING


class _Drawing:
    def __init__(self) -> None:
        self.shapes: list[str] = []
        self.rows = self.right = 0

    def box(self, label: str, left: int, fill: str) -> float:
        """Draw it on the next row, and return its height."""
        middle = (self.rows + 0.5) * _ROW
        self.shapes.append(
            f'<rect x="{left}" y="{middle - 13}" width="{_width(label)}" height="26" rx="5" fill="{fill}" {_LINE}/>'
            f'<text x="{left + _PADDING}" y="{middle + 4.5}">{escape(label)}</text>'
        )
        self.rows, self.right = self.rows + 1, max(self.right, left + _width(label))
        return middle

    def branch(self, branch: Branch, left: int) -> float:
        middle = self.box(branch.answer, left, _QUESTION_FILL)
        heights = [self.branch(onward, left + _GAP) for onward in branch.branches]
        if branch.outcome:
            heights.append(self.box(branch.outcome, left + _GAP, _NEW_TEXT_FILL if branch.adds_text else _CONTROL_FILL))
        for height in heights:
            self.shapes.append(f'<path d="M{left + _GAP / 2} {middle + 13}V{height}h{_GAP / 2}" fill="none" {_LINE}/>')
        return middle


def tree_svg(tree: Tree, title: str) -> str:
    """Leaves that add new text are green."""
    drawing = _Drawing()
    drawing.branch(Branch(title, "", False, False, branches_of(tree)), 2)
    key = [line for sentence in key_to_trees(tree) for line in wrap(sentence, _KEY_CHARACTERS)]
    top = drawing.rows * _ROW + _KEY_ROW
    lines = (f'<text x="2" y="{top + at * _KEY_ROW}">{escape(line)}</text>' for at, line in enumerate(key))
    width, height = max(drawing.right + 2, *map(_width, key)), top + len(key) * _KEY_ROW
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" font-size="13" role="img"><title>{escape(title)}</title>'
        f"{''.join([*drawing.shapes, *lines])}</svg>"
    )
