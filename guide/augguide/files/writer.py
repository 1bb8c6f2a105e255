"""Writing a table whole or not at all."""

import gzip
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import pandas as pd

from augguide.errors import AugguideError, first_line
from augguide.files import sinks
from augguide.files.names import column_names
from augguide.files.replacing import Kind, check_replaceable, note_written
from augguide.files.source import Source, extension_of, path_of
from augguide.locale import say
from augguide.progress import notices
from augguide.storage import atomic_file

Part = TypeVar("Part")

_EXTENSIONS = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".parquet")


def check_output(
    path: str | os.PathLike[str],
    *,
    inputs: Iterable[Source | None] = (),
    other_extensions: Iterable[str] = (),
    kind: Kind | None = None,
    overwrite: bool = False,
) -> None:
    """Raise now what writing to `path` would raise after the work is done, and protect the inputs.

    Where the output has a `kind`, only an earlier one of that kind may be replaced without `overwrite`.
    """
    sources = [source for source in inputs if source is not None]
    path = Path(path).expanduser()
    if extension_of(path.name) not in (extensions := dict.fromkeys([*other_extensions, *_EXTENSIONS])):
        raise AugguideError(
            say(
                "Cannot tell the format of {path} from its extension. End its name in {names}, with .gz after that to "
                "compress it.",
                path=path,
                names=", ".join(extensions),
            )
        )
    with _explained(path):
        folder = path.resolve().parent
        if not folder.is_dir():
            raise AugguideError(
                say("The folder {parent} does not exist. Create it, or choose another path.", parent=path.parent)
            )
        if path.exists() and not path.is_file():
            raise AugguideError(say("{path} is a folder or a device. Give the path of a file to write.", path=path))
        for given in map(path_of, sources):
            if (
                given
                and given.exists()
                and path.exists()
                and (path.samefile(given) or folder.is_relative_to(given.resolve()))
            ):
                raise AugguideError(
                    say(
                        "Writing {path} would overwrite the input {given}. Choose another path.", path=path, given=given
                    )
                )
        if not os.access(folder, os.W_OK | os.X_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise AugguideError(
                say("Cannot write {path}: it or its folder is read-only. Choose another path.", path=path)
            )
        if kind and not overwrite:
            check_replaceable(path, kind, sources)


def write(table: pd.DataFrame | sinks.Chunks, path: str | os.PathLike[str], kind: Kind | None = None) -> None:
    """Write CSV, TSV, xlsx, JSON Lines or Parquet, by the extension; gzipped if `.gz` follows it.

    The table may come in chunks with the same columns. The file appears only when all are written.
    """
    check_output(path := Path(path).expanduser())
    chunks = _named_alike([table] if isinstance(table, pd.DataFrame) else _made_for(path, table))
    with _drafted(path, kind) as draft:
        match extension_of(path.name):
            case ".csv":
                sinks.write_delimited(chunks, draft, ",")
            case ".tsv":
                sinks.write_delimited(chunks, draft, "\t")
            case ".xlsx":
                sinks.write_workbook(chunks, draft, path.name)
            case ".parquet":
                sinks.write_parquet(chunks, draft)
            case _:
                sinks.write_json_lines(chunks, draft)


def _named_alike(chunks: sinks.Chunks) -> sinks.Chunks:
    first = None
    for chunk in chunks:
        columns = column_names(map(str, chunk.columns))
        if (first := first or columns) != columns:
            raise ValueError(f"Every chunk needs the columns {first}, not {columns}.")
        yield chunk.set_axis(columns, axis=1)


def write_if_it_fits(table: pd.DataFrame, path: Path) -> None:
    """A workbook beside another file of the same rows. Where a sheet cannot hold them, a notice says so."""
    try:
        write(table, path)
    except sinks.SheetLimitError as error:
        notices.warning(say("There is no workbook. {error}", error=error))


def write_bytes(content: bytes | Iterable[bytes], path: str | os.PathLike[str], kind: Kind | None = None) -> None:
    """Write a file of any format as safely as a table."""
    with _drafted(path := Path(path).expanduser(), kind) as draft, draft.open("wb") as file:
        file.writelines([content] if isinstance(content, bytes) else _made_for(path, content))


def _made_for(path: Path, parts: Iterable[Part]) -> Iterator[Part]:
    """They are made while the file is open, and a failure in making them is not one of writing."""
    try:
        yield from parts
    except OSError as error:
        template = "The work stopped, and nothing was written to {path}. The system said: {cause}."
        raise AugguideError(say(template, path=path, cause=first_line(error))) from error


@contextmanager
def _drafted(path: Path, kind: Kind | None) -> Iterator[Path]:
    """A file that becomes `path`, packed if its name asks for it, when the block ends without an error."""
    with _explained(path), atomic_file(path) as draft:
        yield (plain := draft.with_name("plain") if path.suffix.lower() == ".gz" else draft)
        if plain != draft:
            with (
                plain.open("rb") as content,
                draft.open("wb") as file,
                gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed,
            ):
                shutil.copyfileobj(content, packed)
    if kind:
        note_written(path, kind)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeEncodeError as error:
        raise AugguideError(
            say("Cannot write {path}: a cell has half an emoji, which no file can hold. Remove it.", path=path)
        ) from error
    except OSError as error:
        raise AugguideError(
            say(
                "Cannot write {path}: {strerror}. Close any program that has it open, or choose another path.",
                path=path,
                strerror=error.strerror or error,
            )
        ) from None
