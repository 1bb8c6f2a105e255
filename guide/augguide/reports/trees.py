"""Trees in plain words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from augguide.locale import capitalised, named, say
from augguide.locale.names import key_to
from augguide.reports.traits import condition, key_to_traits
from augguide_rules.guide import POOL, POOL_ANSWERS, Tree
from augguide_rules.pipeline import Pipeline
from augguide_rules.traits import TITLES

_TRAITS = {title: trait for trait, title in TITLES.items()}


class Branch(NamedTuple):
    answer: str
    outcome: str
    """What to use, if it is a leaf."""
    adds_text: bool
    is_taken: bool
    branches: list["Branch"]


def _answer(question: str | None, answer: str) -> str:
    if question == POOL:
        return say("You have unlabelled texts") if answer == POOL_ANSWERS[True] else say("You have no unlabelled texts")
    return capitalised(condition(_TRAITS[str(question)], answer.split(" OR ")))


def _branch(answer: str, tree: Tree, path: Sequence[str] | None) -> Branch:
    """`path` is None off the corpus's way."""
    steps = {answer: f"{tree.question} IS {answer}" for answer in tree.branches}
    onward = [
        _branch(_answer(tree.question, step), rest, path[1:] if path and path[0] == steps[step] else None)
        for step, rest in tree.branches.items()
    ]
    outcome, adds_text = (named(tree.use), not tree.use.is_control) if tree.use else ("", False)
    return Branch(answer, outcome, adds_text, path is not None, onward)


def branches_of(tree: Tree, path: Sequence[str] | None = None) -> list[Branch]:
    """`path` is as `Tree.follow` gives it. A tree that asks nothing is one line."""
    root = _branch(say("Any data"), tree, path)
    return root.branches or [root]


def leaves_of(*trees: Tree) -> list[Pipeline]:
    return [use for tree in trees for use in ([tree.use] if tree.use else leaves_of(*tree.branches.values()))]


def key_to_trees(*trees: Tree) -> list[str]:
    how = say("Follow the lines that are true of your data. The last one says what to use.")
    return [how, *key_to_traits(_asked(trees)), *key_to(leaves_of(*trees))]


def _asked(trees: Iterable[Tree]) -> set[str]:
    return {trait for tree in trees for trait in (_TRAITS.get(str(tree.question), ""), *_asked(tree.branches.values()))}
