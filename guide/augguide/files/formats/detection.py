"""Which format a file is in. Its content decides, since extensions often lie."""

import re
from typing import BinaryIO

from augguide.errors import AugguideError
from augguide.files.formats.decoding import RARE_ENCODINGS, characters, decoded
from augguide.files.formats.jsonlines import read_jsonlines
from augguide.files.source import extension_of
from augguide.files.table import Request, Table
from augguide.locale import say

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARROW_SIGNATURES = (b"\xff\xff\xff\xff", b"ARROW1\0\0")
_JSON = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(r'\s*\[?\s*\{\s*"[^"]*"\s*:')


def arrow_refusal(name: str) -> AugguideError:
    """Unlike Parquet, it does not tell its unpacked size beforehand, so no limit could be kept."""
    template = (
        "{name} is in the Arrow format, which Hugging Face's save_to_disk writes and Augguide does not read. Save the "
        "dataset, or one split of it, with to_parquet instead, and give that file."
    )
    return AugguideError(say(template, name=name))


def read_file(stream: BinaryIO, request: Request) -> Table:
    # Each format's library is imported when it is needed, to keep start-up short.
    signature = stream.read(8)
    stream.seek(0)
    if signature.startswith(_WORKBOOK_SIGNATURES):
        from augguide.files.formats.workbook import read_workbook

        return read_workbook(stream, request)
    if request.sheet is not None:
        raise AugguideError(say("{name} is not a workbook, so it has no sheets. Leave --sheet out.", name=request.name))
    if signature.startswith(b"PAR1\x15"):
        from augguide.files.formats.parquet import read_parquet

        return read_parquet(stream, request)
    if signature.startswith(_ARROW_SIGNATURES):
        raise arrow_refusal(request.name)
    text = decoded(stream)
    start = characters(text, 1_000, request.name)
    if _JSON_START.match(start) or (extension_of(request.name) in _JSON and re.search(r'\{|\[\s*["\[]', start)):
        table = read_jsonlines(text, request)
    else:
        from augguide.files.formats.delimited import read_delimited

        table = read_delimited(text, request)
    if encoding := RARE_ENCODINGS.get(text.encoding):
        table.remarks.append(
            say(
                "Read its accents as {encoding} writes them. If they look wrong, save it as CSV UTF-8.",
                encoding=encoding,
            )
        )
    return table
