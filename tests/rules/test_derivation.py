"""Rules, trees and rankings recover what was planted in invented tables."""

import random
from collections import Counter
from itertools import product

import pandas as pd
import pytest

from augguide.selection.evidence import choices_of, rules_of, runs_behind
from augguide_benchmark.results import append_results, write_results
from augguide_rules.derive import derive
from augguide_rules.effects import behind, best_elsewhere, measure_effects
from augguide_rules.guide import FREE, finding_for, shipped_guide
from augguide_rules.merging import joined
from augguide_rules.pipeline import Pipeline, level_of
from augguide_rules.ranking import advisable, order
from augguide_rules.table import SHIPPED, TableError, latest, read_results
from augguide_rules.traits import TASKS, Traits
from augguide_rules.trees import kinds_of_corpus
from augguide_rules.validation import FIRST, validate

SMALL = Traits(task="SA", size="S", length="short", formality="informal", imbalance="medium", support="enough")
MEDIUM = SMALL.model_copy(update={"size": "M"})


def rank(guide, traits, classifier=None, has_pool=False):
    return order(guide, [entry for entry in advisable(guide, traits) if entry.serves(classifier, has_pool)])


def planted(row):
    """fused is worth 8, balancing 2 by any means, and eda 4 more to an svm on 100 rows."""
    balanced = row.class_weights or row.technique in ("oversample", "eda")
    eda_helps = (row.technique, row.classifier, row.size) == ("eda", "svm", 100)
    return 8 * (row.classifier == "fused") + 2 * balanced + 4 * eda_helps + 6 * (row.technique == "self-training")


@pytest.fixture(scope="module")
def table(made_up):
    return made_up(planted)


@pytest.fixture(scope="module")
def guide(table):
    return derive(table)


def test_the_planted_rule_is_found_and_leads_to_its_rows(guide, table):
    (rule,) = (rule for rule in rules_of(guide, technique="eda") if (rule.task, rule.level) == ("SA", "Good"))
    assert rule.text == "Good WHEN DA IS eda & Classification IS svm & Weights IS on & Task IS SA & Samples IS S"
    assert (rule.families, rule.helped) == (6, 6)
    assert (rule.gain, rule.net_gain) == pytest.approx((6, 4), abs=0.3)
    rows = behind(rule, table)
    assert {(row.technique, row.classifier, row.size, row.classes) for row in rows} == {("eda", "svm", 100, 2)}


def test_a_technique_gets_no_credit_for_what_weights_do(guide):
    def levels(plain):
        return {rule.level for rule in rules_of(guide, technique="eda", classifier="fused", plain=plain)}

    assert (levels(plain=False), levels(plain=True)) == ({"Poor"}, {"Slight"})


def test_rules_grade_only_new_text_and_the_rest_are_choices(guide):
    for plain in (False, True):
        assert {name for rule in rules_of(guide, plain=plain) for name in rule.techniques} == {"eda", "self-training"}
    points = {(str(one.use), str(one.against)): one.points for one in choices_of(guide, classifier="svm")}
    assert points == pytest.approx(
        {
            ("svm with class weights", "fused with class weights"): -8,
            ("svm with class weights", "plain svm"): 2,
            ("svm with class weights and oversample", "svm with class weights"): 0,
        },
        abs=0.3,
    )


def test_a_control_that_was_picked_badly_makes_no_rule_good(made_up):
    def effect(row):
        """On any two repeats oversampling looks best, and on the third it is worse than adding nothing."""
        return (row.technique == "oversample") * (9 if row.repeat else -8)

    rules = rules_of(derive(made_up(effect, techniques=("none", "oversample", "eda"))), technique="eda")
    assert {rule.level for rule in rules} == {"Poor"}
    assert all(rule.points == min(rule.gain, rule.net_gain) for rule in rules)


