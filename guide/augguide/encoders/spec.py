"""What identifies an encoder's vectors, and the encoders that augguide chooses by itself."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

ENCODING_VERSION = 1
"""Raised when a built-in encoder gives other vectors, so that the benchmark reruns the rows that rest on them."""
DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
ENGLISH_ENCODER = "sentence-transformers/all-mpnet-base-v2"

RuntimeName = Literal["onnxruntime-int8", "sentence-transformers", "transformers"]
"""`transformers` pools the upper half of the layers. `sentence-transformers` follows the model's configuration."""


class EncoderSpec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    """A hub name, or the absolute path of a folder."""
    revision: str | None
    """The hub's commit, or a checksum of the folder's files. Models of format 1 recorded none."""
    runtime: RuntimeName


class BuiltIn(NamedTuple):
    revision: str
    window: int
    """The most tokens seen at once, as its makers set it."""
    pooled_layers: int
    """How many of the last layers a text's vector is the mean of."""
    megabytes: int
    """Of the 8-bit copy."""


BUILT_IN = {
    # The last layer says whether two texts mean the same. The upper six keep tone and form too, and classify better.
    DEFAULT_ENCODER: BuiltIn("4328cf26390c98c5e3c738b4460a05b95f4911f5", 128, 6, 288),
    ENGLISH_ENCODER: BuiltIn("e8c3b32edf5434bc2275fc9bab85f82640a19130", 384, 1, 118),
}
