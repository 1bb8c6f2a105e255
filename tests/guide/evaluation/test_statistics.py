import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from augguide.evaluation.statistics import Bootstrap, paired_interval, quantile

CLASSES = np.array(["a", "b"])


def guesses(dice, true, accuracy):
    return CLASSES[true ^ (dice.random(len(true)) > accuracy)].tolist()


def race(seed, accuracies, rows=150):
    dice = np.random.default_rng(seed)
    true = dice.integers(2, size=rows)
    return Bootstrap(CLASSES[true].tolist(), range(rows), seed), [guesses(dice, true, share) for share in accuracies]


def test_the_paired_interval_is_nadeau_and_bengios():
    # Mean 3, variance 2.5, and t = 2.1318 on 4 degrees of freedom.
    margin = 2.1318 * ((1 / 5 + 1 / 4) * 2.5) ** 0.5
    assert paired_interval([1, 2, 3, 4, 5], 0.2) == pytest.approx((3 - margin, 3 + margin), abs=1e-3)


def test_the_best_of_several_needs_a_wider_margin():
    assert [round(quantile(10**6, comparisons), 2) for comparisons in (1, 2, 10)] == [1.64, 1.96, 2.58]


def test_the_favourite_is_seldom_left_for_one_of_many_equals():
    left = sum(
        bootstrap.choose(tried, "accuracy")[0] > 0 for bootstrap, tried in (race(s, [0.7] * 9) for s in range(40))
    )
    assert left <= 4


def test_the_favourite_is_left_for_a_clear_lead():
    bootstrap, tried = race(0, [0.6, 0.6, 0.9])
    assert bootstrap.choose(tried, "macro_f1")[0] == 2


def test_picking_the_best_of_equals_is_corrected():
    raw, corrected, held = [], [], 0
    for seed in range(30):
        bootstrap, tried = race(seed, [0.3, *[0.7] * 8])
        winner, picks = bootstrap.choose(tried, "accuracy")
        estimate = bootstrap.estimate(tried, "accuracy", winner, picks)
        raw.append(bootstrap.estimate([tried[winner]], "accuracy").points)
        corrected.append(estimate.points)
        held += estimate.interval[0] <= 70 <= estimate.interval[1]
    assert np.mean(raw) > 73
    assert np.mean(corrected) == pytest.approx(70, abs=1.2)
    assert held >= 26


def test_rows_of_one_bundle_count_as_one():
    dice = np.random.default_rng(0)
    true = dice.integers(2, size=60)
    labels, predicted = CLASSES[true].tolist(), guesses(dice, true, 0.7)
    once = Bootstrap(labels, range(60), 0).estimate([predicted], "accuracy")
    assert Bootstrap(labels * 3, [*range(60)] * 3, 0).estimate([predicted * 3], "accuracy") == once


def test_a_perfect_score_on_few_rows_is_not_certain():
    true = ["a", "b"] * 10
    assert Bootstrap(true, range(20), 0).estimate([true], "accuracy").interval == pytest.approx((88.08, 100), abs=0.01)


def test_one_bundle_is_no_evidence():
    true = ["a", "b"] * 10
    bootstrap = Bootstrap(true, [0] * 20, 0)
    assert bootstrap.choose([true[::-1], true], "accuracy")[0] == 0
    assert bootstrap.estimate([true], "accuracy").interval == (0, 100)


@given(st.lists(st.tuples(*[st.sampled_from("abc")] * 3, st.integers(0, 5)), min_size=1, max_size=12))
def test_an_estimate_lies_in_its_interval_and_never_above_the_raw_score(rows):
    true, first, second, bundles = zip(*rows, strict=True)
    bootstrap, tried = Bootstrap(true, bundles, 0), [first, second]
    winner, picks = bootstrap.choose(tried, "accuracy")
    estimate = bootstrap.estimate(tried, "accuracy", winner, picks)
    assert 0 <= estimate.interval[0] <= estimate.points <= estimate.interval[1] <= 100
    assert estimate.points <= bootstrap.estimate([tried[winner]], "accuracy").points
