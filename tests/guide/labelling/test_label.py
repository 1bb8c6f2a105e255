import json
import random
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import augguide
from augguide import AugguideError
from augguide.classifiers.base import Classifier
from augguide.files import sinks
from augguide.workflows.labelling.windows import sliding_steps


@pytest.fixture
def labelled(tmp_path):
    """Runs `label` with nb, and gives its account and the table that it wrote."""

    def run(source, pool, **options):
        done = augguide.label(source, pool, tmp_path / "out.csv", **{"classifier": "nb", "language": "es", **options})
        return done, pd.read_csv(tmp_path / "out.csv", keep_default_na=False, dtype=str)

    return run


def drifting(count, seed):
    """Over 60 days. From the 30th on, `azul` and `rojo` trade meanings."""
    dice, rows = random.Random(seed), []
    for number in range(count):
        day, colour = number * 60 // count, dice.choice(["azul", "rojo"])
        label = "ab"[(colour == "azul") ^ (day >= 30)]
        rows.append((f"mensaje {colour} {seed}x{number}", label, str(date(2024, 1, 1) + timedelta(day))))
    return pd.DataFrame(rows, columns=["text", "label", "fecha"]).sample(frac=1, random_state=0, ignore_index=True)


def test_every_row_comes_back_in_order_and_unsure_ones_are_left_empty(labelled, example, example_pool):
    pool = pd.DataFrame({"texto": [*example_pool, "", f"RT @ana: {example_pool[0]}"]}).reset_index(names="id")
    done, table = labelled(example, pool, threshold=0.6)
    assert table[["id", "texto"]].equals(pool.astype(str))
    confidence = pd.to_numeric(table["confidence"])
    assert ((table["predicted"] != "") == (confidence >= 0.6)).all()
    assert done.unlabelled == {"confidence under 0.6": (confidence < 0.6).sum(), "no text": 1}
    assert (done.duplicates, sum(done.labelled.values()) + sum(done.unlabelled.values())) == (1, len(pool))


def test_emoticons_give_the_first_labels_and_no_model_sees_them(labelled, monkeypatch):
    seen, fit = [], Classifier.fit_examples
    monkeypatch.setattr(
        Classifier, "fit_examples", lambda self, rows: (seen.extend(row.text for row in rows), fit(self, rows))[1]
    )
    faces = {"genial": [":)", "😍", ":-D 🌮"], "fatal": [":(", "😡", "😭"]}
    texts = [f"día {word} {at} {face}" for word in faces for at, face in enumerate(faces[word] * 9)]
    pool = pd.DataFrame({"text": [*texts, "fue genial", "fue fatal", "todo fatal :) :("]})
    done, table = labelled(None, pool, emoticons=True, positive="bien")
    assert table["predicted"].tolist()[-3:] == ["bien", "negative", "negative"]
    assert table["text"].equals(pool["text"])
    assert done.from_emoticons == {"bien": 27, "negative": 27}
    assert seen
    assert set("".join(seen)).isdisjoint(":()😍😡😭🌮")


def test_emoticons_join_the_files_own_classes(labelled, example):
    done, _ = labelled(example, pd.DataFrame({"text": ["me encanta 😍", "qué asco :("]}), emoticons=True)
    assert done.from_emoticons == {"positivo": 1, "negativo": 1}
    with pytest.raises(AugguideError, match="--positive"):
        labelled(drifting(20, 0), drifting(20, 1), emoticons=True)


def test_a_window_follows_drift_that_a_batch_misses(labelled):
    source, pool = drifting(600, 0), drifting(600, 1)
    late = pool["fecha"] > "2024-02-10"
    _, batch = labelled(source, pool)
    _, window = labelled(source, pool, time="FECHA", window="5 días")
    assert (window["predicted"] == pool["label"])[late].mean() > 0.95
    assert (batch["predicted"] == pool["label"])[late].mean() < 0.7


def test_the_future_changes_no_label(labelled):
    source, pool = drifting(200, 0), drifting(300, 1)
    done, whole = labelled(source, pool, time="fecha", window="2w")
    early = pool["fecha"] < "2024-01-25"
    _, part = labelled(source[source["fecha"] < "2024-01-25"], pool[early], time="fecha", window="2w")
    assert part.equals(whole[early].reset_index(drop=True))
    assert done.unlabelled["nothing earlier to learn from"] >= (pool["fecha"] == "2024-01-01").sum()


@given(st.lists(st.integers(0, 50), min_size=1), st.lists(st.integers(0, 50)), st.integers(1, 60))
def test_each_row_is_labelled_once_from_its_past(times, label_times, window):
    times, label_times = np.array(times), np.array(label_times, int)
    steps = list(sliding_steps(np.arange(len(times)), times, window, [str(at % 2) for at in label_times], label_times))
    assert sorted(np.concatenate([step.to_label for step in steps])) == list(range(len(times)))
    for step in steps:
        now = times[step.to_label].min()
        assert all(now - window <= time < now for time in times[step.pool])
        assert all(label_times[step.labelled] < now)


def test_an_interruption_leaves_no_file(labelled, example, tmp_path, monkeypatch):
    write = sinks.write_delimited

    def interrupted(chunks, *arguments):
        write([next(chunks)], *arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(sinks, "write_delimited", interrupted)
    with pytest.raises(KeyboardInterrupt):
        labelled(example, drifting(50, 0))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--time", "fecha"], "go together"),
        (["--time", "cuando", "--window", "2d"], "Unknown column 'cuando'"),
        (["--threshold", "65"], "1 or less"),
        (["--technique", "eda"], "does not learn from unlabelled texts"),
        (["--set", "teacher=nadie"], "Unknown teacher"),
    ],
)
def test_mistakes_get_one_message(command, example_file, tmp_path, options, cause):
    drifting(20, 0).to_csv(tmp_path / "pool.csv", index=False)
    code, _, error = command(
        "label", example_file, "--unlabelled", tmp_path / "pool.csv", "-o", tmp_path / "o.csv", *options
    )
    assert code == 1
    assert cause in error


def test_the_command_labels_a_text_file(command, example_file, tmp_path):
    pool = example_file.with_name("sin-etiquetar.txt")
    options = ["--classifier", "svm", "--technique", "co-training", "--json"]
    _, output, _ = command("label", example_file, "--unlabelled", pool, "-o", tmp_path / "o.xlsx", *options)
    assert json.loads(output)["rows"] == 80
    assert (tmp_path / "o.xlsx").exists()
