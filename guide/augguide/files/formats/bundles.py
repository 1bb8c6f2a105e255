"""A folder or a zip: of one table, of a folder or a file for each class, or of a file for each annotator."""

import io
import os
import posixpath
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

import pandas as pd

from augguide.errors import AugguideError, listing
from augguide.files import limits
from augguide.files.cells import column_texts
from augguide.files.columns import Columns
from augguide.files.formats.decoding import characters, decoded
from augguide.files.formats.detection import arrow_refusal, read_file
from augguide.files.formats.studio_storage import as_export, stored_task
from augguide.files.names import LABEL, fold, free_name
from augguide.files.nested import field
from augguide.files.source import File, Upload, extension_of, opened
from augguide.files.table import Request, Table, pages_of
from augguide.files.tools import export_of
from augguide.locale import say, translated

_CLUTTER = re.compile(r"(?i)\..*|~\$.*|__MACOSX|thumbs\.db|desktop\.ini|(readme|l[eé]eme|leia-?me|licen[sc]e)(\..*)?")
_PLAIN_TEXT = re.compile(r"(\.(txt|text|md|eml|\d+))?")
# Files and folders with such names are parts of a corpus, and not its classes.
_PART = re.compile(
    r"(?<![a-z])(train(ing)?|test(ing|e)?|dev|val(id(ation)?)?|entrenamiento|prueba|treino|labels|etiquetas|rotulos)"
    r"(?![a-z])"
)
_MOST_CLASS_FILES = 100


@dataclass(frozen=True)
class Member:
    path: PurePosixPath
    size: int
    file: Callable[[], File]


def is_zip_of_files(stream: BinaryIO) -> bool:
    """Workbooks and other documents are zips too."""
    try:
        return stream.read(2) == b"PK" and {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}.isdisjoint(
            zipfile.ZipFile(stream).namelist()
        )
    except zipfile.BadZipFile:
        return False
    finally:
        stream.seek(0)


def zip_members(stream: BinaryIO, name: str) -> Iterator[Member]:
    archive = zipfile.ZipFile(stream)

    def unpacked(entry: zipfile.ZipInfo, path: str) -> Upload:
        try:
            with archive.open(entry) as file:
                return Upload(path, file.read(entry.file_size))
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError):
            raise AugguideError(
                say("{name} is damaged or has a password. Unpack it, and give the folder.", name=name)
            ) from None

    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    # Windows and macOS write the names in their own encoding and do not say so, and zipfile then takes CP437.
    unmarked = [entry.filename.encode("cp437") for entry in entries if not entry.flag_bits & 0x800]
    encoding = decoded(io.BytesIO(b"\n".join(unmarked))).encoding
    for entry in entries:
        path = entry.filename if entry.flag_bits & 0x800 else entry.filename.encode("cp437").decode(encoding, "replace")
        yield Member(
            PurePosixPath(path.replace("\\", "/").lstrip("/")), entry.file_size, partial(unpacked, entry, path)
        )


def folder_members(folder: Path) -> Iterator[Member]:
    def refuse(error: OSError) -> None:
        raise AugguideError(
            say(
                "Cannot read {filename}: {strerror}. Check its permissions.",
                filename=error.filename,
                strerror=error.strerror,
            )
        )

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not _CLUTTER.fullmatch(name)]
        for path in filter(Path.is_file, map(Path(parent).joinpath, names)):
            yield Member(PurePosixPath(path.relative_to(folder).as_posix()), path.stat().st_size, partial(Path, path))


@contextmanager
def open_bundle(found: Iterator[Member], request: Request) -> Iterator[Table]:
    """A zip inside it is not opened."""
    members = _members(found, request.name)
    nested = [member for member in members if len(member.path.parts) > 1]
    if any(member.path.suffix == ".arrow" for member in members):
        raise arrow_refusal(request.name)
    if len(members) == 1:
        with opened(members[0].file()) as stream:
            table = read_file(stream, replace(request, name=members[0].path.name))
            table.remarks.append(say("Took the one file in it, {path}.", path=members[0].path))
            yield table
    elif stored_task(_start_of(members[0])):
        files = ((path, text) for text, path in _texts(members, 2, request.name))
        yield read_file(io.BytesIO(as_export(files, request.name)), request)
    elif (nested and not (request.labelled and _are_one_a_folder(members))) or _are_single_texts(members):
        yield _a_file_a_text(nested or members, members, request)
    else:
        yield _joined(members, request)


def _members(found: Iterator[Member], name: str) -> list[Member]:
    """In the order of their names, without the folders that hold them all."""
    members, size = [], 0
    for member in found:
        if not any(map(_CLUTTER.fullmatch, member.path.parts)):
            members.append(member)
            limits.check_size(name, size := size + member.size)
            limits.check_rows(name, len(members))
    if not members:
        raise AugguideError(
            say("{name} is a folder or a zip with no files in it. Give a table, or a folder for each class.", name=name)
        )
    shared = len(PurePosixPath(posixpath.commonpath([member.path.parent for member in members])).parts)
    members = [replace(member, path=PurePosixPath(*member.path.parts[shared:])) for member in members]
    return sorted(members, key=lambda member: re.sub(r"\d+", lambda number: number[0].zfill(20), str(member.path)))


