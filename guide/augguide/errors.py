"""Failures that the user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches


class AugguideError(Exception):
    """Its message names the cause and the remedy, and is shown as it is."""


class NotApplicableError(AugguideError):
    """A pipeline that cannot apply to this corpus, such as self-training without a pool."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> AugguideError:
    """The error for a name that is not among `known`, with the nearest one suggested."""
    choices = list(known)
    nearest = get_close_matches(name.lower(), choices, n=1)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return AugguideError(f"Unknown {kind} '{name}'.{hint} Choose from: {', '.join(choices)}.")
