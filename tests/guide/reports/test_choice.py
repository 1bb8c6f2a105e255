"""A result says why its model was chosen."""

import pytest

import augguide
from augguide.reports.summary import answer_of
from augguide.selection.result import Candidate
from augguide_rules.pipeline import unaugmented


@pytest.fixture(scope="module")
def result(example, tmp_path_factory):
    return augguide.run(
        example.table[:60], tmp_path_factory.mktemp("choice") / "out", classifier="nb", technique="none"
    )


def test_the_options_are_the_reason_where_they_were_given(result):
    assert "It follows the options that you gave." in result.summary[0]


@pytest.mark.parametrize(
    ("advised", "first_choice", "fixed", "rival", "reasons"),
    [
        ("nb", "nb", {}, 60, ["what the benchmark advises", "Nothing else that was tried scored higher"]),
        ("nb", "nb", {}, 71, ["what the benchmark advises", "scored 71.0, but a lead so small may be luck"]),
        ("svm", "svm", {}, 60, ["better on your rows than the advice, the basic word classifier"]),
        ("svm", "svm", {}, 71, ["did better on your rows", "shown lower all the same"]),
        ("nb", "ensemble", {}, 60, ["The advice was the combined classifier", "did not fit"]),
        ("nb", "nb", {"classifier": "nb"}, 90, ["scored 90.0, but your options rule it out"]),
    ],
)
def test_each_way_to_be_chosen(result, advised, first_choice, fixed, rival, reasons):
    candidates = [
        Candidate(
            **unaugmented(name).model_dump(),
            status="finished",
            folds=5,
            score=score,
            chosen=name == "nb",
            advised=name == advised,
        )
        for name, score in {"nb": 70, "svm": rival}.items()
    ]
    changes = {"candidates": candidates, "first_choice": unaugmented(first_choice), "fixed": fixed}
    said = answer_of(result.model_copy(update=changes))[0]
    assert [reason for reason in reasons if reason not in said] == []
