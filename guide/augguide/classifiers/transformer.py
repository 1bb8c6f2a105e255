"""Fine-tuning a pretrained encoder."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from augguide.classifiers.base import Classifier, Count, ModelName, Positive
from augguide.classifiers.calibration import fit_temperature
from augguide.classifiers.rows import Rows, inner_folds
from augguide.classifiers.tuned import FineTuned
from augguide.encoders import DEFAULT_ENCODER

PRESETS = {
    "minilm": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "mpnet": DEFAULT_ENCODER,
    "beto": "dccuchile/bert-base-spanish-wwm-cased",
    "bertimbau": "neuralmind/bert-base-portuguese-cased",
    "mbert": "google-bert/bert-base-multilingual-cased",
    "xlm-r": "FacebookAI/xlm-roberta-base",
}
_MOST_HELD_OUT = 500
# Narrower models bear larger steps: 3e-5 at BERT's width, 6e-5 at MiniLM's.
_RATE_TIMES_WIDTH = 3e-5 * 768


class Transformer(Classifier):
    """Any encoder of BERT's kind, fine-tuned. To calibrate itself, it keeps a tenth of the rows out of training."""

    name = "transformer"
    version = 2
    model_type = FineTuned
    usual_temperature = 1.5

    model: ModelName = "minilm"
    """One of `PRESETS`, a hub name or a folder."""
    epochs: Positive = 4
    """Passes over the real rows. Added rows share these steps, unless one pass over them takes more."""
    min_steps: Count = 100
    batch_size: Count = 16
    learning_rate: Positive | None = None
    frozen_layers: Annotated[int, Field(ge=0)] = 0
    window: Annotated[int, Field(ge=8)] = 128
    """The most tokens seen at once."""

    @property
    def is_quick(self) -> bool:
        return False

    def learn(self, rows: Rows) -> tuple[FineTuned, float]:
        if not self.calibrate:
            return self.train(rows), self.usual_temperature
        training, held = self.hold_out(rows)
        model = self.train(rows.take(training))
        if not len(held):
            return model, self.usual_temperature
        check = rows.take(held)
        return model, fit_temperature(model.scores(check.texts), check.targets, self.usual_temperature)

    def hold_out(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """Training and held-out positions. A second fit on all rows would double the time."""
        parts = max(10, len(rows.real) // _MOST_HELD_OUT)
        return next(inner_folds(rows, parts, self.seed), (np.arange(len(rows.texts)), np.arange(0)))

    def steps(self, rows: int, real_rows: int) -> int:
        return max(self.min_steps, math.ceil(max(self.epochs * real_rows, rows) / self.batch_size))

    def train(self, rows: Rows) -> FineTuned:
        from torch import nn
        from transformers import AutoModel

        from augguide.classifiers.neural.finetuning import Schedule, Tuned, fine_tune
        from augguide.encoders.devices import describe_engine, fast_dtype, seeded
        from augguide.encoders.hub import load_pretrained
        from augguide.encoders.windows import split_windows, windowed_tokenizer

        name = PRESETS.get(self.model.lower(), self.model)
        loaded, encoder = load_pretrained(name, AutoModel, seed=self.seed)
        tokenizer = windowed_tokenizer(loaded, encoder.config, self.window)
        width = encoder.config.hidden_size
        plan = Schedule(
            steps=self.steps(len(rows.texts), len(rows.real)),
            batch_size=self.batch_size,
            learning_rate=self.learning_rate or _RATE_TIMES_WIDTH / width,
            frozen_layers=self.frozen_layers,
            seed=self.seed,
        )
        texts = split_windows(tokenizer, rows.texts)
        with seeded(self.seed):
            network = Tuned(encoder, nn.Linear(width, rows.class_count), loaded.pad_token_id or 0)
            fine_tune(network, texts, rows.targets, rows.weights(self.class_weights), plan)
        return FineTuned.of(network, tokenizer, describe_engine(name, fast_dtype()))
