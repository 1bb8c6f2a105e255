"""What is particular to each technique. What they share is in test_contract.py."""

import shutil
from collections import Counter

import pytest

from augguide import AugguideError
from augguide.corpus import Example
from augguide.errors import NotApplicableError
from augguide.techniques import make_technique
from augguide.techniques.back_translation.apertium import Apertium
from augguide.techniques.descriptions import spelt_out

from .texts import SENTENCES, generated


def new_texts(name, texts, language="es", **settings):
    made = make_technique(name, language=language, **settings).augment(list(map(Example, texts, ["a"] * len(texts))))
    return [row.text for row in made.rows]


@pytest.mark.parametrize(("operation", "change"), [("replace", 0), ("insert", 2), ("swap", 0), ("delete", -2)])
def test_eda_edits_its_share_of_the_words(operation, change):
    text = "un hotel hermoso con una comida deliciosa y personal amable"
    made = new_texts("eda", [text], operations=operation, edit_share=0.2, copies=4)
    assert [len(new.split()) for new in made] == [10 + change] * 4
    if operation == "swap":
        assert all(sorted(new.split()) == sorted(text.split()) for new in made)
    if operation == "replace":
        assert [len(set(new.split()) - set(text.split())) for new in made] == [2] * 4


def test_eda_deletes_only_when_asked():
    texts = SENTENCES["es"]
    made = make_technique("eda", language="es", copies=20).augment(list(map(Example, texts, ["a"] * 4)))
    assert all(len(row.text.split()) >= len(texts[row.sources[0]].split()) for row in made.rows)


def test_eda_balance_makes_up_for_a_row_that_cannot_be_edited():
    texts, labels = [*generated("es")[0][:12], "No", SENTENCES["es"][0]], ["many"] * 12 + ["few"] * 2
    made = make_technique("eda-balance", language="es").augment(list(map(Example, texts, labels)))
    assert Counter(row.label for row in made.rows) == {"few": 10}


def test_missing_rows_are_counted_by_reason():
    made = make_technique("eda", language="es", operations="swap", copies=3).augment(
        list(map(Example, ["No sirve", "muy útil"], "ab"))
    )
    assert [row.text for row in made.rows] == ["útil muy"]
    assert made.shortfall == {
        "the text has too few words that are safe to edit": 3,
        "the new text repeated another row": 2,
    }


def test_a_text_that_opens_with_a_mention_is_still_edited():
    assert len(new_texts("eda", ["@ana un hotel hermoso", " @eva un hotel hermoso"], copies=1)) == 2


def test_a_deletion_never_uncovers_a_formula():
    made = new_texts("eda", ["mira =SUMA(A1) en la factura"], operations="delete", copies=20)
    assert made
    assert all(text.startswith("mira") for text in made)


def test_blankout_spares_opinions_and_short_texts():
    made = new_texts("blankout", ["hotel excelente pero comida horrible", "hotel cerca del mar"], copies=9)
    assert len(made) == 3
    assert all("excelente" in text and "horrible" in text for text in made)


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("card_arrival", "card arrival"),
        ("noagresivo", "no agresivo"),
        ("Hidrolavadoras", "hidrolavadoras"),
        ("Nomenclátores", "nomenclátores"),
        ("1", None),
        ("P", None),
        ("XQZT", None),
        ("LABEL_2", None),
    ],
)
def test_labels_are_spelt_out_unless_they_are_codes(label, words):
    assert spelt_out(label, "es") == words


def test_codes_need_descriptions():
    with pytest.raises(NotApplicableError, match="'N' is a bare code"):
        make_technique("label-names", language="es").augment(list(map(Example, ["bien", "mal"], ["P", "N"])))
    technique = make_technique("label-names", language="es", descriptions={"p": "un elogio", "N": "una queja"})
    rows = technique.augment(list(map(Example, ["bien", "mal"], ["P", "N"]))).rows
    assert Example("Esto es una queja.", "N", ()) in rows
    assert Example("Esto es un elogio.", "P", ()) in rows


