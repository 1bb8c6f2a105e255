"""Writing predictions: as a table, or as the file that a labelling tool imports, to be corrected there."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from augguide.corpus import labels_in
from augguide.errors import AugguideError, chosen
from augguide.files.cells import cell_text, to_json
from augguide.files.sinks import json_rows
from augguide.files.source import Source, extension_of
from augguide.files.stream import Chunk
from augguide.files.writer import check_output, write, write_bytes
from augguide.locale import say
from augguide.progress import notices

TOOL_EXTENSIONS = {"label-studio": ".json", "doccano": ".jsonl"}
# doccano uses these names for its own ends.
_RESERVED = ("text", "label", "id", "filename", "upload_name", "example_uuid")


@dataclass(frozen=True)
class PredictionsFile:
    path: str | os.PathLike[str]
    tool: str | None = None
    question: str = "sentiment"
    """The name of Label Studio's `Choices` tag. This one is that of its text classification template."""
    multi_label: bool = False

    def check(self, inputs: Iterable[Source | None], overwrite: bool, other_extensions: Iterable[str] = ()) -> None:
        """Raise now what writing would raise after the work is done."""
        if tool := self._tool:
            other_extensions = [extension := TOOL_EXTENSIONS[tool]]
            if extension_of(Path(self.path).name) != extension:
                raise AugguideError(
                    say(
                        "{tool} imports a {extension} file. End the output's name in {extension}.",
                        tool=tool,
                        extension=extension,
                    )
                )
        check_output(
            self.path, inputs=inputs, other_extensions=other_extensions, kind="predictions", overwrite=overwrite
        )

    @property
    def _tool(self) -> str | None:
        return self.tool and chosen("tool", self.tool, TOOL_EXTENSIONS)

    def write(self, chunks: Iterable[Chunk]) -> int:
        """Write rows whose last two columns are the class and the confidence, and return how many they are."""
        chunks = _counted(chunks, sizes := list[int]())
        if self._tool == "doccano":
            lines = (to_json(_doccano_example(*row)) + "\n" for row in _rows(chunks, _RESERVED, self.multi_label))
            write_bytes(map(str.encode, lines), self.path, "predictions")
        elif self._tool:
            write_bytes(map(str.encode, self._tasks(chunks)), self.path, "predictions")
        else:
            write((chunk.table for chunk in chunks), self.path, "predictions")
        return sum(sizes)

    def explain(self, classes: Sequence[Any]) -> None:
        """Say what the tool needs besides the file."""
        if self._tool == "label-studio":
            choices = "".join(f'<Choice value="{escape(str(name))}"/>' for name in classes)
            several = ' choice="multiple"' * self.multi_label
            notices.info(
                say(
                    "Import the file into a Label Studio project that has this labelling setup: <View><Text "
                    'name="text" value="$text"/><Choices name="{question}" '
                    'toName="text"{several}>{choices}</Choices></View>',
                    question=escape(self.question),
                    several=several,
                    choices=choices,
                )
            )

    def _tasks(self, chunks: Iterable[Chunk]) -> Iterator[str]:
        yield "["
        for at, (fields, labels, confidence) in enumerate(_rows(chunks, ["text"], self.multi_label)):
            result = {"from_name": self.question, "to_name": "text", "type": "choices", "value": {"choices": labels}}
            prediction = {"model_version": "augguide", "score": confidence, "result": [result]}
            yield ",\n"[at == 0 :] + to_json({"data": fields, "predictions": [prediction] if labels else []})
        yield "\n]\n"


def _counted(chunks: Iterable[Chunk], sizes: list[int]) -> Iterator[Chunk]:
    for chunk in chunks:
        sizes.append(len(chunk.texts))
        yield chunk


def _doccano_example(fields: dict[str, Any], labels: list[str], confidence: float | None) -> dict[str, Any]:
    return fields | {"label": labels, "confidence": confidence}


def _rows(
    chunks: Iterable[Chunk], reserved: Sequence[str], multi_label: bool
) -> Iterator[tuple[dict[str, Any], list[str], float | None]]:
    """Each row's fields, with its text as `text`; its labels, if it has any; and the confidence."""
    for chunk in chunks:
        table = chunk.table.drop(columns=chunk.text_column, errors="ignore")
        for text, row in zip(chunk.texts, json_rows(table), strict=True):
            *given, (_, label), (_, confidence) = row.items()
            if chunk.text_column not in chunk.table:  # another export's answers and notes are no data to label
                given = [(name, cell) for name, cell in given if not isinstance(cell, list | dict)]
            fields = {f"input_{name}" if name in reserved else name: cell for name, cell in given}
            cell = cell_text(label)
            yield {"text": text, **fields}, labels_in(cell) if multi_label or not cell else [cell], confidence
