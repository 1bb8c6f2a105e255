"""A tree as SVG. Each answer has a line, indented under the one before, so that a deep tree still fits a page."""

from collections.abc import Sequence
from html import escape

from augguide_rules.guide import Tree

_ROW, _CHARACTER, _PADDING, _GAP = 32, 7.3, 9, 30
_PLAIN_LINE = 'stroke="#97a1b0"'
_MARKED_LINE = 'stroke="#b3410c" stroke-width="2.5"'
_QUESTION_FILL, _CONTROL_FILL, _NEW_TEXT_FILL = "#ffffff", "#e9eef5", "#dff3e4"


def _width(label: str) -> int:
    return round(len(label) * _CHARACTER) + 2 * _PADDING


def _box(label: str, left: int, middle: float, fill: str, line: str) -> str:
    return (
        f'<rect x="{left}" y="{middle - 13}" width="{_width(label)}" height="26" rx="5" fill="{fill}" {line}/>'
        f'<text x="{left + _PADDING}" y="{middle + 4.5}">{escape(label)}</text>'
    )


class _Drawing:
    def __init__(self) -> None:
        self.shapes: list[str] = []
        self.rows = self.right = 0

    def link(self, route: str, *, is_marked: bool) -> None:
        self.shapes.append(f'<path d="{route}" fill="none" {_MARKED_LINE if is_marked else _PLAIN_LINE}/>')

    def branch(self, label: str, tree: Tree, left: int, path: Sequence[str] | None) -> float:
        """Draw a box and all that follows it, and return its height. `path` is None off the marked path."""
        line = _PLAIN_LINE if path is None else _MARKED_LINE
        middle, end = (self.rows + 0.5) * _ROW, left + _width(label)
        self.rows += 1
        heights = {}
        for answer, subtree in tree.branches.items():
            step = f"{tree.question} IS {answer}"
            onward = path[1:] if path and path[0] == step else None
            heights[self.branch(step, subtree, left + _GAP, onward)] = onward is not None
        for height, on_path in sorted(heights.items(), key=lambda item: item[1]):
            self.link(f"M{left + _GAP / 2} {middle}V{height}h{_GAP / 2}", is_marked=on_path)
        if tree.use:
            self.link(f"M{end} {middle}h{_GAP}", is_marked=path is not None)
            fill = _CONTROL_FILL if tree.use.is_control else _NEW_TEXT_FILL
            self.shapes.append(_box(tree.outcome, end + _GAP, middle, fill, line))
            end += _GAP + _width(tree.outcome)
        self.shapes.append(_box(label, left, middle, _QUESTION_FILL, line))
        self.right = max(self.right, end)
        return middle


def tree_svg(tree: Tree, title: str, path: Sequence[str] | None = None) -> str:
    """`path`, as `Tree.follow` gives it, is marked. Leaves that add new text are green."""
    drawing = _Drawing()
    drawing.branch(title, tree, 2, path)
    width, height = drawing.right + 2, drawing.rows * _ROW
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" font-size="13" role="img"><title>{escape(title)}</title>'
        f"{''.join(drawing.shapes)}</svg>"
    )