def test_apertium_keeps_rows_aligned_and_is_recorded(apertium):
    animals = ["perro", "gato", "caballo", "conejo"]
    texts = [f"el {animal} negro de mi vecino\ncorre mas que el mío \0 [1] ^a$" for animal in animals]
    made = make_technique("back-translation", language="es", pivots="en,fr", copies=3).augment(
        list(map(Example, texts, ["a"] * 4))
    )
    assert made.engine.startswith("Apertium")
    assert "spa-eng" in made.engine
    assert made.asked == 12
    assert made.shortfall["each pivot gives one row, and there are no more pivots"] == 4
    assert {row.sources for row in made.rows} == {(0,), (1,), (2,), (3,)}
    for row in made.rows:
        assert [animal for animal in animals if animal in row.text] == [animals[row.sources[0]]]
        assert "pero" not in row.text.split()
        assert row.text.endswith(" \0 [1] ^a$")


def test_without_apertium_marian_takes_its_models_by_pair(monkeypatch, tiny_marian, tmp_path):
    monkeypatch.setattr(Apertium, "routes", lambda self, language: {})
    for pair in ("es-de", "de-es"):
        shutil.copytree(tiny_marian, tmp_path / pair)
    technique = make_technique("back-translation", language="es", pivots="de", models=str(tmp_path / "{pair}"))
    texts = [f"¡{SENTENCES['es'][0]}!", "x" * 2000, SENTENCES["es"][2]]
    made = technique.augment(list(map(Example, texts, ["a"] * 3)))
    assert made.engine == f"Marian ({tmp_path / 'es-de'}, {tmp_path / 'de-es'})"
    assert [row[:3] for row in made.rows] == [
        (texts[0].replace("coche", "auto"), "a", (0,)),
        (texts[2].replace("examen", "control"), "a", (2,)),
    ]
    with pytest.raises(AugguideError, match=r"es-fr: there is no such folder.*apt install apertium"):
        technique.set_params(pivots="fr").augment(list(map(Example, texts, ["a"] * 3)))
    with pytest.raises(NotApplicableError, match="Apertium has no language pair"):
        technique.set_params(engine="apertium").augment(list(map(Example, texts, ["a"] * 3)))


def test_sentigan_writes_each_class_in_its_own_words():
    words = {"spanish": " ".join(SENTENCES["es"]).split(), "english": " ".join(SENTENCES["en"]).split()}
    technique = make_technique("sentigan", epochs=4, adversarial_rounds=2, copies=2)
    made = technique.augment(list(map(Example, SENTENCES["es"] + SENTENCES["en"], ["spanish"] * 4 + ["english"] * 4)))
    assert Counter(row.label for row in made.rows) == {"spanish": 8, "english": 8}
    assert all(set(row.text.split()) <= set(words[row.label]) for row in made.rows)
    for stage in ("before", "after"):
        assert made.figures[f"label accuracy {stage} the adversarial phase"] > 0.8
        assert 0 < made.figures[f"novelty {stage} the adversarial phase"] < 1
        assert 0 < made.figures[f"diversity {stage} the adversarial phase"] < 1


def test_the_adversarial_phase_trains_the_generators():
    from augguide.techniques.sentigan.training import Gan, repeatable

    def written(rounds):
        with repeatable(0):
            gan = Gan(SENTENCES["es"] + SENTENCES["en"], "aaaabbbb", ())
            gan.pretrain(1)
            gan.compete(rounds)
        with repeatable(1):
            return gan.write("a", 50)

    assert written(0) == written(0) != written(2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"copis": 2}, "Did you mean 'copies'"), ({"share": 2}, "Bad share"), ({"operations": "cut"}, "Bad operations")],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(AugguideError, match=message):
        make_technique("eda", **settings)


def test_too_many_rows_are_refused_before_any_is_made():
    with pytest.raises(AugguideError, match="the limit is 2,000,000"):
        new_texts("eda", ["un hotel"], copies=10**9)
