import unicodedata

import pytest

from augguide.text.inflection import inflect_like
from augguide.text.lexicon import opposed, thesaurus
from augguide.text.synonyms import synonyms_at
from augguide.text.tokens import split_words


def synonyms(text, word, language):
    parts = split_words(text)
    return synonyms_at(parts, parts.index(word), language)


@pytest.mark.parametrize(
    ("language", "text", "word", "synonym"),
    [
        ("es", "unas casas hermosas", "hermosas", "bonitas"),
        ("es", "ya empezaron las clases", "empezaron", "comenzaron"),
        ("es", "Hermoso lugar", "Hermoso", "Bonito"),
        ("es", "MUY HERMOSO", "HERMOSO", "BONITO"),
        ("es", "ya empezo\u0301", "empezo\u0301", unicodedata.normalize("NFD", "comenzó")),
        ("pt", "eu comprei ontem", "comprei", "adquiri"),
        ("pt", "carros lindos", "lindos", "bonitos"),
        ("en", "several movies", "movies", "films"),
        ("en", "what happened", "happened", "occurred"),
    ],
)
def test_a_synonym_takes_the_words_form_and_case(language, text, word, synonym):
    assert synonym in synonyms(text, word, language)


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("es", "vivo en Villa Hermosa", "Hermosa"),
        ("es", "sin embargo llegó", "embargo"),
        ("es", "nunca llegó", "nunca"),
        ("pt", "eles criam problemas", "criam"),
    ],
)
def test_names_set_phrases_negations_and_unclear_words_stay(language, text, word):
    assert synonyms(text, word, language) == []


def test_a_wrong_sense_is_left_out():
    assert "marido" not in synonyms("a mulher chegou", "mulher", "pt")


def test_the_english_article_still_fits():
    assert "awful" in synonyms("very horrible day", "horrible", "en")
    assert "awful" not in synonyms("a horrible day", "horrible", "en")


def test_a_noun_keeps_its_gender():
    assert inflect_like("casas", "casa", "vivienda", "n", "es") == "viviendas"
    assert inflect_like("casas", "casa", "domicilio", "n", "es") is None


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("es", "buenas", "malas"),
        ("es", "altas", "bajas"),
        ("es", "compró", "vendió"),
        ("pt", "ótimo", "ruim"),
        ("pt", "quente", "frio"),
        ("en", "hot", "cold"),
        ("en", "bought", "sold"),
    ],
)
def test_opposites_are_known_both_ways(language, one, other):
    assert opposed(one, other, language)
    assert opposed(other, one, language)
    assert not opposed(one, one, language)


@pytest.mark.parametrize("language", ["es", "pt", "en"])
def test_no_synonym_is_an_opposite(language):
    pairs = [(word, other) for word, _ in thesaurus(language) for other in synonyms_at(["", word, ""], 1, language)]
    assert len(pairs) > 500
    assert [pair for pair in pairs if opposed(*pair, language)] == []