def test_a_merged_rule_has_the_figures_of_the_filter(made_up):
    guide = derive(made_up(lambda row: (row.technique == "eda") * {"svm": 0.6, "fused": -0.6}[row.classifier], noise=0))
    whole, svm, fused = (rules_of(guide, technique="eda", classifier=name)[0] for name in (None, "svm", "fused"))
    assert whole.number == svm.number == fused.number
    assert [rule.points for rule in (whole, svm, fused)] == pytest.approx([0, 0.6, -0.6])
    assert (whole.classifiers, fused.classifiers) == (["fused", "svm"], ["fused"])
    assert "svm" not in fused.text


def test_a_choice_has_the_figures_of_the_task(made_up):
    guide = derive(made_up(lambda row: (row.classifier == "fused") * (4 if row.classes == 2 else 10), noise=0))
    leads = [choices_of(guide, classifier="svm", task=task)[0] for task in (None, "SA", "EA")]
    assert [(lead.points, lead.families) for lead in leads] == [(-7, 12), (-4, 6), (-10, 6)]


@pytest.mark.parametrize("classifier", ["ensemble", "svm", "lstm"])
def test_a_shipped_rule_can_be_recomputed_from_its_runs(classifier):
    for rule in rules_of(shipped_guide(), technique="examples", classifier=classifier):
        runs = pd.DataFrame(map(dict, runs_behind(rule)))
        means = runs.groupby(["family", "corpus", "size"])[["gain", "net_gain"]].mean().groupby("family").mean()
        assert [len(means), *means.mean()] == pytest.approx([rule.families, rule.gain, rule.net_gain], abs=0.02)


def test_a_loss_too_small_to_show_is_not_called_harm(made_up):
    def harms(points):
        guide = derive(made_up(lambda row: (row.technique == "eda") * points, noise=0))
        return {rule.harmful for rule in rules_of(guide, technique="eda")}

    assert (harms(-0.03), harms(-0.3)) == ({False}, {True})


def test_a_poor_rule_counts_the_families_that_it_helped(made_up):
    guide = derive(made_up(lambda row: (row.technique == "eda") * (2 if int(row.family[6:]) < 4 else -1), noise=0))
    assert {(rule.level, rule.helped, rule.families) for rule in rules_of(guide, technique="eda")} == {("Poor", 2, 6)}


def test_examples_are_graded_and_advised_only_for_classes_that_they_know(made_up):
    def is_covered(row):
        return int(row.family[6:]) > 1

    table = made_up(lambda row: 6 * (row.technique == "examples") * is_covered(row), techniques=("none", "examples"))
    guide = derive([row.model_copy(update={"covered": float(is_covered(row))}) for row in table])
    assert {(rule.level, rule.families) for rule in rules_of(guide)} == {("Very good", 5)}
    known = SMALL.model_copy(update={"coverage": "common"})
    assert [rank(guide, traits)[0].pipeline.technique for traits in (known, SMALL)] == ["examples", "none"]


def test_new_text_is_advised_only_for_the_sizes_that_were_measured(made_up):
    guide = derive(made_up(lambda row: 4 * (row.technique == "eda")))
    sizes = (SMALL.model_copy(update={"size": size}) for size in ("XS", "M", "L"))
    assert [rank(guide, traits)[0].pipeline.technique for traits in sizes] == ["none", "eda", "none"]
    assert all(rule.conditions == {"size": ("S", "M")} for rule in rules_of(guide, technique="eda"))


@pytest.mark.parametrize("points", [-2, 0])
def test_a_poor_rule_too_names_only_the_sizes_that_were_measured(made_up, points):
    rules = rules_of(derive(made_up(lambda row: points * (row.technique == "eda"), noise=0)), technique="eda")
    assert {(rule.level, *rule.conditions.items()) for rule in rules} == {("Poor", ("size", ("S", "M")))}


