"""The estimator: a regression tree over traits, whose leaves predict a difference in score by its mean over families.

Differences of one kind, such as a technique's with each classifier, share a tree, so that all of them decide its
splits. A split is kept only if it predicts left-out families better by more than a standard error.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from augguide_rules.effects import Cell
from augguide_rules.pipeline import LEAST_FAMILIES
from augguide_rules.traits import TASKS, VALUES, Conditions, cuts

_MOST_SPLITS = 2


@dataclass(frozen=True)
class Node:
    conditions: Conditions
    children: tuple["Node", ...] = ()

    def paths(self) -> Iterator[tuple["Node", ...]]:
        """From each leaf up to this node."""
        if not self.children:
            yield (self,)
        for child in self.children:
            yield from ((*path, self) for path in child.paths())


class _Sample:
    """A row for each cell, and a column for each difference."""

    def __init__(self, columns: Sequence[Mapping[Cell, float]]) -> None:
        cells = sorted(set().union(*columns), key=lambda cell: (cell.corpus, cell.size))
        self.values = np.array([[column.get(cell, 0) for column in columns] for cell in cells])
        self.known = np.array([[cell in column for column in columns] for cell in cells])
        _, self.family = np.unique([cell.family for cell in cells], return_inverse=True)
        self.members = np.eye(self.family.max() + 1)[self.family].T
        self.weights = self.known / np.maximum(1, self.members @ self.known)[self.family]
        self.traits = {name: np.array([getattr(cell.traits, name) for cell in cells]) for name in ("task", *VALUES)}

    def where(self, conditions: Conditions) -> np.ndarray:
        rows = np.ones(len(self.family), bool)
        for trait, values in conditions.items():
            rows &= np.isin(self.traits[trait], values)
        return rows

    def left_out(self, rows: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
        """Each cell's prediction from the other families among `rows`, and `otherwise` where there are none."""
        known = self.known & rows[:, None]
        counts = self.members @ known
        means = self.members @ (self.values * known) / np.maximum(1, counts)
        others = (counts > 0).sum(axis=0) - (counts > 0)
        predicted = (means.sum(axis=0) - means) / np.maximum(1, others)
        return np.where(others[self.family] > 0, predicted[self.family], otherwise)

    def improvement(self, whole: np.ndarray, first: np.ndarray) -> float:
        """The squared error that splitting `whole` saves, or 0 if that is within its standard error."""
        second = whole & ~first
        if min(len(set(self.family[side])) for side in (first, second)) < LEAST_FAMILIES:
            return 0
        before = self.left_out(whole, self.values)
        after = np.where(first[:, None], self.left_out(first, before), self.left_out(second, before))
        saved = ((before - self.values) ** 2 - (after - self.values) ** 2) * self.weights * whole[:, None]
        by_family = (self.members @ saved.sum(axis=1))[np.unique(self.family[whole])]
        is_clear = by_family.mean() > by_family.std(ddof=1) / len(by_family) ** 0.5 + 1e-9
        return float(by_family.sum()) if is_clear else 0

    def grow(self, conditions: Conditions, splits_left: int) -> Node:
        whole, allowed = self.where(conditions), {"task": TASKS, **VALUES} | conditions
        options = [
            (round(self.improvement(whole, whole & self.where({trait: sides[0]})), 6), trait, sides)
            for trait, values in (allowed.items() if splits_left else ())
            for sides in cuts(tuple(values))
        ]
        best = max(options, key=lambda option: option[0], default=None)
        if not (best and best[0]):
            return Node(conditions)
        _, trait, sides = best
        return Node(conditions, tuple(self.grow(conditions | {trait: side}, splits_left - 1) for side in sides))


def grow(columns: Sequence[Mapping[Cell, float]], within: Conditions) -> Node:
    return _Sample(columns).grow(within, _MOST_SPLITS)


def _with_sizes(node: Node) -> Node:
    sizes = (Node(node.conditions | {"size": (size,)}) for size in VALUES["size"])
    return Node(node.conditions, tuple(map(_with_sizes, node.children)) or tuple(sizes))


def grow_by_size(columns: Sequence[Mapping[Cell, float]], within: Conditions) -> Node:
    """The last split is always by size, since what new text adds to a few rows says little of what it adds to many."""
    apart = [
        {cell: value for cell, value in column.items() if cell.traits.size == size}
        for column in columns
        for size in VALUES["size"]
    ]
    return _with_sizes(_Sample(apart).grow(within, _MOST_SPLITS - 1))
