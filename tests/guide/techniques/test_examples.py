"""The collection of written examples, and the technique that draws on it."""

import gzip
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import augguide
from augguide.corpus import Example
from augguide.techniques import make_technique
from augguide.techniques.examples.names import named_classes
from augguide.techniques.examples.shipped import known_classes, schemes, sentences
from augguide.techniques.examples.weighting import share_to_keep
from augguide.text.duplicates import duplicate_key
from augguide.workflows.options import RunOptions
from augguide.workflows.run import checked_request

LANGUAGES = ("es", "pt", "en")
POLARITIES = {"negativo": "negative", "neutro": "neutral", "positivo": "positive"}


@pytest.fixture(scope="module")
def rows(example):
    """Thirty of each class."""
    return [row for label in POLARITIES for row in [one for one in example.examples if one.label == label][:30]]


def made(rows, rename=None, **settings):
    renamed = [row._replace(label=(rename or {}).get(row.label, row.label)) for row in rows]
    return make_technique("examples", language="es", **settings).augment(renamed)


def classes_used(augmentation):
    """By label, the collection's class that its added rows come from."""
    owners = {text: name for name in known_classes() for text in sentences(name, "es")}
    return {row.label: owners.get(row.text) for row in augmentation.rows}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_class_has_its_own_sentences_and_a_scheme(language):
    texts = [text for name in known_classes() for text in sentences(name, language)]
    assert len(known_classes()) >= 100
    assert min(len(sentences(name, language)) for name in known_classes()) >= 30
    assert len(set(texts)) == len(texts)
    assert not any(text.startswith(tuple("=+-@")) for text in texts)
    assert {name for scheme in schemes() for name in scheme.classes} == set(known_classes())


def test_no_example_is_a_row_of_a_shared_corpus(shared):
    written = {
        duplicate_key(text) for language in LANGUAGES for name in known_classes() for text in sentences(name, language)
    }
    for file in (shared / "corpora").glob("*.csv.gz"):
        with gzip.open(file) as rows:
            assert written.isdisjoint(map(duplicate_key, pd.read_csv(rows, keep_default_na=False)["text"])), file.name


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["POS", "Negativa", "neutral"], ["positive", "negative", "neutral"]),
        (["alegría", "Raiva", "neutral"], ["joy", "anger", "no-emotion"]),
        (["ofensivo", "no_ofensivo"], ["offensive", "not-offensive"]),
        (["noagresivo", "Não-Tóxico", "NonIronic"], ["not-offensive", "not-offensive", "not-ironic"]),
        (["5_star", "1 estrella"], ["stars-5", "stars-1"]),
        (["0", "Cat_12", "sí", "not_happy"], [None] * 4),
    ],
)
def test_names_are_matched_in_any_language_and_negated(labels, expected):
    found = named_classes(dict.fromkeys(labels))
    assert [next(iter(found[label].classes), None) for label in labels] == expected


def test_a_description_counts_for_more_than_the_name():
    found = named_classes({"1": "textos ofensivos", "positivo": "textos que no son ofensivos"})
    assert [named.classes[0] for named in found.values()] == ["offensive", "not-offensive"]


@given(st.lists(st.text(max_size=30), max_size=5))
def test_any_label_points_to_known_classes_or_to_none(labels):
    assert all(set(named.classes) <= set(known_classes()) for named in named_classes(dict.fromkeys(labels)).values())


def test_it_says_what_it_matched_and_shifts_no_classs_share(rows):
    augmentation = made(uneven := rows[20:])
    assert classes_used(augmentation) == POLARITIES
    assert "'negativo' = negative" in augmentation.remarks[0]
    weights = Counter()
    for row in augmentation.rows:
        weights[row.label] += row.weight
    assert np.ptp([weights[label] / count for label, count in Counter(row.label for row in uneven).items()]) < 1e-9


def test_examples_that_mislead_weigh_a_tenth_unless_the_user_sets_their_weight(rows):
    def mean_weight(**settings):
        return np.mean([row.weight for row in made(rows, **settings).rows])

    reversed_ = {"negativo": "positive", "positivo": "negative"}
    assert mean_weight(matches=POLARITIES) == pytest.approx(0.5)
    assert mean_weight(matches=reversed_) == pytest.approx(0.05)
    assert mean_weight(matches=reversed_, weight=0.5) == pytest.approx(0.5)


@given(st.integers(0, 1000), st.integers(2, 4))
def test_examples_keep_their_weight_if_they_are_like_the_rows_and_lose_it_if_they_have_other_labels(seed, count):
    generator = np.random.default_rng(seed)
    classes = np.arange(40 * count) % count
    vectors = (3 * np.eye(16)[classes] + generator.normal(size=(len(classes), 16))).astype(np.float32)
    real, weights = 3 * count, [0.1] * (37 * count)
    shifted = np.r_[classes[:real], (classes[real:] + 1) % count]
    alike, unlike = (share_to_keep(vectors, list(map(str, labels)), weights) for labels in (classes, shifted))
    assert unlike < alike == 1


