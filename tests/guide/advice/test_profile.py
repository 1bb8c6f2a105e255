import pandas as pd
import pytest

import augguide
from augguide.text.formality import INFORMAL_FROM
from augguide.text.language import detect_language
from augguide_benchmark.manifest import read_manifest
from augguide_benchmark.studies import formality


def test_counts():
    rows = [("Muy bueno", "Sí"), ("muy bueno!", "si "), ("RT @a: muy bueno", "no"), ("Llegó tarde y mal", "no")]
    found = augguide.profile(pd.DataFrame([*rows, *[("otra cosa", "Sí")] * 4], columns=["texto", "etiqueta"]))
    assert (found.rows, found.classes, found.imbalance) == (8, {"Sí": 6, "no": 2}, 3)
    assert (found.duplicates, found.conflicts, found.small_classes) == (5, 1, ["no"])
    assert (found.task, found.size, found.length, found.mean_words) == ("SA", "XS", "short", 2.5)


@pytest.mark.parametrize(
    ("text", "register", "signals"),
    [
        ("El ministerio aprobó ayer el presupuesto del próximo año.", "formal", set()),
        (
            "@ana jajaja q buenooo 😂!!",
            "informal",
            {"social_marks", "laughter", "slang", "lengthened", "emoji", "exclamations"},
        ),
    ],
)
def test_formality_shows_its_signals_and_can_be_overruled(text, register, signals):
    table = pd.DataFrame({"text": [text] * 2, "label": ["a", "b"]})
    found = augguide.profile(table, language="es")
    assert (found.formality, {name for name, rate in found.informality.signals.items() if rate}) == (register, signals)
    assert augguide.profile(table, formality="Formal").formality == "formal"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", "La comida llegó fría y nadie nos pidió disculpas por la espera."),
        ("pt", "A comida chegou fria e ninguém pediu desculpas pela demora."),
        ("en", "The food came cold and nobody said sorry for the wait."),
        ("ca", "El menjar va arribar fred i ningú no ens va demanar perdó per l'espera."),
        ("it", "Il cibo è arrivato freddo e nessuno ci ha chiesto scusa per il ritardo."),
        ("und", "zzqk 12 wxv"),
    ],
)
def test_language(language, text):
    assert detect_language([text]) == language


def test_language_and_formality_on_the_benchmarks_corpora(shared, tmp_path):
    for entry in read_manifest(shared / "corpora").values():
        assert detect_language(entry.read().texts) == entry.language, entry.name
    figures = formality.measure(shared / "corpora", tmp_path / "rows.csv").set_index("figure")["value"]
    assert figures["agreement with each family left out, %"] >= 85
    assert figures["threshold fitted on all"] == INFORMAL_FROM
