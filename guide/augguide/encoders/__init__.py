"""Pretrained models: getting them, and turning texts into vectors. A runtime loads only when it has to run."""

from augguide.encoders.cost import EncodingCost, encoding_cost
from augguide.encoders.devices import on_device
from augguide.encoders.encoder import Encoder, get_encoder, uncached_seconds, without_storing
from augguide.encoders.spec import DEFAULT_ENCODER, ENCODING_VERSION, ENGLISH_ENCODER, EncoderSpec

__all__ = [
    "DEFAULT_ENCODER",
    "ENCODING_VERSION",
    "ENGLISH_ENCODER",
    "Encoder",
    "EncoderSpec",
    "EncodingCost",
    "encoding_cost",
    "get_encoder",
    "on_device",
    "uncached_seconds",
    "without_storing",
]
