"""Messages in English, Spanish or Portuguese. The English message is the key to its translation in a .po file."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Literal

Locale = Literal["en", "es", "pt"]
current: ContextVar[Locale] = ContextVar("locale", default="en")


@contextmanager
def speaking(locale: Locale) -> Iterator[None]:
    token = current.set(locale)
    try:
        yield
    finally:
        current.reset(token)


@cache
def translations(locale: Locale) -> dict[str, str]:
    """The .po file is read as it is, so there is nothing to compile. English reads none."""
    from babel.messages.pofile import read_po

    with Path(__file__).with_name(f"{locale}.po").open("rb") as file:
        return {str(message.id): str(message.string) for message in read_po(file) if message.id and message.string}


class _Numbers(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        shown = format(value, format_spec.replace("+.", "+z."))  # no gain is -0.0
        # In Spanish and Portuguese, 1,500 would be read as one and a half.
        return shown.replace(",", "\u202f") if "," in format_spec and current.get() != "en" else shown


def translatable(message: str) -> str:
    """Marks a message that is kept in English, and is `translated` when it is shown."""
    return message


def translated(message: str) -> str:
    locale = current.get()
    return message if locale == "en" else translations(locale).get(message, message)


def say(template: str, /, **values: object) -> str:
    """The message in the current locale, with `values` in its placeholders."""
    return _Numbers().vformat(translated(template), (), values)


def listed(names: list[str], most: int = 6) -> str:
    shown = [*names[:most], say("{count} more", count=len(names) - most)] if len(names) > most else names
    return (
        say("{others} and {last}", others=", ".join(shown[:-1]), last=shown[-1]) if len(shown) > 1 else "".join(shown)
    )


def either(names: list[str]) -> str:
    return say("{others} or {last}", others=", ".join(names[:-1]), last=names[-1]) if names[1:] else "".join(names)
