"""Rows that show a classifier one side of a larger text."""


class View(str):
    """Views of one `whole` are twins, and views of one `group` stay on one side of a split."""

    whole: str
    group: str | None


def whole(text: str) -> str:
    return text.whole if isinstance(text, View) else text
