"""Where things that can be computed again are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from augguide.errors import AugguideError


def cache_folder(name: str) -> Path:
    """A folder under `AUGGUIDE_CACHE` or the user's cache. Private, as it holds what texts became."""
    folder = Path(os.environ.get("AUGGUIDE_CACHE") or user_cache_path("augguide")) / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise AugguideError(
            f"Cannot create the cache folder {folder}: {error.strerror}. Set AUGGUIDE_CACHE to a writable folder."
        ) from error
    return folder
