"""What a newcomer reads is short, and explains its terms."""

import re
import shlex
from typing import get_args

import pandas as pd
import pytest

import augguide
from augguide import classifiers, techniques
from augguide.locale import Locale, speaking
from augguide.locale.names import CLASSIFIERS, TECHNIQUES
from augguide.reports import advice as wording
from augguide.techniques.examples.shipped import known_classes, sentences
from augguide_api.cli.advice import advice_lines

JARGON = re.compile(r"\b(controls?|net gain|famil(y|ies)|[SE]A|pipelines?|svm|ensemble|IS|WHEN)\b")
OWN_CLASSES = ["lavadoras", "bicicletas", "jardines"]


def words_in(advice):
    return len(" ".join(advice_lines(advice, details=False)).split())


def relabelled(table, names):
    return table.assign(etiqueta=[names[row % len(names)] for row in range(len(table))])


@pytest.fixture(scope="module")
def kinds(example):
    table = example.table[["texto", "etiqueta"]]
    return {
        "usual": (table, {}),
        "tiny": (table[:12], {}),
        "codes": (relabelled(table, ["0", "1"]), {"classifier": "svm"}),
        "own classes": (relabelled(table, OWN_CLASSES), {}),
        "many classes": (relabelled(table[:150], [f"tema {word}" for word in table["texto"][:50]]), {}),
        "another language": (table[:60], {"language": "it"}),
        "several labels": (relabelled(table, ["alegría|sorpresa", "alegría", "miedo", "miedo|sorpresa"]), {}),
        "conflicts": (pd.concat([table[:40], relabelled(table[:40], OWN_CLASSES)]), {"classifier": "fused"}),
    }


@pytest.mark.parametrize("locale", get_args(Locale))
def test_the_advice_has_150_words_at_most_and_no_jargon(kinds, locale):
    for kind, (table, options) in kinds.items():
        with speaking(locale):
            advice = augguide.recommend(table, **options)
            assert 40 < words_in(advice) <= 150, kind
        assert not JARGON.search(" ".join(advice.summary)), kind


@pytest.mark.parametrize("locale", get_args(Locale))
def test_it_stays_that_short_whatever_comes_first(kinds, locale):
    advice = augguide.recommend(kinds["own classes"][0])
    for technique in TECHNIQUES:
        for classifier in CLASSIFIERS:
            first = advice.recommendations[0].model_copy(update={"technique": technique, "classifier": classifier})
            with speaking(locale):
                summary = wording.summary(advice.profile, [first], advice.most_helpful, lacks_examples=True)
                assert words_in(advice.model_copy(update={"summary": summary})) <= 150, (technique, classifier)


def test_the_sample_is_a_row_that_would_be_added(example):
    advice = augguide.recommend(example)
    first = advice.recommendations[0].model_copy(update={"technique": "examples"})
    opening = wording.summary(advice.profile, [first], [], lacks_examples=False)[0]
    label, text = re.fullmatch(r"Augment with written examples\..* “(.+)”: “(.+)”", opening).groups()
    (known,) = (
        name for name, found in known_classes().items() if label in found.names and text in sentences(name, "es")
    )
    assert (label in example.classes, known in ("positive", "negative", "neutral")) == (True, True)


def test_classes_of_one_s_own_are_pointed_to_a_chatbot(kinds):
    for kind, is_pointed in {"own classes": True, "usual": False}.items():
        said = " ".join(augguide.recommend(kinds[kind][0]).summary)
        assert ("augguide prompt" in said and "--examples" in said) == is_pointed


def test_the_next_step_has_only_the_options_that_were_given(example_file):
    plain = ["augguide", "run", str(example_file), "-o", "opiniones-run"]
    assert shlex.split(augguide.recommend(example_file).next_step) == plain
    assert shlex.split(augguide.recommend(example_file, classifier="nb").next_step) == [*plain, "--classifier", "nb"]


def test_help_describes_every_technique_and_classifier(command):
    assert (tuple(TECHNIQUES), tuple(CLASSIFIERS)) == (techniques.NAMES, classifiers.NAMES)
    printed = "".join(command("run", "--help")[1].lower().split())
    for name, (title, description) in (TECHNIQUES | CLASSIFIERS).items():
        assert "".join(f"{name}{title}.{description}".lower().split()) in printed


def test_rules_and_trees_have_a_key(command):
    for view in ([], ["--tree"]):
        body, key = command("rules", *view)[1].split("\nKey\n")
        assert "More than two classes (EA)" in body
        assert not re.search(r"\b(controls?|net gain|famil(y|ies)|pipelines?)\b", body + key)
        assert "(ensemble). It blends" in key


@pytest.mark.parametrize("arguments", ["rules", "rules --rows 1", "rules --tree", "recommend FILE --details"])
def test_the_papers_notation_and_points_are_explained_where_they_stand(command, example_file, arguments):
    printed = command(*(example_file if word == "FILE" else word for word in arguments.split()))[1]
    body, key = (" ".join(part.split()) for part in printed.split("\nKey\n"))
    assert (" WHEN " in body) == ("The line with WHEN" in key)
    assert (" points " in body) == ("a score from 0 to 100" in key)