def test_a_gain_on_few_rows_is_never_promised_for_many(made_up):
    def effect(row):
        """Too uneven among the families for a split by size to be learnt."""
        return (row.technique == "eda") * (row.size == 100) * (40 if int(row.family[6:]) < 2 else 2.5)

    guide = derive(made_up(effect, noise=0, techniques=("none", "eda")))
    (eda,) = (
        entry
        for entry in advisable(guide, MEDIUM)
        if entry.pipeline == Pipeline(technique="eda", classifier="svm", class_weights=True)
    )
    assert (eda.finding.points, eda.is_backed) == (0, False)


@pytest.mark.parametrize(("lead", "settings"), [(3, {"encoder": "other"}), (0.5, {})])
def test_an_encoder_is_advised_where_it_was_measured_and_is_worth_a_point(table, lead, settings):
    table = [row.model_copy(update={"language": "en"}) if int(row.family[6:]) < 5 else row for row in table]
    other = [
        row.model_copy(update={"classifier_settings": '{"encoder": "other"}', "macro_f1": row.macro_f1 + lead})
        for row in table
        if (row.language, row.classifier, row.technique, row.class_weights) == ("en", "fused", "none", True)
    ]
    guide = derive(table + other)
    english, spanish = (rank(guide, SMALL.model_copy(update={"language": code}))[0] for code in ("en", "other"))
    assert (english.settings, spanish.settings) == (settings, {})
    assert english.advantage - spanish.advantage == pytest.approx(lead * bool(settings), abs=0.3)


def test_twice_the_rows_are_forecast_from_the_next_size(made_up):
    guide = derive(made_up(lambda row: 7 * (row.size == 500), noise=0))
    (usual,) = (evidence for evidence in guide.evidence if evidence.pipeline == guide.usual)
    assert finding_for(usual.doubling, SMALL).points == pytest.approx(7 / 2.32, abs=0.01)


def test_the_ranking_follows_the_classifier_the_size_and_the_pool(guide):
    def first(traits, **options):
        return rank(guide, traits, **options)[0].pipeline

    assert first(SMALL) == Pipeline(technique="none", classifier="fused", class_weights=True)
    assert first(SMALL, classifier="svm").technique == "eda"
    assert first(MEDIUM, classifier="svm").is_control
    assert first(MEDIUM, has_pool=True).technique == "self-training"


@pytest.mark.parametrize("seed", range(5))
def test_noise_alone_never_leads_to_augmenting(made_up, seed):
    guide = derive(made_up(lambda row: 0, noise=2, seed=seed))
    assert all(rank(guide, traits, has_pool=True)[0].pipeline.is_control for traits in (SMALL, MEDIUM))


def test_a_task_with_few_families_is_pooled_and_too_few_in_all_are_refused(made_up):
    assert all(rule.pooled and rule.families == 5 for rule in rules_of(derive(made_up(planted, families=5))))
    with pytest.raises(TableError, match="4 families"):
        derive(made_up(planted, families=3))


def test_classifiers_that_never_met_on_a_corpus_are_refused(table):
    def is_kept(row):
        return (int(row.family[6:]) < 6) == (row.classifier == "svm") or (row.classifier, row.class_weights) == (
            "svm",
            False,
        )

    with pytest.raises(TableError, match="fused and svm"):
        derive(list(filter(is_kept, table)))


def test_a_classifier_is_not_chosen_on_an_extrapolation(made_up):
    def is_long(row):
        return int(row.family[6:]) >= 12

    table = made_up(lambda row: (row.classifier == "fused") * (2 if is_long(row) else 12), families=20)
    table = [row.model_copy(update={"mean_words": 90}) if is_long(row) else row for row in table]
    weaker = [row for row in table if row.classifier == "fused" and not is_long(row)]
    guide = derive(
        table + [row.model_copy(update={"classifier": "cnn", "macro_f1": row.macro_f1 - 3}) for row in weaker]
    )
    long_texts = SMALL.model_copy(update={"length": "long"})
    assert rank(guide, long_texts)[0].pipeline.classifier == "fused"
    assert [rank(guide, traits, classifier="cnn")[0].is_measured for traits in (SMALL, long_texts)] == [True, False]