def test_codes_are_matched_from_the_rows(rows):
    augmentation = made(rows, {"negativo": "2", "neutro": "0", "positivo": "1"})
    assert classes_used(augmentation) == {"2": "negative", "0": "neutral", "1": "positive"}
    assert augmentation.remarks[0].startswith("Judging by your rows")


def test_codes_that_mean_nothing_get_nothing(rows):
    assert made([row._replace(label=str(at % 3)) for at, row in enumerate(rows)]).rows == []


def test_the_rows_overrule_swapped_names(rows):
    augmentation = made(rows, {"negativo": "positivo", "positivo": "negativo"})
    assert classes_used(augmentation) == {"positivo": "negative", "neutro": "neutral", "negativo": "positive"}
    assert "The rows of 'negativo' and 'positivo' do not fit" in augmentation.remarks[0]


def test_the_user_can_correct_a_match_and_an_unknown_class_falls_back_on_its_name(rows):
    augmentation = made(rows, {"neutro": "jardinería"}, matches={"negativo": "Complaint"})
    assert classes_used(augmentation) == {"negativo": "complaint", "jardinería": None, "positivo": "positive"}
    assert Example("Un texto sobre jardinería.", "jardinería", ())[:3] in [row[:3] for row in augmentation.rows]
    named, matched = (
        sum(row.weight for row in augmentation.rows if row.label == at) for at in ("jardinería", "positivo")
    )
    assert named == pytest.approx(matched / 5)
    with pytest.raises(augguide.AugguideError, match="Did you mean 'complaint'"):
        made(rows, matches={"negativo": "complaints!!x"})


@pytest.fixture
def table(rows):
    return pd.DataFrame({"text": [row.text for row in rows], "label": [row.label for row in rows]})


def test_the_users_own_examples_train_and_are_never_tested(table, tmp_path, monkeypatch):
    from augguide.evaluation.dataset import Dataset

    own = [("Una joya de aparato", "Positivo"), ("Un fiasco total", "negativo"), ("Viene en caja", "neutro")]
    own = pd.DataFrame([*own, (table["text"][0].upper(), "negativo")], columns=["text", "label"])
    tested, train = set(), Dataset.train
    monkeypatch.setattr(
        Dataset,
        "train",
        lambda self, one, split: (tested.update(row.text for row in self.take(split.test)), train(self, one, split))[1],
    )
    result = augguide.run(table, tmp_path, examples=own, classifier="nb")
    assert (result.technique, result.added_rows, result.profile.rows) == ("examples", 3, 90)
    assert tested == set(table["text"])
    assert list(pd.read_csv(tmp_path / "training.csv")["label"][90:]) == ["negativo", "neutro", "positivo"]
    assert "--examples" in result.command
    assert len(augguide.augment(table, examples=own)) == 93
    with pytest.raises(augguide.AugguideError, match="--examples is for the technique examples"):
        augguide.augment(table, "eda", examples=own)


def test_a_class_that_is_described_may_be_missing_from_a_fold_but_not_from_the_file(table, tmp_path):
    table.loc[len(table)] = ["¿Tienen cargador?", "7"]
    named = {"technique": "label-names", "classifier": "nb"}
    assert augguide.run(table, tmp_path / "one", descriptions={"7": "preguntas"}, **named).added_rows == 24
    with pytest.raises(augguide.AugguideError, match="Unknown class '8'"):
        augguide.run(table, tmp_path / "other", descriptions={"8": "preguntas"}, **named)


def test_the_prompt_has_the_classes_and_none_of_the_texts(command, example_file, example):
    code, prompt, _ = command("prompt", example_file, "--describe", "neutro=sin opinión", "--copies", 12)
    assert not code
    assert all(part in prompt for part in ('"neutro": sin opinión', '"positivo"', "Spanish", "12 different texts"))
    assert not any(text in prompt for text in example.texts)


@pytest.mark.parametrize(
    ("names", "advised", "tried"),
    [(POLARITIES, True, True), ("123", False, True), (["tornillería", "fontanería", "jardinería"], False, False)],
)
def test_it_is_advised_for_known_names_and_tried_for_codes_too(table, names, advised, tried):
    renamed = table.assign(label=table["label"].map(dict(zip(POLARITIES, names, strict=True))))
    assert ("examples" in {item.technique for item in augguide.recommend(renamed).recommendations}) == advised
    candidates = checked_request(renamed, RunOptions()).candidates
    favourite = candidates.preferences()[0]
    assert ("examples" in {one.technique for one in (favourite, *candidates.rivals(favourite))}) == tried
