"""The language that a request asks for."""

from typing import get_args

from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header

from augguide.locale import Locale


def wished_locale(*wishes: str | None, accept_language: str | None) -> Locale:
    """The first of `wishes` that is a locale, or else the best one for the header, or else English."""
    locales: tuple[Locale, ...] = get_args(Locale)
    accepted = parse_accept_header(accept_language, LanguageAccept).best_match(locales)
    return next((locale for wish in (*wishes, accepted) for locale in locales if locale == wish), "en")
