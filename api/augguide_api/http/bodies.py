"""A request's values and tables, from a form or from JSON."""

import json
import re
from typing import Any

from flask import request
from werkzeug.datastructures import MultiDict

from augguide.files import Upload
from augguide.locale import say
from augguide_api.options import filled
from augguide_api.problems import RefusalError

_LONGEST_NAME = 150


def shown_name(filename: str) -> str:
    """Its end is kept, as the extension can tell the format."""
    return "".join(filter(str.isprintable, re.split(r"[/\\]", filename)[-1]))[-_LONGEST_NAME:] or "file"


def uploads(*tables: str) -> dict[str, Upload]:
    """The files of a form."""
    for field in request.files:
        if field not in tables or len(request.files.getlist(field)) > 1:
            raise RefusalError(
                422, say("Send one file in each of these fields at most: {names}.", names=", ".join(tables)), field
            )
    for field in tables:
        if request.form.get(field):
            raise RefusalError(
                422, say("{field} must be an attached file. The server opens no path or address.", field=field), field
            )
    return {
        field: Upload(shown_name(file.filename), file.read()) for field, file in request.files.items() if file.filename
    }


def _json_key(table: str) -> str:
    return "rows" if table == "file" else table


def _json_lines(field: str, rows: object) -> Upload:
    if not isinstance(rows, list) or not rows:
        raise RefusalError(
            422, say('{field} must be a list of rows, such as [{{"text": "…", "label": "…"}}].', field=field), field
        )
    if field == "unlabelled":
        rows = [{"text": row} if isinstance(row, str) else row for row in rows]
    for number, row in enumerate(rows, start=1):
        if not isinstance(row, dict) or not row:
            raise RefusalError(
                422,
                say("Row {number} of {field} must be an object with a text.", number=number, field=field),
                field,
                number,
            )
    return Upload(f"{field}.jsonl", "\n".join(map(json.dumps, rows)).encode())


def _from_json(tables: tuple[str, ...]) -> tuple[dict[str, Any], dict[str, Upload]]:
    try:
        body = json.loads(request.get_data(cache=False))
        values = body if isinstance(body, dict) else {"rows": body}
        given = {table: values.pop(_json_key(table), None) for table in tables}
        return values, {table: _json_lines(_json_key(table), rows) for table, rows in given.items() if rows is not None}
    except (ValueError, RecursionError) as error:
        raise RefusalError(400, say("The body is not valid JSON: {error}.", error=error)) from error


def values_of(fields: "MultiDict[str, str]") -> dict[str, Any]:
    """A field that is sent several times is a list."""
    return {name: values if len(values) > 1 else values[0] for name, values in fields.lists()}


def query_values() -> dict[str, Any]:
    """`lang` is no option: it has been read already."""
    return {name: value for name, value in values_of(request.args).items() if name != "lang"}


def received(*extra_tables: str) -> tuple[dict[str, Any], dict[str, Upload]]:
    """The values, and the tables by field. `file` is always among them."""
    tables = ("file", *extra_tables)
    values, files = _from_json(tables) if request.is_json else (values_of(request.form), uploads(*tables))
    if "file" not in files:
        message = say("No table was sent. Attach one as the multipart field file, or send JSON with rows.")
        raise RefusalError(422, message, "file")
    return filled(query_values() | values), files
