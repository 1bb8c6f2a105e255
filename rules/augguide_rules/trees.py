"""Grows the tree that names the first choice: the smallest one that is always close to the forecast's best."""

from collections.abc import Sequence
from functools import cache
from itertools import product, takewhile

from augguide_rules.guide import CLASSIFIER, FREE, POOL, POOL_ANSWERS, Guide, Tree
from augguide_rules.pipeline import LEAST_GAIN, Pipeline
from augguide_rules.ranking import Ranked, by_merit
from augguide_rules.traits import TITLES, VALUES, Task, Traits, cuts, values_of

Allowed = tuple[tuple[str, ...], ...]
"""For each trait of `VALUES`, the values that reach a node."""

# Forecasts that differ by less are not told apart, so no question is spent on them.
_TOLERANCE = LEAST_GAIN


def _leaf_count(tree: Tree) -> int:
    return sum(map(_leaf_count, tree.branches.values())) or 1


def _asking(question: str, branches: dict[str, Tree]) -> Tree:
    """A branch that would ask the same again gives its own answers instead."""
    parts = (tree.branches if tree.question == question else {answer: tree} for answer, tree in branches.items())
    return Tree(question=question, branches={answer: tree for part in parts for answer, tree in part.items()})


def _near_best(ranking: Sequence[Ranked]) -> dict[Pipeline, Ranked]:
    backed = [entry for entry in ranking if entry.is_backed]
    if len({entry.pipeline.classifier for entry in backed}) > 1:
        # An extrapolation is too weak a reason to change classifiers.
        backed = [entry for entry in backed if entry.is_measured] or backed
    near, controlled = {}, set()
    for entry in takewhile(lambda entry: entry.merit >= backed[0].merit - _TOLERANCE, backed):
        if entry.pipeline.is_control:
            controlled.add(entry.pipeline.classifier)
        # New text never comes in for a smaller tree's sake, where a control is expected to do as well.
        if entry.pipeline.is_control or entry.pipeline.classifier not in controlled:
            near[entry.pipeline] = entry
    return near


def _smallest_tree(choices: dict[tuple[str, ...], dict[Pipeline, Ranked]], task: Task) -> Tree:
    @cache
    def grow(allowed: Allowed) -> Tree:
        reaching = [choices[values] for values in product(*allowed)]
        if common := [pipeline for pipeline in reaching[0] if all(pipeline in near for near in reaching)]:
            use = max(common, key=lambda pipeline: sum(near[pipeline].merit for near in reaching))
            advantages = [round(near[use].advantage, 1) for near in reaching]
            return Tree(use=use, advantage=(min(advantages), max(advantages)))
        options = [
            _asking(
                TITLES[trait], {" OR ".join(side): grow((*allowed[:at], side, *allowed[at + 1 :])) for side in sides}
            )
            for at, trait in enumerate(VALUES)
            for sides in cuts(allowed[at])
        ]
        return min(options, key=_leaf_count)

    return grow(tuple(values_of(task).values()))


def grow_tree(guide: Guide, task: Task) -> Tree:
    """It asks first whether the classifier is fixed, then for unlabelled text where that matters, then traits."""
    rankings = {
        values: by_merit(guide, Traits.model_validate({"task": task, **dict(zip(VALUES, values, strict=True))}))
        for values in product(*values_of(task).values())
    }

    def best(classifier: str | None, has_pool: bool) -> Tree:
        return _smallest_tree(
            {
                values: _near_best([entry for entry in ranking if entry.serves(classifier, has_pool)])
                for values, ranking in rankings.items()
            },
            task,
        )

    def branch(classifier: str | None) -> Tree:
        by_answer = {answer: best(classifier, has_pool) for has_pool, answer in POOL_ANSWERS.items()}
        without, with_pool = by_answer.values()
        return without if with_pool == without else Tree(question=POOL, branches=by_answer)

    classifiers = sorted({evidence.pipeline.classifier for evidence in guide.evidence})
    return Tree(question=CLASSIFIER, branches={FREE: branch(None), **{name: branch(name) for name in classifiers}})
