import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from augguide.text.fidelity import damage
from augguide.text.tokens import plain, protected_pieces, split_words, styled_like
from augguide.text.words import negations_in

PIECES = [
    "https://example.org/a?b=1&c=ñ",
    "www.example.com",
    "tienda.example.cl/ofertas",
    "ana.pérez+1@example.org",
    "@cuenta_22",
    "#AñoNuevo",
    unicodedata.normalize("NFD", "#AñoNuevo"),
    "R$1.500,50",
    "3,5%",
    "12:30",
    "covid-19",
    "4G",
    "👨‍👩‍👧",
    "🇨🇱",
    "1️⃣",
    ":-)",
    "xDD",
    "<br />",
    "&amp;",
    "[MASK]",
]
WORDS = ["año", unicodedata.normalize("NFD", "Difícil"), "guarda-chuva", "d'água", "don’t", "EXAMEN", "y", "добро"]
TRICKY = st.text("aésxXD ,.!?¿¡\n\t@#:/<>1-'\u0301😡") | st.text("añxD ,.!?¿\n") | st.text()


@given(TRICKY, st.lists(TRICKY, max_size=2))
def test_parts_rejoin_exactly(text, protect):
    parts = split_words(text, tuple(protect))
    assert "".join(parts) == text
    assert len(parts) % 2 == 1
    assert all(word.split() == [word] for word in parts[1::2])


@given(TRICKY)
def test_no_word_lies_in_a_protected_piece(text):
    gaps = split_words(text)[::2]
    assert all(any(piece in gap for gap in gaps) for piece in protected_pieces(text))


@given(TRICKY)
def test_a_phrase_that_is_absent_changes_nothing(text):
    """Without phrases, simple texts take a shorter way."""
    assert split_words(text) == split_words(text, ("absent phrase",))


@given(st.lists(st.tuples(st.sampled_from(PIECES + WORDS), st.sampled_from([" ", "\n", "  ", " ¿", "\u00a0", " , "]))))
def test_words_and_pieces_are_those_that_built_the_text(tokens):
    text = "".join(token + gap for token, gap in tokens)
    assert split_words(text)[1::2] == [token for token, _ in tokens if token in WORDS]
    assert protected_pieces(text) == [token for token, _ in tokens if token in PIECES]


@pytest.mark.parametrize("written", ["Atención al Cliente", "ATENCIÓN  AL\nCLIENTE", "atencio\u0301n al cliente"])
def test_a_phrase_is_protected_however_it_is_written(written):
    assert split_words(f"la {written}, clientes", ("atención al cliente",)) == [
        "",
        "la",
        f" {written}, ",
        "clientes",
        "",
    ]


@pytest.mark.parametrize("unit", ["a", "a.", "a-", "<a", "1.", "@", "a "])
def test_a_long_run_is_split(unit):
    assert "".join(split_words(unit * 10_000 + "ª")) == unit * 10_000 + "ª"


@pytest.mark.parametrize(
    ("original", "styled"),
    [("casa", "mansión"), ("Casa", "Mansión"), ("CASA", "MANSIÓN"), ("n\u0303u", "mansio\u0301n")],
)
def test_a_new_word_takes_the_case_and_form_of_the_old(original, styled):
    assert styled_like(original, "mansión") == styled
    assert plain(styled) == "mansión"


@pytest.mark.parametrize("word", ["No", "NOOO", "JAMÁS", "na\u0303o", "nãããão", "no-me-gusta", "DON´T", "isnt", "ñ"])
def test_negations_however_typed(word):
    assert negations_in(word)


@pytest.mark.parametrize("word", ["nota", "noche", "seem", "noon", "año", "nós", "sino", "want"])
def test_other_words_do_not_negate(word):
    assert not negations_in(word)


@pytest.mark.parametrize(
    ("source", "rewritten", "cause"),
    [
        ("No sirve", "Sirve", "negation"),
        ("Sirve", "Nunca sirve", "negation"),
        ("Cuesta 3,5", "Cuesta 3.5", "number"),
        ("Un hotel bueno", "Un hotel malo", "opposite"),
        ("Precio bueno y trato bueno", "Precio bueno y trato malo", "opposite"),
    ],
)
def test_damage_is_named(source, rewritten, cause):
    assert cause in damage(source, rewritten, "es")


def test_a_faithful_rewrite_is_no_damage():
    assert damage("I don't like the #movie", "The #movie I do not like", "en") is None