def test_a_technique_is_not_flattered_by_the_families_that_it_was_measured_on(made_up):
    def is_easy(row):
        return int(row.family[6:]) < 6

    def effect(row):
        return (row.technique == "self-training") * (is_easy(row) * 6 + int(row.family[6:]) % 6)

    table = made_up(effect, families=20)
    taught = [row for row in table if row.technique == "self-training" and is_easy(row)]
    weaker = [row.model_copy(update={"technique": "em", "macro_f1": row.macro_f1 - 1}) for row in taught]
    first, second, *_ = rank(derive(table + weaker), SMALL, classifier="svm", has_pool=True)
    assert (first.pipeline.technique, second.pipeline.technique) == ("self-training", "em")


def test_a_classifier_is_not_flattered_by_the_families_that_it_was_measured_on(made_up):
    def is_easy(row):
        return int(row.family[6:]) < 6

    table = made_up(lambda row: (row.classifier == "fused") * (is_easy(row) * 6 + int(row.family[6:]) % 6), families=20)
    tuned = [row for row in table if row.classifier == "fused" and is_easy(row)]
    guide = derive(
        table + [row.model_copy(update={"classifier": "cnn", "macro_f1": row.macro_f1 - 2}) for row in tuned]
    )
    best, fixed = (rank(guide, SMALL, classifier=name)[0] for name in (None, "cnn"))
    assert best.pipeline.classifier == "fused"
    assert best.advantage - fixed.advantage == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("seed", range(5))
def test_a_split_needs_a_trait_that_predicts(made_up, seed):
    def effect(row):
        return (row.technique == "eda") * (2 + int(row.family[6:]) % 5 / 2 + 4 * (row.size == 100))

    table = made_up(effect, families=20, seed=seed, techniques=("none", "eda"))
    lengths = {f"family{at}": random.Random(seed + at).choice([5, 20]) for at in range(20)}
    table = [row.model_copy(update={"mean_words": lengths[row.family]}) for row in table]
    for rule in rules_of(derive([row for row in table if (row.family, row.size) != ("family4", 500)])):
        assert rule.conditions == {"size": ("S",) if rule.level == "Very good" else ("M",)}


def test_a_kind_of_corpus_with_few_families_is_a_gap(made_up):
    table = [row.model_copy(update={"mean_words": 90}) if row.family == "family0" else row for row in made_up(planted)]
    gaps = {(gap.task, str(gap)): gap.families for gap in derive(table).scope.gaps}
    assert (gaps["SA", "Length IS long"], gaps["EA", "Length IS long"]) == (1, 0)
    assert not gaps.keys() & {("SA", "Length IS short"), ("EA", "Samples IS M")}


@pytest.mark.parametrize("seed", range(10))
def test_joining_with_or_names_each_pipeline_once_and_no_other(seed):
    forms = random.Random(seed).sample(list(product("abcde", "vwxyz", (False, True))), 5 * seed + 1)
    blocks = joined({Pipeline(technique=t, classifier=c, class_weights=w) for t, c, w in forms})
    parts = ("technique", "classifier", "class_weights")
    named = [form for block in blocks for form in product(*({getattr(p, part) for p in block} for part in parts))]
    assert sorted(named) == sorted(forms)


def test_a_pool_costs_by_its_own_rows_and_test_rows_cost_nothing(table):
    def timed(row):
        words = 5 + int(row.family[6:])
        seconds = 2 + words * (3 * row.rows + row.test_rows + 1.5 * row.pool_rows) / 1000
        return row.model_copy(update={"mean_words": words, "cpu_seconds": seconds})

    cost = next(found.cost for found in derive(list(map(timed, table))).evidence if found.needs_pool)
    assert [cost.seconds(100, 10), cost.seconds(1000, 10, 10**6), cost.seconds(100, 10, 200)] == pytest.approx(
        [35, 62, 8]
    )


