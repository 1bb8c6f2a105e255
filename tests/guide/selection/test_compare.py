import json
import re
import shlex
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import augguide
from augguide import AugguideError
from augguide.classifiers.nb import NaiveBayes
from augguide.evaluation.significance import holm
from augguide.progress import listening
from augguide.reports.comparison.latex import escaped, latex_table
from augguide.techniques.back_translation.apertium import Apertium
from augguide.techniques.eda import Eda

QUICK = {"technique": "eda", "classifier": "nb"}
FILES = ["figure.svg", "result.json", "table.csv", "table.tex"]


@pytest.fixture(scope="module")
def rows(example):
    return pd.DataFrame({"text": example.texts[:60], "label": example.labels[:60]})


def figures(result):
    return result.table().drop(columns="seconds").to_dict("list")


def test_the_table_holds_together_in_every_form(rows, tmp_path, command):
    rows.to_csv(file := tmp_path / "<b>&50%_{$x$}.csv", index=False)
    flags = ["--technique", "none", "--technique", "EDA_balance", "--classifier", "svm", "--classifier", "nb"]
    code, printed, told = command("compare", file, "-o", tmp_path / "out", *flags)
    assert code == 0
    assert re.search(r"takes roughly \d+ seconds", told)
    assert "Comparing, about" in told
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == FILES
    result = json.loads((tmp_path / "out" / "result.json").read_text("utf-8"))
    asked = [(cell["technique"], cell["classifier"]) for cell in result["cells"]]
    assert asked == [("none", "svm"), ("none", "nb"), ("eda-balance", "svm"), ("eda-balance", "nb")]
    assert shlex.split(result["command"])[:3] == ["augguide", "compare", file.name]

    table, latex = pd.read_csv(tmp_path / "out" / "table.csv"), (tmp_path / "out" / "table.tex").read_text("utf-8")
    for _, own in table.groupby("classifier"):
        assert list(own["technique"]) == ["none", "none", "oversample", "copy", "eda-balance"]
        assert list(own["gain"]) == pytest.approx(list(own["score"] - own["score"].iloc[0]), abs=0.02)
        assert list(own["net_gain"]) == pytest.approx(list(own["score"] - own["score"].iloc[:4].max()), abs=0.02)
    for cell in table.itertuples():
        assert cell.interval_low <= getattr(cell, cell.graded_by) <= cell.interval_high
        assert 0 <= cell.p_value <= 1
        assert f"{cell.score:.1f}" in printed
        assert f"{cell.score:.1f}" in latex
    assert "The net gain is" in printed
    assert r"\textless{}b\textgreater{}\&50\%\_\{\$x\$\}.csv" in latex
    figure = ElementTree.parse(tmp_path / "out" / "figure.svg")
    assert file.name in figure.findtext("{*}title")
    assert len(figure.findall(".//{*}circle")) == 12


def test_a_real_gain_is_found(tmp_path):
    """No two rows share a word, so only the written examples can teach the classes."""
    words = [f"{first}{second}{third}" * 2 for first in "bcdf" for second in "aeiou" for third in "lmn"]
    table = pd.DataFrame({"text": words, "label": ["uno", "dos"] * 30})
    written = table.assign(text=[f"dijo {word} ayer por la tarde" for word in words])
    shared = {"classifier": "svm", "examples": written, "language": "es"}
    (cell,) = augguide.compare(table, tmp_path, technique="examples", **shared).cells
    assert cell.interval[0] > 10
    assert cell.p_value < 0.01


def test_an_author_stays_in_one_fold(tmp_path):
    """A signature gives the class away, but only for an author who was trained on."""
    names = [f"{first}{second}" * 3 for first in "bcdfg" for second in "aeio"]
    table = pd.DataFrame(
        {"text": f"{name} {1000 * number + 37 * at}", "label": "ab"[number % 2], "author": name}
        for number, name in enumerate(names)
        for at in range(3)
    )
    named = {"technique": "none", "classifier": "svm", "text": "text", "label": "label", "language": "es"}
    apart, together = (
        augguide.compare(table, tmp_path, overwrite=True, **named, **grouping)
        for grouping in ({"no_group": True}, {"group": "author"})
    )
    assert together.group == "author"
    assert together.cells[0].score < 75 < apart.cells[0].score


