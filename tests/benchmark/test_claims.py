"""The studies that test published claims."""

import random

import pandas as pd
import pytest
from scipy.stats import chi2

from augguide_benchmark.studies import claims, portuguese
from augguide_benchmark.studies.claims import Figure, verdict
from augguide_benchmark.studies.paper_splits import fixed_split
from augguide_benchmark.studies.portuguese import mcnemar


@pytest.mark.parametrize(
    ("figure", "claimed", "at_most", "expected"),
    [
        ((1, -1, 3), 18, False, "fails"),
        ((19, 12, 26), 18, False, "holds"),
        ((19, -5, 43), 18, False, "unclear"),
        ((2, 1, 3.5), 3, False, "unclear"),
        ((0, -0.5, 0.5), -1, False, "holds"),
        ((0.5, 0, 1), 3, True, "holds"),
        ((-1, -2, 0), -3, True, "fails"),
        ((-4, -6, -2), -3, True, "holds"),
    ],
)
def test_a_verdict_follows_the_interval(figure, claimed, at_most, expected):
    assert verdict(Figure(*figure, ""), claimed, at_most=at_most) == expected


def test_planted_claims_are_found_and_noise_is_no_worst_case(made_up):
    techniques = ("none", "copy", "eda", "eda-balance", "back-translation", "sentigan")
    table = made_up(lambda row: 4 * (row.technique == "eda"), families=30, noise=3, techniques=techniques)
    table += [row.model_copy(update={"classifier": "lstm"}) for row in table if row.classifier == "fused"]
    found = pd.DataFrame(claims.lines(table)).groupby("claim")
    assert list(found.groups) == list(range(1, 12))
    assert found.get_group(1)["verdict"].tolist()[0] == "fails"
    assert [found.get_group(claim)["verdict"].iloc[0] for claim in (4, 11)] == ["not measured", "holds"]
    assert found.get_group(11)["points"].tolist() == pytest.approx([4, 0, 0], abs=0.7)
    assert found.get_group(9)["points"].item() == pytest.approx(0, abs=1.2)


@pytest.mark.parametrize("seed", range(20))
def test_mcnemar_is_the_corrected_chi_square(seed):
    one, other = random.Random(seed).sample(range(60), 2)
    assert mcnemar(one, other) == pytest.approx(chi2.sf((abs(one - other) - 1) ** 2 / (one + other), 1))
    assert mcnemar(one, one) == 1


def test_the_portuguese_protocol_adds_each_share_and_resumes(example, tmp_path, monkeypatch):
    monkeypatch.setattr(portuguese, "TECHNIQUES", ("aeda",))
    for seed in (0, 1, 0):
        portuguese.measure_sample(example, "mine", 160, seed, rows := tmp_path / "rows.csv")
    assert pd.read_csv(rows)["added_rows"].tolist() == [6, 12, 24] * 2
    assert portuguese.summarise(rows).set_index("technique").loc["aeda", ["rounds", "tests"]].tolist() == [2, 6]


def test_a_fixed_split_keeps_its_test_rows_and_trains_on_none_of_them():
    train = pd.DataFrame({"text": ["Muy bueno", "muy malo", "regular"], "label": ["a", "b", "b"]})
    test = pd.DataFrame({"text": ["¡muy bueno!", "pésimo"], "label": ["a", "b"]})
    dataset, split = fixed_split(train, test, 0)
    assert [[row.text for row in dataset.take(part)] for part in split] == [
        ["muy malo", "regular"],
        list(test["text"]),
        [],
    ]
