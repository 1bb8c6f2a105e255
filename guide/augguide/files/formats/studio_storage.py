"""What Label Studio writes to a cloud bucket: a JSON file for each annotation, or for each task."""

import json
from collections.abc import Iterable
from typing import Any

from augguide.errors import AugguideError
from augguide.files.nested import items_of, parsed
from augguide.locale import say


def stored_task(content: str) -> dict[str, Any] | None:
    """The task in such a file. An annotation holds its task, where an export has it the other way round."""
    match parsed(content):
        case {"task": {"id": _, "data": dict()} as task, **annotation} if "result" in annotation:
            return {**task, "annotations": [annotation]}
        case {"id": _, "data": dict(), "annotations": list()} as task:
            return dict(task)
    return None


def as_export(files: Iterable[tuple[str, str]], bundle: str) -> bytes:
    """From each file's path and content, Label Studio's own JSON export."""
    tasks: dict[str, dict[str, Any]] = {}
    for path, content in files:
        if not (task := stored_task(content)):
            template = "{bundle} holds Label Studio's files, but {path} is damaged or is not one of them. Take it out."
            raise AugguideError(say(template, bundle=bundle, path=path))
        earlier = items_of(tasks.get(str(task["id"]), {}).get("annotations"))
        tasks[str(task["id"])] = task | {"annotations": earlier + task["annotations"]}
    return "\n".join(map(json.dumps, tasks.values())).encode()
