import json
import logging
from pathlib import Path

import pandas as pd
import pytest

import augguide
from augguide.corpus import Example
from augguide.evaluation.drift import without_drift
from augguide_api.cli import main

EXAMPLE = Path(__file__).parents[3] / "examples" / "opiniones.csv"


@pytest.fixture(scope="module")
def reviews():
    corpus = augguide.read(EXAMPLE)
    table = pd.DataFrame({"text": corpus.texts, "label": corpus.labels})
    common, rare = table["label"].value_counts().index[:2]
    table = pd.concat([table[table["label"] == common][:40], table[table["label"] == rare][:20]], ignore_index=True)
    return table.assign(id=[f"{row:03}" for row in table.index])


@pytest.fixture
def augment(reviews, tmp_path, capsys):
    """Runs the command, and gives the new rows that it wrote (None if it failed) and what it printed."""
    reviews.to_csv(tmp_path / "in.csv", index=False)

    def run(*arguments, output="out.csv"):
        with pytest.raises(SystemExit) as stop:
            main(["augment", str(tmp_path / "in.csv"), "-o", str(tmp_path / output), *arguments])
        if stop.value.code:
            assert [file.name for file in tmp_path.iterdir()] == ["in.csv"]
            return None, capsys.readouterr()
        table = pd.read_csv(tmp_path / output, dtype={"id": str})
        pd.testing.assert_frame_equal(table[list(reviews)][: len(reviews)], reviews)
        return table[len(reviews) :], capsys.readouterr()

    return run


def test_it_writes_the_rows_and_tells_of_them(augment, reviews):
    new, printed = augment("--technique", "eda", "--copies", "3")
    assert len(new) > 2.5 * len(reviews)
    sources = reviews.loc[new["source_row"]]
    assert new[["label", "id"]].to_numpy().tolist() == sources[["label", "id"]].to_numpy().tolist()
    assert "(eda): " in printed.err
    for told in (f"{len(new)} new ones from small word edits", "Before", "After", "unlike each other", "Split first"):
        assert told in " ".join(printed.out.split())


def test_what_to_expect_is_one_figure_and_a_range(augment):
    expectation = json.loads(augment("--technique", "eda", "--json")[1].out)["expectation"]
    assert expectation.count("+") + expectation.count(" -") == 3


def test_without_a_technique_it_picks_one_that_adds_rows(augment):
    new, printed = augment("--share", "0.1", "--json")
    assert set(new["technique"]) == {json.loads(printed.out)["technique"]}
    assert "best-ranked technique" in printed.err


def test_python_gives_the_same_rows(augment, reviews, caplog):
    new, _ = augment("--technique", "synonyms", "--copies", "9", "--seed", "5", "--set", "edit-share=0.3")
    with caplog.at_level(logging.INFO, "augguide"):
        table = augguide.augment(reviews, "synonyms", copies=9, seed=5, edit_share=0.3)
    assert list(table["text"][len(reviews) :]) == list(new["text"])
    assert "were not made" in caplog.text
    assert "training only" in caplog.text


def test_the_summary_accounts_for_every_row(augment, reviews):
    new, printed = augment("--technique", "synonyms", "--copies", "9", "--json")
    summary = json.loads(printed.out)
    assert summary["asked"] == 9 * len(reviews) == len(new) + sum(summary["shortfall"].values())
    assert summary["added"] == len(new) < summary["asked"]
    assert all(example["after"] in set(new["text"]) for example in summary["examples"])
    assert 0 < summary["quality"]["novelty"] < 0.5


def test_repeated_rows_have_no_novelty(augment):
    quality = json.loads(augment("--technique", "copy", "--copies", "2", "--json")[1].out)["quality"]
    assert quality["novelty"] == quality["diversity"] == 0
    assert quality["label_agreement"] == quality["original_agreement"]


