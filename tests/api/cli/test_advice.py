"""`profile`, `recommend` and `rules`, and the main job from end to end."""

import json
import re
import shlex

import pandas as pd
import pytest

import augguide
from augguide.locale.names import title_of
from augguide.reports import advice as wording
from augguide.reports.rules import rule_sentence
from augguide.techniques.back_translation.apertium import Apertium
from augguide_rules.pipeline import CONTROLS


def test_json_is_what_python_returns(command, example_file):
    for name, arguments in {"profile": [example_file], "recommend": [example_file]}.items():
        code, output, notices = command(name, *arguments, "--json")
        assert (code, json.loads(output)) == (0, getattr(augguide, name)(*arguments).model_dump(mode="json"))
        assert "texts from 'texto', labels from 'etiqueta'" in notices


def test_details_say_how_sure_why_and_how(command, example_file):
    advice = augguide.recommend(example_file)
    first, printed = advice.recommendations[0], " ".join(command("recommend", example_file, "--details")[1].split())
    assert first.interval[0] < first.advantage < first.interval[1]
    for part in [
        title_of(first.classifier),
        f"{first.advantage:+.1f}",
        first.command,
        *map(rule_sentence, advice.avoid),
    ]:
        assert part in printed
    assert ("Don't augment" in printed) == (first.technique in CONTROLS) != advice.augment


@pytest.mark.parametrize(("net_gain", "is_doubted"), [(0.4, True), (-0.4, False)])
def test_advice_not_to_augment_names_the_closest_new_text(example, net_gain, is_doubted):
    some = augguide.recommend(example, classifier="svm").recommendations[0]
    control, closest, worse = (
        some.model_copy(update={"technique": technique, "net_gain": points})
        for technique, points in (("none", 0), ("eda", net_gain), ("typos", -2))
    )
    said = wording.details([control, worse, closest], [])[0]
    assert f"small word edits, scored {net_gain:+.1f} points" in said
    assert ("too uncertain" in said) == is_doubted


def test_it_says_what_would_help_most(command, example_file):
    helps = json.loads(command("recommend", example_file, "--json")[1])["most_helpful"]
    assert {one["what"] for one in helps} == {"examples", "unlabelled texts", "twice the labels"}
    assert helps == sorted(helps, key=lambda one: -one["gain"])
    said = re.search(
        r"What would help most, in points: (.*?)\.", " ".join(command("recommend", example_file)[1].split())
    )
    assert list(map(int, re.findall(r"[+-]\d+", said[1]))) == [round(one["gain"]) for one in helps]


def test_the_recommended_command_gives_a_model_that_predicts(command, example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example.table[:120].to_excel("mis opiniones.xlsx", index=False)
    example.table[120:].to_csv("new.csv", index=False)
    first = augguide.recommend("mis opiniones.xlsx", classifier="fused").recommendations[0]
    code, output, _ = command(*shlex.split(first.command)[1:], "--json")
    assert (code, json.loads(output)["classifier"]) == (0, "fused")
    assert command("predict", "mis opiniones-run", "new.csv", "-o", "out.csv")[0] == 0
    predicted = pd.read_csv("out.csv")
    assert (predicted["predicted"] == predicted["etiqueta"]).mean() > 0.65


def test_a_pool_is_priced_when_absent_and_ranked_when_given(example, example_pool):
    without = augguide.recommend(example, classifier="svm")
    assert "self-training" not in {item.technique for item in without.recommendations}
    assert f"{without.with_unlabelled[0].net_gain:+.1f} points" in without.details[-1]
    first = augguide.recommend(example, classifier="svm", unlabelled=example_pool).recommendations[0]
    assert (first.technique, "--unlabelled" in first.command) == (without.with_unlabelled[0].technique, True)


def test_only_what_was_measured_with_an_installed_engine_is_recommended(example, monkeypatch):
    monkeypatch.setattr(Apertium, "routes", lambda *_: {})
    assert "back-translation" not in {item.technique for item in augguide.recommend(example).recommendations}


def test_outside_the_evidence_it_says_so(example):
    advice = augguide.recommend(pd.concat([example.table] * 160), language="it")
    assert "no corpus in this language (it)" in advice.caveats[0]
    assert "for 51,680 it is an extrapolation" in advice.caveats[1]
    assert "eda" not in {item.technique for item in advice.recommendations}


def test_a_fixed_classifier_names_the_models_that_were_measured(example):
    assert any(
        "meaning classifier was measured with sentence-transformers/" in line
        for line in augguide.recommend(example, classifier="fused").caveats
    )
    assert not any("was measured with" in line for line in augguide.recommend(example, classifier="svm").caveats)


def test_a_kind_of_corpus_with_few_families_is_named_in_the_advice_and_the_tables(command, example):
    long_texts = example.table.assign(texto=example.table["texto"].map(lambda text: f"{text} " * 9))
    gap = "Too little evidence for data with more than two classes and"
    assert any(line.startswith(gap) and "long texts" in line for line in augguide.recommend(long_texts).caveats)
    assert gap in command("rules", "--task", "EA")[1]


@pytest.mark.parametrize("view", [[], ["--baseline", "plain"], ["--aspects"]])
def test_a_rule_leads_to_its_rows(command, view):
    rule = json.loads(command("rules", *view, "--task", "EA", "--json")[1])[-1]
    rows = json.loads(command("rules", *view, "--rows", rule["number"], "--json")[1])
    assert len({row["family"] for row in rows if row["status"] == "ok"}) == rule["families"]
    assert {row["technique"] for row in rows} == set(rule["techniques"])
    assert rows[0]["corpus"] in command("rules", *view, "--rows", rule["number"])[1]
    assert "No rule 0 matches" in command("rules", *view, "--rows", 0)[2]


def test_rules_are_filtered_and_trees_shown(command):
    rules = json.loads(command("rules", "--task", "ea", "--level", "poor", "--technique", "EDA", "--json")[1])
    assert rules
    assert all(rule["task"] == "EA" and rule["text"].startswith("Poor WHEN DA IS") for rule in rules)
    assert all("eda" in rule["techniques"] and rule["families"] >= 4 for rule in rules)
    assert "Weights" not in command("rules", "--baseline", "plain", "--json")[1]
    assert json.loads(command("rules", "--tree", "--json")[1]).keys() == {"SA", "EA"}


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (None, [], "data.csv"),
        ("", [], "empty"),
        ("text,label\nhola a todos,a\nadiós a todos,a\n", [], "one class"),
        ("text,label\nhola a todos,a\nadiós a todos,b\n", ["--text", "frase"], "frase"),
        ("text,label\nhola a todos,a\nadiós a todos,b\n", ["--classifier", "smv"], "Did you mean 'svm'"),
        ("text,label\nhola a todos,a\nadiós a todos,b\n", ["--language", "klingon"], "two-letter code"),
    ],
)
def test_a_mistake_gets_one_message(command, tmp_path, content, options, cause):
    if content is not None:
        (tmp_path / "data.csv").write_text(content, encoding="utf-8")
    code, output, error = command("recommend", tmp_path / "data.csv", *options)
    assert (code, output, error.count("Error:")) == (1, "", 1)
    assert cause in error.splitlines()[-1]
