"""SentiGAN's two networks. A sequence is a row of token ids, padded with END."""

import torch
from torch import Tensor, nn

from augguide.techniques.sentigan.vocabulary import END, MOST_TOKENS, UNKNOWN

_WIDTH = 64


def lengths(sequences: Tensor) -> Tensor:
    """With the closing END, which a generator has to learn too."""
    return ((sequences != END).sum(1) + 1).clamp(max=sequences.shape[1])


def real_steps(sequences: Tensor) -> Tensor:
    return torch.arange(sequences.shape[1]) < lengths(sequences)[:, None]


class Generator(nn.Module):
    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, _WIDTH)
        self.lstm = nn.LSTM(_WIDTH, _WIDTH, batch_first=True)
        self.output = nn.Linear(_WIDTH, vocabulary)

    def log_probabilities(self, sequences: Tensor) -> Tensor:
        """Of each token given those before it, in the order of `real_steps`."""
        sequences = sequences[:, : int(lengths(sequences).max())]
        states, _ = self.lstm(self.embedding(nn.functional.pad(sequences[:, :-1], (1, 0), value=END)))
        steps = real_steps(sequences)
        return -nn.functional.cross_entropy(self.output(states[steps]), sequences[steps], reduction="none")

    @torch.no_grad()
    def complete(self, sequences: Tensor, kept: Tensor) -> Tensor:
        """Each sequence's first `kept` tokens, then sampled ones."""
        written = torch.full_like(sequences, END)
        rows = torch.arange(len(sequences))
        tokens = torch.full((len(sequences),), END)
        state = (torch.zeros(1, len(rows), _WIDTH), torch.zeros(1, len(rows), _WIDTH))
        for step in range(MOST_TOKENS):
            hidden, state = self.lstm(self.embedding(tokens)[:, None], state)
            tokens, free = sequences[rows, step], kept[rows] <= step
            tokens[free] = self._sample(hidden[free, 0], may_end=step > 0)
            written[rows, step] = tokens
            going = tokens != END
            if not going.any():
                break
            rows, tokens, state = rows[going], tokens[going], (state[0][:, going], state[1][:, going])
        return written

    def _sample(self, hidden: Tensor, *, may_end: bool) -> Tensor:
        logits = self.output(hidden)
        logits[:, [UNKNOWN] if may_end else [UNKNOWN, END]] = -torch.inf
        # Several times quicker than `multinomial`.
        cumulative = logits.softmax(1).cumsum(1)
        drawn = torch.searchsorted(cumulative, torch.rand(len(hidden), 1) * cumulative[:, -1:], right=True)
        return drawn[:, 0].clamp(max=logits.shape[1] - 1)

    def write(self, count: int) -> Tensor:
        return self.complete(torch.full((count, MOST_TOKENS), END), torch.zeros(count))


class Discriminator(nn.Module):
    """One output for each class, and a last one for generated text."""

    def __init__(self, vocabulary: int, classes: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, _WIDTH // 2, padding_idx=END)
        self.embedding.weight.data *= 0.1
        self.filters = nn.ModuleList(nn.Conv1d(_WIDTH // 2, _WIDTH // 2, span, padding=span // 2) for span in (1, 2, 3))
        self.output = nn.Sequential(nn.Dropout(0.25), nn.Linear(3 * _WIDTH // 2, classes + 1))

    def forward(self, sequences: Tensor) -> Tensor:
        embedded = self.embedding(sequences).transpose(1, 2)
        logits: Tensor = self.output(torch.cat([layer(embedded).relu().amax(2) for layer in self.filters], 1))
        return logits
