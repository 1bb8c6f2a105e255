"""Fine-tuning an encoder with a linear head on its mean token state."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import nn

from augguide.classifiers.neural.batches import training_batches
from augguide.classifiers.neural.precision import MasterWeights
from augguide.encoders.devices import device, fast_dtype
from augguide.encoders.windows import Window, pad
from augguide.errors import AugguideError
from augguide.locale import say
from augguide.progress import report

_WARM_UP_SHARE = 0.1
# The head starts from nothing, and has few steps to catch up with the pretrained layers.
_HEAD_RATE = 1e-3


class Tuned(nn.Module):
    def __init__(self, encoder: Any, head: nn.Linear, pad_id: int) -> None:
        super().__init__()
        self.encoder, self.head, self.pad_id = encoder, head, pad_id

    def forward(self, windows: Sequence[Window]) -> torch.Tensor:
        batch = pad(windows, self.pad_id, self.head.weight.device)
        mask = batch["attention_mask"].unsqueeze(-1)
        states = self.encoder(**batch).last_hidden_state.float()
        scores: torch.Tensor = self.head((states * mask).sum(1) / mask.sum(1))
        return scores


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch_size: int
    learning_rate: float
    frozen_layers: int
    seed: int


def fine_tune(
    network: Tuned,
    texts: Sequence[Sequence[Window]],
    targets: np.ndarray,
    weights: np.ndarray,
    plan: Schedule,
) -> None:
    """Train in place, with a rate that warms up and then falls to nothing."""
    network.to(device()).train()
    freeze(network.encoder, plan.frozen_layers)
    masters = MasterWeights(network.encoder, fast_dtype())
    tuned, head = masters.parameters, list(network.head.parameters())
    groups: list[dict[str, Any]] = [
        {"params": tuned},
        {"params": head, "lr": _HEAD_RATE},
    ]
    optimiser = torch.optim.AdamW(groups, lr=plan.learning_rate, fused=True)
    warm_up = max(1, _WARM_UP_SHARE * plan.steps)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, (plan.steps - step) / max(1, plan.steps - warm_up))
    )
    truth, heft = torch.tensor(targets, device=device()), torch.tensor(weights, dtype=torch.float32, device=device())
    batches = training_batches(texts, plan.batch_size, plan.seed)
    for step, (rows, windows) in enumerate(islice(batches, plan.steps)):
        report(say("Fine-tuning"), step, plan.steps)
        losses = nn.functional.cross_entropy(network(windows), truth[rows], reduction="none")
        torch.autograd.backward((losses * heft[rows]).mean())
        nn.utils.clip_grad_norm_(tuned + head, 1.0)
        optimiser.step()
        masters.publish()
        network.head.zero_grad()
        rates.step()
    report(say("Fine-tuning"), plan.steps, plan.steps)


def freeze(encoder: Any, layers: int) -> None:
    # A multilingual vocabulary is most of the parameters, and updating it is most of a CPU's step.
    encoder.get_input_embeddings().requires_grad_(False)
    if not layers:
        return
    depth = encoder.config.num_hidden_layers
    stacks = [part for part in encoder.modules() if isinstance(part, nn.ModuleList) and len(part) == depth]
    if not stacks or layers >= depth:
        most = depth - 1 if stacks else 0
        raise AugguideError(
            say(
                "Cannot freeze {layers} layers of this model. Set frozen_layers to {most} or less.",
                layers=layers,
                most=most,
            )
        )
    first_tuned = next(stacks[0][layers].parameters())
    for parameter in encoder.parameters():
        if parameter is first_tuned:
            break
        parameter.requires_grad_(False)