def test_share_and_minority(augment, reviews):
    new, _ = augment("--technique", "aeda", "--copies", "1", "--share", "0.5")
    assert sorted(new["label"].value_counts()) == [10, 20]
    new, _ = augment("--technique", "aeda", "--copies", "1", "--share", "0.5", "--minority")
    assert list(new["label"]) == [reviews["label"].iloc[-1]] * 10


def test_protect(augment, reviews):
    phrase = " ".join(reviews["text"][0].split()[:3])
    heavy = ["--technique", "eda", "--copies", "8", "--set", "edit_share=1"]
    new, _ = augment(*heavy)
    assert not new[new["source_row"] == 0]["text"].str.startswith(phrase).all()
    new, _ = augment(*heavy, "--protect", phrase.upper(), "--protect", "otra frase")
    assert set(new[new["source_row"] == 0]["text"].str[: len(phrase)]) == {phrase}


def test_the_filter_drops_rows_and_counts_them(augment):
    heavy = ["--technique", "typos", "--copies", "1", "--set", "edit_share=0.4", "--json"]
    everything, _ = augment(*heavy)
    kept, printed = augment(*heavy, "--filter")
    assert set() < set(kept["text"]) < set(everything["text"])
    dropped = [count for reason, count in json.loads(printed.out)["shortfall"].items() if "filter" in reason]
    assert sum(dropped) == len(everything) - len(kept)


def test_the_filter_tells_a_paraphrase_from_another_meaning(reviews):
    texts, labels = list(reviews["text"]), list(reviews["label"])
    new = [Example(texts[0] + " ", labels[0], (0,)), Example("El tren a Madrid sale del andén nueve.", labels[0], (0,))]
    assert without_drift(list(map(Example, texts, labels)), new, 0) == (
        new[:1],
        {"the filter found its meaning too far from its source": 1},
    )


def test_describe(augment, reviews):
    label = reviews["label"][0]
    new, _ = augment("--technique", "label-names", "--describe", f"{label}=una idea propia")
    assert "una idea propia" in set(new[new["label"] == label]["text"])
    assert new["source_row"].isna().all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--technique", "edda"], "Did you mean 'eda'"),
        (["--technique", "eda", "--share", "50"], "--share must be 1 or less"),
        (["--technique", "eda", "--set", "edit_share"], "NAME=VALUE"),
        (["--technique", "eda", "--model", "bert"], "Unknown eda setting 'model'"),
        (["--technique", "eda", "--language", "fr"], "eda works in Spanish, Portuguese and English"),
        (["--technique", "llm"], "llm needs a model"),
        (["--technique", "label-names", "--describe", "ninguna=algo"], "Unknown class"),
    ],
)
def test_a_mistake_gets_one_message_and_no_file(augment, arguments, message):
    new, printed = augment(*arguments)
    assert new is None
    assert message in printed.err
    assert printed.out == ""


def test_the_input_is_not_overwritten(augment):
    new, printed = augment("--technique", "eda", output="in.csv")
    assert new is None
    assert "in.csv" in printed.err


@pytest.mark.parametrize(("technique", "has_sources"), [("copy", True), ("label-names", False), ("em", False)])
def test_the_warning_speaks_of_a_source_only_where_rows_have_one(
    command, example_file, tmp_path, technique, has_sources
):
    pool = ["--unlabelled", example_file.with_name("sin-etiquetar.txt")] * (technique == "em")
    arguments = [example_file, "-o", tmp_path / "out.csv", "--technique", technique, *pool, "--json"]
    summary = json.loads(command("augment", *arguments)[1])
    assert (summary["added"] > 0, "for training only" in summary["warning"]) == (True, True)
    assert ("its source" in summary["warning"]) == has_sources


def test_a_gain_is_not_promised_for_settings_that_it_was_not_measured_with(augment):
    printed = augment("--technique", "eda", "--seed", "3", "--json")[1].out
    assert "usual settings" not in json.loads(printed)["expectation"]
    printed = augment("--technique", "eda", "--copies", "4", "--json", output="more.csv")[1].out
    assert "measured with the usual settings, and you changed copies." in json.loads(printed)["expectation"]
