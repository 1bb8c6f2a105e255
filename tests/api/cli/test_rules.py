"""`rules` for one file, the choices, and the trees."""

import json

import pytest

import augguide
from augguide.locale.names import title_of
from augguide.reports.rules import rule_evidence
from augguide.reports.trees import branches_of, leaves_of
from augguide.selection.evidence import trees
from augguide_rules.guide import POOL, POOL_ANSWERS, Tree
from augguide_rules.pipeline import unaugmented


def test_a_file_gets_the_rules_of_its_advice(command, example_file):
    for fixed in ({}, {"classifier": "svm"}):
        advice, options = augguide.recommend(example_file, **fixed), [f"--{name}={fixed[name]}" for name in fixed]
        listed = json.loads(command("rules", example_file, *options, "--json")[1])
        assert listed == [rule.model_dump(mode="json") for rule in advice.rules] != []
        assert all(advice.profile.traits.meet(rule.conditions) for rule in advice.rules)
        printed = " ".join(command("rules", example_file, *options)[1].split())
        assert all(rule_evidence(rule) in printed for rule in advice.rules)
    assert "Give the file too" in command("rules", "--label", "etiqueta")[2]


def test_choices_come_alone_and_follow_the_classifier(command):
    every, own = (json.loads(command("rules", "--choices", "--json", *more)[1]) for more in ([], ["--classifier=svm"]))
    assert 0 < len(own) < len(every)
    assert all("svm" in (one["use"]["classifier"], one["against"]["classifier"]) for one in own)
    printed = " ".join(command("rules", "--choices")[1].split())
    assert (printed.count("It was better on"), "WHEN" in printed) == (len(every), False)


def test_a_fixed_classifier_has_its_own_trees(command):
    grown = json.loads(command("rules", "--tree", "--classifier", "svm", "--json")[1])
    assert {use.classifier for use in leaves_of(*map(Tree.model_validate, grown.values()))} == {"svm"}
    printed = command("rules", "--tree", "--classifier", "svm", "--task", "SA")[1].split("\nKey\n")[0]
    assert printed.count(title_of("svm")) == len(leaves_of(trees(classifier="svm")["SA"]))
    assert "only --task and --classifier" in command("rules", "--tree", "--level", "good")[2]


def taken(branches):
    marked = [branch for branch in branches if branch.is_taken]
    assert not any(taken(branch.branches) for branch in branches if not branch.is_taken)
    return [line for branch in marked for line in (branch.answer, *taken(branch.branches))]


@pytest.mark.parametrize("has_pool", [False, True])
def test_only_the_corpus_s_own_path_is_marked(example, has_pool):
    traits, leaf = augguide.profile(example).traits, Tree(use=unaugmented("svm"))
    sizes = Tree(question="Samples", branches={"XS OR S": leaf, "M OR L": leaf})
    tree = Tree(question=POOL, branches=dict.fromkeys(POOL_ANSWERS.values(), sizes))
    first = "You have unlabelled texts" if has_pool else "You have no unlabelled texts"
    assert taken(branches_of(tree, tree.follow(traits, has_pool)[0])) == [first, "300 rows or more"]
    assert taken(branches_of(leaf, leaf.follow(traits, has_pool)[0])) == ["Any data"]
    assert taken(branches_of(tree)) == taken(branches_of(leaf)) == []