def test_luck_cannot_choose_the_best():
    assert best_elsewhere([{0: 90, 1: 40, 2: 40}, {0: 50, 1: 50, 2: 50}], 0) == 50


def test_left_out_families_show_what_departing_earns(table):
    found = {(setting.classifier, setting.unlabelled): setting for setting in validate(table)}
    svm, free = found["svm", "absent"], found["free", "absent"]
    assert (svm.cases, svm.advice_to_augment, svm.losing_advice, free.advice_to_augment) == (24, 12, 0, 0)
    assert abs(free.regret[FIRST].points) < 0.3
    assert free.regret["plain svm"].points == pytest.approx(10, abs=0.3)


def test_a_table_that_is_still_being_filled_can_be_judged(table):
    unfinished = [row for row in table if not (row.family == "family3" and row.technique == "eda" and row.repeat)]
    assert validate(unfinished)[0].cases == 24


def test_a_family_is_judged_without_its_own_rows(made_up):
    odd_one = made_up(lambda row: 100 * (row.family == "family0" and row.technique == "eda"), families=9)
    free = validate(odd_one)[0]
    assert free.regret[FIRST].points == pytest.approx(100 / 9, abs=0.5)


def test_a_table_survives_a_row_cut_short(table, tmp_path):
    write_results(path := tmp_path / "results.csv", table[:5])
    append_results(path, table[5:7])
    path.write_bytes(path.read_bytes()[:-9])
    assert sorted(row.key for row in read_results(path)) == sorted(row.key for row in table[:6])


def test_the_shipped_guide_is_what_the_shipped_table_gives():
    assert derive(read_results(SHIPPED)) == shipped_guide()


@pytest.mark.parametrize("plain", [False, True])
def test_each_shipped_table_fits_a_page(plain):
    rules = rules_of(shipped_guide(), plain=plain)
    assert max(Counter((rule.task, rule.level == "Poor") for rule in rules).values()) <= 30
    assert [rule.number for rule in rules] == list(range(1, len(rules) + 1))


@pytest.mark.parametrize("task", TASKS)
def test_the_shipped_trees_and_rules_are_views_of_the_ranking(task):
    guide = shipped_guide()
    for traits in random.Random(0).sample(list(filter(None, kinds_of_corpus(task))), 60):
        entries = advisable(guide, traits)
        for (name, trees), has_pool in product(guide.trees.items(), (False, True)):
            serving = [entry for entry in entries if entry.serves(None if name == FREE else name, has_pool)]
            assert order(guide, serving)[0].pipeline == trees[task].follow(traits, has_pool)[1].use
        for entry in entries:
            technique, classifier = entry.pipeline.technique, entry.pipeline.classifier
            if entry.finding and not entry.pipeline.is_control:
                (rule,) = rules_of(guide, traits, technique=technique, classifier=classifier)
                assert rule.level == level_of(entry.finding.points)
                assert not entry.is_backed or (rule.level != "Poor" and not rule.harmful)
            else:
                assert entry.pipeline.is_control or not entry.is_backed


def test_a_better_classifier_leaves_the_gains_of_rows_that_were_not_measured_again(made_up):
    before = made_up(lambda row: 2 * (row.technique == "eda"))
    again = [
        row.model_copy(update={"classifier_version": 2, "macro_f1": row.macro_f1 + 5})
        for row in before
        if row.classifier == "fused" and row.technique == "none"
    ]
    eda = Pipeline(technique="eda", classifier="fused", class_weights=True)
    old, new = (measure_effects(latest(table))[eda] for table in (before, before + again))
    for cell, effect in old.items():
        assert (new[cell].gain, new[cell].net_gain) == pytest.approx((effect.gain, effect.net_gain))
        assert new[cell].advantage == pytest.approx(effect.advantage + 5)
    renewed = [row.model_copy(update={"classifier_version": 2}) for row in before]
    assert latest(before + renewed) == latest(renewed)
