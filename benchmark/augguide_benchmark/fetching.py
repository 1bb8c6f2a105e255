"""Downloads the guide paper's corpora, which may not be shipped, into a corpora folder."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

import httpx
import pandas as pd

from augguide.errors import AugguideError
from augguide.files import read, write
from augguide.files.names import fold
from augguide.locale import say
from augguide.progress import hushed, track
from augguide.storage import write_atomically
from augguide_benchmark.manifest import MANIFEST, read_manifest

_SOURCES = Path(__file__).parent / "paper_corpora.json"
_GITHUB = "https://raw.githubusercontent.com"


def _download(url: str, checksum: str, path: Path) -> Path:
    if path.exists() and sha256(path.read_bytes()).hexdigest() == checksum:
        return path
    try:
        content = httpx.get(url, timeout=60, follow_redirects=True).raise_for_status().content
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = str(error).splitlines()[0] if str(error) else type(error).__name__
        raise AugguideError(
            say("Cannot download {url}: {cause}. Check your connection, or give --mirror.", url=url, cause=cause)
        ) from error
    if sha256(content).hexdigest() != checksum:
        raise AugguideError(
            say("{url} is not the published file: its checksum differs. Give another --mirror.", url=url)
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)
    return path


def joined(parts: list[Path]) -> pd.DataFrame:
    """The training and validation files as one table, since the benchmark draws its own splits."""
    with hushed():
        corpora = [read(part) for part in parts]
    texts = [text.strip() for corpus in corpora for text in corpus.texts]
    return pd.DataFrame({"text": texts, "label": [fold(label) for corpus in corpora for label in corpus.labels]})


def published_files(folder: Path, name: str) -> list[Path]:
    """The training and the validation file of one of the paper's corpora, where `fetch_corpora` puts them."""
    (source,) = (source for source in json.loads(_SOURCES.read_bytes()) if source["name"] == name)
    return [folder / "paper" / path for path in source["source_sha256"]]


def fetch_corpora(folder: Path, mirror: str | None = None) -> list[str]:
    """Add the corpora to the folder and its manifest. Whatever the manifest lists already stays as it is."""
    sources: list[dict[str, Any]] = json.loads(_SOURCES.read_bytes())
    manifest = folder / MANIFEST
    known = read_manifest(folder) if manifest.exists() else {}
    entries = json.loads(manifest.read_bytes()) if known else []
    try:
        for source in track([source for source in sources if source["name"] not in known], say("Downloading")):
            base = f"{(mirror or _GITHUB).rstrip('/')}/{source['source_repo']}/{source['source_commit']}"
            sums = source["source_sha256"].items()
            parts = [_download(f"{base}/{path}", checksum, folder / "paper" / path) for path, checksum in sums]
            entries.append(source | {"file": f"paper/{source['name']}.csv.gz"})
            write(joined(parts), folder / entries[-1]["file"])
            write_atomically(manifest, json.dumps(entries, indent=1, ensure_ascii=False).encode() + b"\n")
    except OSError as error:
        raise AugguideError(
            say(
                "Cannot write to {folder}: {strerror}. Give --corpora another folder.",
                folder=folder,
                strerror=error.strerror,
            )
        ) from error
    return [source["name"] for source in sources]