def _start_of(member: Member) -> str:
    """Of a file that may be JSON. One that cannot be read is reported when its turn comes."""
    if extension_of(member.path.name) in ("", ".json"):
        with suppress(AugguideError), opened(member.file()) as stream:
            return characters(decoded(stream), limits.MAX_TEXT_CHARACTERS, str(member.path))
    return ""


def _are_one_a_folder(members: list[Member]) -> bool:
    return len({member.path.parent for member in members if len(member.path.parts) == 2}) == len(members)


def _are_single_texts(members: list[Member]) -> bool:
    numbered = sum(any(map(str.isdigit, member.path.stem)) for member in members)
    is_plain = all(_PLAIN_TEXT.fullmatch(extension_of(member.path.name)) for member in members)
    return is_plain and (len(members) > _MOST_CLASS_FILES or numbered > 10)


def _one_of(names: set[str], bundle: str) -> AugguideError:
    return AugguideError(
        say(
            "{bundle} holds {names}, which are not one class each. Give just one of them, unpacking the zip first if "
            "it is one.",
            bundle=bundle,
            names=listing(sorted(names)),
        )
    )


def _a_file_a_text(members: list[Member], everything: list[Member], request: Request) -> Table:
    texts = [member for member in members if _PLAIN_TEXT.fullmatch(extension_of(member.path.name))]
    tops = {member.path.parts[0] for member in members}
    folders = {member.path.parent for member in texts}
    if not texts or any(len(folder.parts) > 1 or _PART.fullmatch(fold(folder.name)) for folder in folders):
        raise _one_of(tops, request.name)
    has_classes = len(texts[0].path.parts) > 1
    if request.labelled and not has_classes:
        raise AugguideError(
            say("{name} has a file for each text, and no labels. Put them in a folder a class.", name=request.name)
        )
    remark = say("Each file is one text{detail}.", detail=say(", and its folder is its label") * has_classes)
    if left_out := sorted(str(member.path) for member in set(everything).difference(texts)):
        remark += say(" Left out what is not plain text inside such a folder: {names}.", names=listing(left_out, 5))
    names = ["text", "file", "label"][: 2 + has_classes]
    records = enumerate(_texts(texts, len(names), request.name), 1)
    return Table(pages_of(names, records), request, "file", [remark])


def _texts(members: list[Member], width: int, bundle: str) -> Iterator[list[str]]:
    size = 0
    for member in members:
        with opened(member.file()) as stream:
            text = characters(decoded(stream), limits.MAX_TEXT_CHARACTERS + 3, str(member.path)).rstrip("\r\n")
        if len(text) > limits.MAX_TEXT_CHARACTERS:
            raise limits.text_too_long(bundle, str(member.path))
        limits.check_size(bundle, size := size + len(text))
        yield [text, str(member.path), member.path.parent.name][:width]


def _joined(members: list[Member], request: Request) -> Table:
    """Files without labels are a class each. Files with labels are people's answers, if they share their texts."""
    paths = [PurePosixPath(str(member.path).removesuffix(".gz")) for member in members]
    refusal = _one_of(set(map(str, paths)), request.name)
    # What tells them apart, as in pos/all.txt, pos.txt or reviews.pos.
    namings = zip(*((path.parent.name, path.stem, path.suffix[1:]) for path in paths), strict=True)
    names = next((names for names in namings if len(set(names)) == len(paths)), None)
    if not names or any(_PART.search(fold(str(path))) for path in paths):
        raise refusal
    parts, rows, size = [], 0, 0
    for member in members:
        with opened(member.file()) as stream:
            table = read_file(stream, replace(request, name=member.path.name, labelled=False))
            part = table.whole()
        limits.check_rows(request.name, rows := rows + len(part))
        limits.check_size(request.name, size := size + part.memory_usage(index=False, deep=True).sum())
        if not table.header and part.shape[1] > 1:
            raise refusal
        parts.append(part.set_axis(["text"], axis=1) if part.shape[1] == 1 else part)
    whole = pd.concat(parts, ignore_index=True)
    role = _role_of_names(whole, names, request.name)
    if not role or any(set(part) != set(whole) for part in parts):
        raise refusal
    whole[free_name(role, whole.columns)] = [name for name, part in zip(names, parts, strict=True) for _ in part.index]
    remark = say(
        "Took each file's name as the {role} of its rows: {names}.", role=translated(role), names=listing(names)
    )
    return Table([whole.set_axis(whole.index + 1)], request, "row", [remark])


def _role_of_names(whole: pd.DataFrame, names: Sequence[str], bundle: str) -> str | None:
    """The header for the files' names. As `part`, they are one more column that could be the label."""
    if export_of(whole):
        return "annotator"
    columns = Columns(whole, bundle, header=True)
    texts = columns.text_candidates()[:1]
    has_labels = not LABEL.isdisjoint(map(fold, whole.columns))
    if not has_labels and not columns.offered(*texts):
        return "label"
    is_shared = any(len(set(column_texts(field(whole, text)))) <= 0.75 * len(whole) for text in texts)
    is_doccano = "Comments" in whole or "unknown" in names  # whose people may have split the work
    if is_shared or is_doccano:
        return "annotator"
    return None if has_labels else "part"
