"""Writing the exported folder."""

import json
import os
import shutil
from importlib import resources
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from augguide.classifiers.base import Classifier
from augguide.classifiers.calibration import ConfidenceScale
from augguide.classifiers.features import Style, Terms
from augguide.classifiers.linear import Linear
from augguide.classifiers.vectors import Vectors
from augguide.encoders import get_encoder
from augguide.encoders.spec import BUILT_IN
from augguide.errors import AugguideError
from augguide.locale import say
from augguide.models.card import Card, check_exportable, on_engine
from augguide.models.export.refit import linear_part, parts_left_out, refit
from augguide.models.export.result import Exported
from augguide.storage import atomic_folder

_LIBRARIES = ("numpy", "onnxruntime", "tokenizers")
_FILES = {"model.onnx", "model.json", "predict.py", "requirements.txt", "README.md"}


def export_model(
    card: Card, classifier: Classifier, folder: Path, output: str | os.PathLike[str], *, overwrite: bool
) -> Exported:
    """`folder` is the saved model's."""
    check_exportable(aspects=bool(card.profile.get("aspects")), multi_label=classifier.thresholds_ is not None)
    exported = Exported(output=Path(output).expanduser(), megabytes=0)
    try:
        _check_output(exported.output, overwrite)
        if parts_left_out(classifier):
            classifier, exported.refit = refit(card, classifier, folder.parent)
        with atomic_folder(exported.output, replace=overwrite) as draft:
            _write(draft, card, classifier, exported.sentences())
            exported.megabytes = round(sum(file.stat().st_size for file in draft.rglob("*.*")) / 1e6, 1)
    except OSError as error:
        raise AugguideError(
            say(
                "Cannot write the export to {output}: {strerror}. Give -o another folder.",
                output=exported.output,
                strerror=error.strerror or error,
            )
        ) from error
    return exported


def _check_output(output: Path, overwrite: bool) -> None:
    if not output.exists() or (output.is_dir() and not any(output.iterdir())):
        return
    held = {file.name for file in output.glob("*") if not file.name.startswith(("encoder-", "__pycache__"))}
    if held != _FILES:
        raise AugguideError(say("{output} holds something other than an export. Give -o a new folder.", output=output))
    if not overwrite:
        raise AugguideError(
            say(
                "{output} holds an earlier export. Give -o another folder, or --overwrite to replace it.", output=output
            )
        )


def _readme(classes: list[Any], sentences: list[str], engine: str) -> str:
    parts = [
        "# " + say("A text classifier, exported by augguide"),
        say("It labels a text as one of: {classes}. It needs no connection.", classes=", ".join(map(str, classes))),
        "```sh\npip install -r requirements.txt\npython predict.py < texts.txt\n```",
        say(
            "`predict.py` reads a text a line, in UTF-8, and prints its label, a tab and the confidence. An empty "
            "line gets neither."
        ),
        " ".join(sentences),
        on_engine(engine),
        say("`model.json` holds words of the training texts, so share this folder as you would share them."),
    ]
    return "\n\n".join(parts) + "\n"


def _write(folder: Path, card: Card, classifier: Classifier, sentences: list[str]) -> None:
    linear = linear_part(classifier)
    assert linear, "Whatever else it was has been refitted."
    blocks: list[dict[str, Any]] = []
    column = 1
    for number, block in enumerate(linear.blocks):
        blocks.append(block.model_dump() | {"first_column": column})
        if isinstance(block, Vectors):
            blocks[-1] |= {"folder": f"encoder-{number}", "window": BUILT_IN[block.spec.name].window}
            shutil.copytree(get_encoder(block.spec).runtime.prepare(), folder / blocks[-1]["folder"])
        column += len(block.names if isinstance(block, Terms | Style) else block.centre)
    classes = [card.label_values.get(name, name) for name in classifier.classes_.tolist()]
    decision, names = classifier.decision_, classifier.classes_.tolist()
    choosing = {
        "positive": None if decision.positive is None else names.index(decision.positive),
        "threshold": decision.threshold,
        "order": list(map(names.index, decision.order)),
    }
    texts = {
        "model.json": json.dumps(
            {"classes": classes, "composes": classifier.composes_, **choosing, "blocks": blocks},
            default=np.ndarray.tolist,
        ),
        "predict.py": resources.files(__package__).joinpath("predict.py").read_text("utf-8"),
        "requirements.txt": "".join(f"{name}>={version(name)}\n" for name in _LIBRARIES),
        "README.md": _readme(classes, sentences, classifier.engine),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    onnx.save_model(_head(linear, classifier.temperature_, classifier.scale_), folder / "model.onnx")


def _head(linear: Linear, temperature: float, scale: ConfidenceScale) -> onnx.ModelProto:
    """From the `columns` and `values` of one text's features that are not zero, to its `probabilities`."""
    weights = (np.vstack([linear.intercepts, linear.coefficients]) / temperature).astype(np.float32)
    nodes = [
        helper.make_node("Gather", ["weights", "columns"], ["rows"]),
        helper.make_node("MatMul", ["values", "rows"], ["scores"]),
        helper.make_node("ReduceMax", ["scores"], ["best"]),
        helper.make_node("Sub", ["best", "scores"], ["distances"]),
        helper.make_node("Pow", ["distances", "power"], ["powers"]),
        helper.make_node("Mul", ["powers", "factor"], ["scaled"]),
        helper.make_node("Softmax", ["scaled"], ["probabilities"]),
    ]
    inputs = [
        helper.make_tensor_value_info("columns", TensorProto.INT64, ["features"]),
        helper.make_tensor_value_info("values", TensorProto.FLOAT, ["features"]),
    ]
    outputs = [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, [weights.shape[1]])]
    constants = {"weights": weights, "power": scale.power, "factor": -1 / scale.temperature}
    tensors = [numpy_helper.from_array(np.asarray(value, np.float32), name) for name, value in constants.items()]
    graph = helper.make_graph(nodes, "head", inputs, outputs, tensors)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
