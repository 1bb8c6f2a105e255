"""The folder that `run` fills."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from augguide.errors import AugguideError

MODEL, TRAINING, RESULT = "model", "training.csv", "result.json"
_OUTPUTS = (MODEL, TRAINING, RESULT)  # the result comes last, and marks the folder as finished


class RunFolder:
    def __init__(self, path: Path, *, inputs: Sequence[Path], overwrite: bool) -> None:
        self.path = path
        self._unfinished = path / ".unfinished"
        self.notebook = self._unfinished / "comparisons.jsonl"
        outputs = [path / name for name in _OUTPUTS if (path / name).exists()]
        for source in inputs:
            if any(source.resolve().is_relative_to(output.resolve()) for output in outputs):
                raise AugguideError(f"Writing to {path} would replace the input {source}. Give -o another folder.")
        if outputs and not (path / RESULT).exists() and not self._unfinished.exists():
            raise AugguideError(f"{outputs[0]} exists, and no run wrote it. Give -o another folder.")
        if (path / RESULT).exists() and not overwrite:
            raise AugguideError(
                f"{path} holds a finished result. Give -o another folder, or --overwrite to replace it."
            )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise AugguideError(f"Cannot write to {self.path}: {error.strerror}. Give -o another folder.") from error

    def open(self) -> None:
        with self._writing():
            self._unfinished.mkdir(parents=True, exist_ok=True)

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """A folder to write the outputs in. They replace earlier ones only when all are there."""
        draft = self._unfinished / "draft"
        with self._writing():
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            yield draft
            for name in reversed(_OUTPUTS):
                if (self.path / name).exists():
                    (self.path / name).rename(draft / f"earlier-{name}")
            for name in _OUTPUTS:
                (draft / name).rename(self.path / name)
            shutil.rmtree(self._unfinished)
