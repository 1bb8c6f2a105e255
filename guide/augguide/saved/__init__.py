"""Trained models as folders of JSON and arrays, and predicting with them."""

from augguide.saved.card import Card
from augguide.saved.folder import load, save_model
from augguide.saved.model import Model

__all__ = ["Card", "Model", "load", "save_model"]
