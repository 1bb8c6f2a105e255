"""Fits the trees to the contrasts. The ranking adds up their leaves, and the rules are summaries of them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from augguide_rules.contrasts import Contrast
from augguide_rules.figures import ByFamily
from augguide_rules.pipeline import FROM_COLLECTION
from augguide_rules.regression_tree import Node, grow, grow_by_size
from augguide_rules.traits import TASKS, VALUES, Conditions, Task, values_of

COVERED: Conditions = {"coverage": VALUES["coverage"][1:]}
# An encoder or a head is measured where it may help, and says nothing of other corpora.
_BOUNDS_OF_SETTINGS = ("language", "classes")


class Part(NamedTuple):
    """The corpora that meet some conditions."""

    conditions: Conditions
    found: ByFamily
    pooled: bool = False
    """Whether the other task's corpora count too, as this task has too few families."""


@dataclass(frozen=True)
class Estimate:
    contrast: Contrast
    tree: Node
    least: int
    """The families that a figure needs."""

    def part(self, node: Node, task: Task | None) -> Part | None:
        """A technique has its own figures for each task, as in the guide paper."""
        conditions = node.conditions | ({"task": (task,)} if task else {})
        own, both = self.contrast.within(conditions), self.contrast.within(_of_both_tasks(conditions))
        is_pooled = len(own) < self.least
        found = both if is_pooled else own
        return Part(conditions, found, is_pooled) if len(found) >= self.least else None

    @property
    def tasks(self) -> tuple[Task | None, ...]:
        return (None,) if self.contrast.against else TASKS

    def leaves(self) -> Iterator[Part]:
        """Where a leaf has too few families, a technique has no figure, and any other choice has its parent's."""
        for task in self.tasks:
            for leaf, *above in self.tree.paths():
                parts = (self.part(node, task) for node in (leaf, *([] if task else above)))
                if _allows(leaf, task) and (part := next(filter(None, parts), None)):
                    yield self.claimed(part if task else part._replace(conditions=leaf.conditions))

    def claimed(self, part: Part) -> Part:
        """What new text or an encoder adds depends on a corpus's size, so it is claimed only for those measured."""
        if self.contrast.against and not self.contrast.pipeline.classifier_settings:
            return part
        counted = _of_both_tasks(part.conditions) if part.pooled else part.conditions
        sizes = part.conditions.get("size", VALUES["size"])
        met = [at for at, size in enumerate(sizes) if self.contrast.within(counted | {"size": (size,)})]
        sizes = sizes[met[0] : met[-1] + 1] if met else ()
        return part if sizes == VALUES["size"] else part._replace(conditions=part.conditions | {"size": sizes})

    def summary(self, verdict: Callable[[ByFamily], Hashable], task: Task | None, unknown: Hashable) -> Iterator[Part]:
        """The widest nodes whose leaves all have the node's own verdict. A leaf with no figure counts as `unknown`."""

        def verdict_of(node: Node) -> Hashable:
            return verdict(part.found) if (part := self.part(node, task)) else unknown

        def widest(node: Node) -> Iterator[Part]:
            leaves = {verdict_of(leaf) for leaf, *_ in node.paths() if _allows(leaf, task)}
            if (whole := self.part(node, task)) and leaves - {None} <= {verdict(whole.found)}:
                yield whole
            else:
                children = _with_like_sizes_joined(node, verdict_of)
                yield from (part for child in children if _allows(child, task) for part in widest(child))

        return widest(self.tree)


def _with_like_sizes_joined(node: Node, verdict_of: Callable[[Node], Hashable]) -> Iterator[Node]:
    """Its children. Only a split by size has more than two, and so neighbours that can be joined."""
    for _, found in groupby(node.children, verdict_of):
        if 1 < len(alike := tuple(found)) < len(node.children):
            yield Node(node.conditions | {"size": tuple(one.conditions["size"][0] for one in alike)}, alike)
        else:
            yield from alike


def _of_both_tasks(conditions: Conditions) -> Conditions:
    return {trait: values for trait, values in conditions.items() if trait != "task"}


def _allows(node: Node, task: Task | None) -> bool:
    """A corpus of two classes has neither many classes nor few rows for each."""
    possible = {"task": TASKS, **VALUES} if task is None else {"task": (task,), **values_of(task)}
    return all(not set(values).isdisjoint(possible[trait]) for trait, values in node.conditions.items())


def _bounds(contrast: Contrast) -> Conditions:
    if contrast.pipeline.technique in FROM_COLLECTION:
        return COVERED
    traits = _BOUNDS_OF_SETTINGS if contrast.pipeline.classifier_settings else ()
    met = {trait: {getattr(cell.traits, trait) for cell in contrast.cells} for trait in traits}
    return {trait: tuple(values) for trait, values in met.items() if len(values) == 1}


def fit(contrasts: Iterable[tuple[str, Contrast]], least: int, *, by_gain: bool = False) -> list[Estimate]:
    """Contrasts with the same name share a tree. One with under `least` families is left out."""
    kinds = defaultdict(list)
    for name, contrast in contrasts:
        if len(contrast.within(_bounds(contrast))) >= least:
            kinds[name].append(contrast)
    found = []
    for alike in kinds.values():
        columns = [{cell: gain if by_gain else net for cell, (gain, net) in one.cells.items()} for one in alike]
        bounds = _bounds(alike[0])
        if alike[0].against:
            tree = grow(columns, bounds)
        else:  # as in the guide paper, each task has its own rules
            tree = Node(bounds, tuple(grow_by_size(columns, bounds | {"task": (task,)}) for task in TASKS))
        found += [Estimate(contrast, tree, least) for contrast in alike]
    return found
