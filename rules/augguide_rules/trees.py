"""The ranking's first choice for every kind of corpus, drawn as the smallest decision tree that gives it exactly."""

from itertools import product

import numpy as np

from augguide_rules.guide import FREE, POOL, POOL_ANSWERS, Guide, Tree
from augguide_rules.pipeline import Pipeline
from augguide_rules.ranking import advisable, order
from augguide_rules.traits import TASKS, TITLES, VALUES, Task, Traits, cuts, values_of

Allowed = dict[str, tuple[str, ...]]
"""For each question, the answers that reach a node."""

_IMPOSSIBLE = -1


def _leaf_count(tree: Tree) -> int:
    return sum(map(_leaf_count, tree.branches.values())) or 1


def _asking(question: str, branches: dict[str, Tree]) -> Tree:
    """A branch that would ask the same again gives its own answers instead."""
    parts = (tree.branches if tree.question == question else {answer: tree} for answer, tree in branches.items())
    return Tree(question=question, branches={answer: tree for part in parts for answer, tree in part.items()})


def _smallest(choices: np.ndarray, allowed: Allowed, pipelines: list[Pipeline], known: dict[object, Tree]) -> Tree:
    """`choices` has an axis for each question, and holds positions in `pipelines`."""
    if len(found := set(choices.ravel().tolist()) - {_IMPOSSIBLE}) <= 1:
        return Tree(use=pipelines[max(found, default=0)])
    for axis, question in reversed(list(enumerate(allowed))):
        merged = choices.max(axis=axis, keepdims=True)
        if ((choices == merged) | (choices == _IMPOSSIBLE)).all():
            choices, allowed = merged.squeeze(axis), {name: one for name, one in allowed.items() if name != question}
    if (key := (choices.tobytes(), *allowed.items())) not in known:
        options = [
            _asking(
                question,
                {
                    " OR ".join(side): _smallest(part, allowed | {question: side}, pipelines, known)
                    for side, part in zip(sides, np.split(choices, [len(sides[0])], axis), strict=True)
                },
            )
            for axis, (question, answers) in enumerate(allowed.items())
            for sides in cuts(answers)
        ]
        known[key] = min(options, key=_leaf_count)
    return known[key]


def _is_possible(traits: Traits) -> bool:
    """Three classes cannot each have twenty rows among fewer than sixty."""
    is_few_rows = traits.size == "XS" or (traits.size == "S" and traits.classes == "many")
    return not (traits.task == "EA" and traits.support == "enough" and is_few_rows)


def kinds_of_corpus(task: Task) -> list[Traits | None]:
    """Every combination of traits, and None for one that no corpus has."""
    combinations = (dict(zip(VALUES, values, strict=True)) for values in product(*values_of(task).values()))
    kinds = (Traits.model_validate({"task": task, **values}) for values in combinations)
    return [traits if _is_possible(traits) else None for traits in kinds]


def _trees_of(guide: Guide, task: Task) -> dict[str, Tree]:
    names = [FREE, *sorted({evidence.pipeline.classifier for evidence in guide.evidence})]
    kinds = kinds_of_corpus(task)
    numbers: dict[Pipeline, int] = {}
    choices = np.full((len(names), len(POOL_ANSWERS), len(kinds)), _IMPOSSIBLE)
    for at, traits in enumerate(kinds):
        backed = [entry for entry in advisable(guide, traits) if entry.is_backed] if traits else []
        for (row, name), has_pool in product(enumerate(names), POOL_ANSWERS) if backed else ():
            serving = [entry for entry in backed if entry.serves(None if name == FREE else name, has_pool)]
            choices[row, int(has_pool), at] = numbers.setdefault(order(guide, serving)[0].pipeline, len(numbers))
    allowed = {TITLES[trait]: values for trait, values in values_of(task).items()}
    shape = [len(values) for values in allowed.values()]

    def tree(by_pool: np.ndarray) -> Tree:
        without, with_pool = (_smallest(part.reshape(shape), allowed, list(numbers), {}) for part in by_pool)
        branches = dict(zip(POOL_ANSWERS.values(), (without, with_pool), strict=True))
        return without if with_pool == without else Tree(question=POOL, branches=branches)

    return dict(zip(names, map(tree, choices), strict=True))


def grow_trees(guide: Guide) -> dict[str, dict[Task, Tree]]:
    """Each asks first for unlabelled text, where that matters."""
    by_task = {task: _trees_of(guide, task) for task in TASKS}
    return {name: {task: by_task[task][name] for task in TASKS} for name in by_task[TASKS[0]]}
