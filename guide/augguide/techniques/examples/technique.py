"""Written examples of each class: from the shipped collection, or the user's own."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cache, partial

import numpy as np
from pydantic import Field, field_validator

from augguide.corpus import Example, labels_in
from augguide.encoders import DEFAULT_ENCODER, get_encoder
from augguide.errors import NotApplicableError, chosen
from augguide.locale import say
from augguide.splits import stratified_order
from augguide.techniques.base import Copies, Technique
from augguide.techniques.descriptions import by_class, spelt_out
from augguide.techniques.examples.evidence import Evidence
from augguide.techniques.examples.matching import NO_MATCH, is_covered, match
from augguide.techniques.examples.shipped import known_classes, sentences
from augguide.techniques.examples.weighting import share_to_keep
from augguide.techniques.label_names import TEMPLATES
from augguide.techniques.quota import Quota
from augguide.text.words import LANGUAGE_NAMES

_MOST_ROWS_READ = 1_000
_SENTENCES_A_CENTROID = 20
# More slow every fold down, and add little.
_MOST_SENTENCES, _LEAST_A_CLASS = 900, 30
# Weighing as much as the other classes' examples, a few sentences made from a name cost their class its texts.
_WEIGHT_OF_NAME = 0.2
_USUAL_WEIGHT = 0.5

Weighted = dict[str, float]
"""Texts, each with its weight."""


class Examples(Technique):
    """`copies` is the most sentences a class from the collection."""

    name = "examples"
    version = 2
    is_quick = True
    multi_label = True
    writes_by_class = True
    shares_encoder = True

    copies: Copies = None
    weight: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """What an example counts for on average, beside a real row's 1. By default a half, or less if the rows say so."""
    descriptions: dict[str, str] = {}
    matches: dict[str, str] = {}
    """By label, the collection's class to use whatever its name and its rows say, or `none`."""
    encoder: str = DEFAULT_ENCODER
    written: Sequence[tuple[str, str]] = Field(default=(), exclude=True, repr=False)
    """The user's own texts, each with its label. Their classes take nothing from the collection."""

    @field_validator("matches")
    @classmethod
    def _known(cls, matches: dict[str, str]) -> dict[str, str]:
        return {
            label: chosen("class of examples", name, [*known_classes(), NO_MATCH]) for label, name in matches.items()
        }

    @property
    def encoders(self) -> list[str]:
        return [] if self.written else [self.encoder]

    def check(self, language: str, classes: Collection[str]) -> None:
        if not self.written:
            super().check(language, classes)
        if len(classes) < 2:
            raise NotApplicableError(say("examples needs rows of two classes or more."))

    def is_as_measured(self, language: str, classes: Collection[str]) -> bool:
        """For classes that the collection lacks, it does no more than `label-names`."""
        described, wordings = self._wordings(language, list(classes))
        return bool(self.written) or is_covered(wordings, described, by_class(self.matches, classes))

    def _wordings(self, language: str, labels: list[str]) -> tuple[dict[str, str], dict[str, str | None]]:
        described = by_class(self.descriptions, labels)
        return described, {label: described.get(label) or spelt_out(label, language) for label in labels}

    def generate(self, quota: Quota) -> None:
        wanted, classes = {quota.labels[source] for source in quota.remaining}, sorted(set(quota.labels))
        quota.remaining.clear()
        texts: dict[str, Weighted] = defaultdict(dict)
        by_name_only: list[str] = []
        for text, label in self.written:
            texts[label][text] = 1
        if quota.language in LANGUAGE_NAMES and (rest := [label for label in classes if label not in texts]):
            found, by_name_only = self._from_collection(quota, rest)
            texts |= found
        real = Counter(quota.labels)
        if quota.multi_label:  # a written example may have several labels, or none
            sets = {label for label in texts if label not in real and wanted.issuperset(labels_in(label))}
            real |= Counter(
                {label: min((real[part] for part in labels_in(label)), default=min(real.values())) for label in sets}
            )
            wanted |= sets
        for label in sorted(wanted):
            for text, weight in texts.get(label, {}).items():
                if refusal := quota.add(Example(text, label, (), weight=weight)):
                    quota.unmade[refusal] += 1
        # The examples of a class weigh in proportion to its real rows, so that they shift no class's share.
        added = defaultdict[str, float](float)
        for row in quota.rows:
            added[row.label] += row.weight
        scale = (self.weight or _USUAL_WEIGHT) * len(quota.rows) / max(1, sum(real[label] for label in added))
        factors = {label: scale * real[label] / weight for label, weight in added.items()}
        if added.keys() - set(by_name_only):
            factors |= {label: _WEIGHT_OF_NAME * factors[label] for label in by_name_only if label in added}
        quota.rows = [row._replace(weight=row.weight * factors[row.label]) for row in quota.rows]
        if quota.rows and not (self.weight or self.written or quota.multi_label):
            self._lighten(quota)

    def _read(self, quota: Quota) -> tuple[list[str], np.ndarray]:
        """The labels and the vectors of the real rows that have a say."""
        rows = stratified_order(range(len(quota.texts)), quota.labels, self.seed)[:_MOST_ROWS_READ]
        quota.engine = get_encoder(self.encoder).engine
        return [quota.labels[row] for row in rows], self._vectors([quota.texts[row] for row in rows], public=False)

    def _lighten(self, quota: Quota) -> None:
        labels, vectors = self._read(quota)
        added = self._vectors([row.text for row in quota.rows], public=False)
        # Where only some of the rows are read, the examples shrink with them.
        weights = [row.weight * len(labels) / len(quota.texts) for row in quota.rows]
        share = share_to_keep(np.r_[vectors, added], [*labels, *(row.label for row in quota.rows)], weights)
        quota.rows = [row._replace(weight=share * row.weight) for row in quota.rows]

    def _vectors(self, texts: Sequence[str], *, public: bool = True) -> np.ndarray:
        from augguide.classifiers.feature_store import stored_rows  # `recommend` does without its libraries

        encoder = get_encoder(self.encoder)
        return stored_rows(encoder.spec, texts, partial(encoder.encode, public=public))

    def _centroids(self, language: str, known: Sequence[str]) -> np.ndarray:
        samples = [sentences(name, language)[:_SENTENCES_A_CENTROID] for name in known]
        vectors = self._vectors([text for sample in samples for text in sample])
        return np.array([part.mean(axis=0) for part in np.split(vectors, np.cumsum(list(map(len, samples)))[:-1])])

    def _from_collection(self, quota: Quota, labels: list[str]) -> tuple[dict[str, Weighted], list[str]]:
        """The texts for each of `labels`, and the labels with no match, whose sentences are made from their names."""
        language = quota.language
        described, wordings = self._wordings(language, labels)

        @cache
        def evidence() -> Evidence:
            own, vectors = self._read(quota)
            return Evidence(vectors, own, partial(self._centroids, language))

        forced = by_class(self.matches, labels)
        found = match(wordings, described, forced, evidence, are_alternatives=not quota.multi_label)
        texts = {
            label: {template.format(wording): 1.0 for template in TEMPLATES[language]}
            for label, wording in wordings.items()
            if wording and label not in found.classes and label not in found.contradicted
        }
        by_name_only = list(texts)
        quota.remarks.append(found.remark(by_name_only, labels))
        most = self.copies or max(_LEAST_A_CLASS, _MOST_SENTENCES // len(labels))
        for known in sorted(set(found.classes.values())):
            sharing = [label for label in labels if found.classes.get(label) == known]
            candidates = sentences(known, language)
            order, weights = evidence().suitability(self._vectors(candidates), sharing)
            for turn, label in enumerate(sharing):
                texts[label] = {candidates[at]: float(weights[at]) for at in order[turn :: len(sharing)][:most]}
        return texts, by_name_only