def test_what_cannot_run_is_reported_with_its_reason(rows, tmp_path, monkeypatch):
    def broken(*_, **__):
        raise RuntimeError("=boom(1) 100%")

    monkeypatch.setattr(Apertium, "routes", lambda *_: {})
    monkeypatch.setattr(Eda, "generate", broken)
    monkeypatch.setattr(NaiveBayes, "fit_examples", broken)
    result = augguide.compare(rows, tmp_path, technique=["back-translation", "em", "eda"], classifier=["svm", "nb"])
    translated, pooled, edited = (cell for cell in result.cells if cell.classifier == "svm")
    assert [cell.status for cell in (translated, pooled, edited)] == ["not applicable", "not applicable", "failed"]
    assert Apertium.installing in translated.reason
    assert "--unlabelled" in pooled.reason
    assert {(cell.score, cell.p_value) for cell in result.cells} == {(None, None)}
    assert {(cell.classifier, cell.status) for cell in result.controls} == {("svm", "ok"), ("nb", "failed")}
    assert "'=boom(1) 100%" in (tmp_path / "table.csv").read_text("utf-8")
    assert r"=boom(1) 100\%" in (tmp_path / "table.tex").read_text("utf-8")
    with pytest.raises(AugguideError, match="None of the classifiers could be trained"):
        augguide.compare(rows, tmp_path / "nothing", **QUICK)
    assert not (tmp_path / "nothing").exists()


def test_it_goes_on_after_a_stop_and_keeps_others_out(rows, tmp_path):
    def stop(step, done, total):
        if done == 12:
            with listening(None), pytest.raises(AugguideError, match="Another run is writing"):
                augguide.compare(rows, tmp_path / "out", **QUICK)
            raise KeyboardInterrupt

    with listening(stop), pytest.raises(KeyboardInterrupt):
        augguide.compare(rows, tmp_path / "out", **QUICK)
    assert [path.name for path in (tmp_path / "out").iterdir()] == [".unfinished"]
    steps = []
    with listening(lambda step, done, total: steps.append(done) if step.startswith("Comparing") else None):
        resumed = augguide.compare(rows, tmp_path / "out", **QUICK)
    assert steps == list(range(12, 25))
    assert figures(resumed) == figures(augguide.compare(rows, tmp_path / "whole", **QUICK))


def test_it_replaces_only_what_it_wrote(rows, tmp_path):
    rows.to_csv(own := tmp_path / "table.csv", index=False)
    with pytest.raises(AugguideError, match="would replace the input"):
        augguide.compare(own, tmp_path, overwrite=True, **QUICK)
    with pytest.raises(AugguideError, match="is in the way"):
        augguide.compare(rows, tmp_path, overwrite=True, **QUICK)
    augguide.compare(own, out := tmp_path / "out", **QUICK)
    with pytest.raises(AugguideError, match="--overwrite"):
        augguide.compare(own, out, **QUICK)
    with pytest.raises(AugguideError, match="is in the way"):
        augguide.run(own, out, classifier="nb", overwrite=True)
    (out / "table.tex").write_text("mine")
    with pytest.raises(AugguideError, match=r"table\.tex is in the way"):
        augguide.compare(own, out, overwrite=True, **QUICK)
    assert (out / "table.tex").read_text() == "mine"


def test_several_labels_a_text_in_spanish(rows, tmp_path):
    table = rows.assign(label=[f"{label}|{'ab'[at % 2]}" for at, label in enumerate(rows["label"])])
    result = augguide.compare(
        table, tmp_path, technique=["eda", "oversample"], classifier="ngrams", multi_label=True, locale="es"
    )
    assert {cell.technique: cell.status for cell in result.cells} == {"eda": "ok", "oversample": "not applicable"}
    assert "ganancia neta" in (tmp_path / "table.tex").read_text("utf-8")


def test_a_misspelt_name_is_refused_at_once():
    with pytest.raises(AugguideError, match="Did you mean 'svm'"):
        augguide.compare("missing.csv", "unused", classifier=["nb", "svn"])


def test_holm_on_a_worked_example():
    assert holm([0.04, 0.005, 0.01, 0.03]) == pytest.approx([0.06, 0.02, 0.03, 0.06])


@given(st.lists(st.floats(0, 1), max_size=9))
def test_holm_keeps_the_order_and_lies_below_bonferroni(p_values):
    corrected = holm(p_values)
    assert all(p <= after <= min(1, p * len(p_values)) for p, after in zip(p_values, corrected, strict=True))
    assert (np.diff(np.array(corrected)[np.argsort(p_values)]) >= 0).all()


@given(st.text(st.one_of(st.sampled_from("\\{}$&#^_%~\n"), st.characters()), max_size=20))
def test_no_text_is_a_latex_command(text):
    assert not re.search(r"[\\{}$&#^_%~\n]|[^\x20-\xff]", re.sub(r"\\[&%$#_{}]|\\text[a-z]+\{\}", "", escaped(text)))


def test_latex_has_a_table_for_every_three_classifiers(rows, tmp_path):
    result = augguide.compare(
        rows, tmp_path / "out", technique="none", classifier=["nb", "svm", "ngrams", "linguistic"]
    )
    latex = latex_table(result)
    assert re.findall(r"\\begin\{tabular\}\{(\w+)\}", latex) == ["llrrr", "llr"]
    assert all(latex.count(f"& {name} ") == 1 for name in result.by_classifier())
