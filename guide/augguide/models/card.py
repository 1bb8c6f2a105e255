"""What a saved model says about itself."""

import json
import platform
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel

from augguide.errors import AugguideError
from augguide.locale import say

_LIBRARIES = (
    "augguide",
    "numpy",
    "scipy",
    "scikit-learn",
    "torch",
    "transformers",
    "tokenizers",
    "onnxruntime",
    "sentence-transformers",
)


class Card(BaseModel):
    classifier: str
    classifier_version: int
    settings: dict[str, Any]
    engine: str
    """The pretrained models that ran in training, with device and precision."""
    classes: list[Any]
    label_values: dict[str, int | bool] = {}
    """The classes as they were given, where they were whole numbers or truth values."""
    text_column: str | None
    profile: dict[str, Any]
    pipeline: dict[str, Any]
    scores: dict[str, Any]
    libraries: dict[str, str]

    def markdown(self) -> str:
        """The card as a page for people."""
        parts = [
            "# " + say("A `{classifier}` text classifier, made with augguide", classifier=self.classifier),
            say("Classes: {classes}.", classes=", ".join(self.profile.get("classes") or map(str, self.classes))),
            on_engine(self.engine),
            "```sh\naugguide predict " + say("THIS_FOLDER") + " texts.csv -o predictions.csv\n```",
            say(
                "This folder holds what was learnt from the training texts, which can include their words. "
                "Share it as you would share them."
            ),
        ]
        sections = {
            say("Scores"): self.scores,
            say("How it was trained"): self.pipeline,
            say("Settings"): self.settings,
            say("The corpus's profile"): self.profile,
            say("Libraries"): self.libraries,
        }
        for title, values in sections.items():
            parts.append(f"## {title}\n\n```json\n{json.dumps(values, indent=2, ensure_ascii=False)}\n```")
        return "\n\n".join(parts) + "\n"


def check_exportable(*, aspects: bool, multi_label: bool) -> None:
    if aspects:
        raise AugguideError(say("A model of aspects cannot be exported. Use `augguide predict`, or `augguide.load`."))
    if multi_label:
        raise AugguideError(
            say(
                "A model that gives a text several labels cannot be exported. Use `augguide predict`, or "
                "`augguide.load`."
            )
        )


def on_engine(engine: str) -> str:
    return say("Pretrained models: {engine}.", engine=engine) if engine else say("It uses no pretrained model.")


def library_versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}
