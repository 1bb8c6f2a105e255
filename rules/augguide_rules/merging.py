"""Joins pipelines with OR, without naming a combination that was not measured."""

from collections.abc import Collection, Iterator
from itertools import product

from augguide_rules.pipeline import Pipeline


def _blocks(pipelines: Collection[Pipeline]) -> Iterator[list[Pipeline]]:
    """Sets of the form techniques x classifiers x weights that lie within `pipelines`."""
    known = {(pipeline.technique, pipeline.classifier, pipeline.class_weights): pipeline for pipeline in pipelines}
    techniques = sorted({pipeline.technique for pipeline in pipelines})
    classifiers = {pipeline.classifier for pipeline in pipelines}
    for weights in ((False, True), (True,), (False,)):
        serves = {
            technique: frozenset(name for name in classifiers if all((technique, name, w) in known for w in weights))
            for technique in techniques
        }
        shared: set[frozenset[str]] = set()
        for names in serves.values():
            shared |= {names, *(names & others for others in shared)}
        for names in sorted(shared, key=sorted):
            sharing = [technique for technique in techniques if names <= serves[technique]]
            yield [known[key] for key in product(sharing, sorted(names), weights)]


def joined(pipelines: Collection[Pipeline]) -> Iterator[list[Pipeline]]:
    """Each pipeline in one block, the largest blocks first."""
    left = set(pipelines)
    while left:
        yield (block := max(_blocks(left), key=len))
        left -= set(block)
