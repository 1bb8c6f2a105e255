"""Gives a synonym the form of the word that it replaces. Only regular forms are known; others get none."""

from augguide.text.frequency import zipf
from augguide.text.words import without_accents

# Slot by slot, the endings of the three conjugations.
_CONJUGATIONS = {
    "es": {
        "ar": (
            "ar ando ado ada ados adas o as a amos an é aste ó aron aba abas ábamos aban e es emos en ará arán "
            "aré aría arían ara aran arse arlo arla arle arme arnos"
        ),
        "er": (
            "er iendo ido ida idos idas o es e emos en í iste ió ieron ía ías íamos ían a as amos an erá erán "
            "eré ería erían iera ieran erse erlo erla erle erme ernos"
        ),
        "ir": (
            "ir iendo ido ida idos idas o es e imos en í iste ió ieron ía ías íamos ían a as amos an irá irán "
            "iré iría irían iera ieran irse irlo irla irle irme irnos"
        ),
    },
    "pt": {
        "ar": "ar ando ado ada ados adas o a amos am ei ou aram ava avam e em ará arão arei aria ariam asse arem",
        "er": "er endo ido ida idos idas o e emos em i eu eram ia iam a am erá erão erei eria eriam esse erem",
        "ir": "ir indo ido ida idos idas o e imos em i iu iram ia iam a am irá irão irei iria iriam isse irem",
    },
}
_FEMININE_ENDINGS = (
    "a",
    "ción",
    "sión",
    "dad",
    "tad",
    "tud",
    "umbre",
    "ez",
    "ção",
    "são",
    "dade",
    "agem",
    "ude",
)
_MASCULINE_ENDINGS = ("o", "or", "aje", "ón", "ema", "ama", "oma", "día", "mapa", "planeta", "clima")
_EITHER_GENDER = (
    "ista",
    "ante",
    "ente",
    "mano",
    "foto",
    "moto",
    "radio",
    "razón",
    "flor",
    "labor",
    "dor",
    "cama",
    "fama",
)


def gender(noun: str) -> str | None:
    """`m` or `f` where a Spanish or Portuguese singular's ending tells."""
    if noun.endswith(_EITHER_GENDER):
        return None
    longest = {
        name: max((len(ending) for ending in endings if noun.endswith(ending)), default=0)
        for name, endings in (("m", _MASCULINE_ENDINGS), ("f", _FEMININE_ENDINGS))
    }
    return max(longest, key=longest.__getitem__) if any(longest.values()) else None


def _plural(word: str, language: str) -> str:
    if language == "en":
        if word.endswith("y") and word[-2:-1] not in "aeiou":
            return word[:-1] + "ies"
        return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")
    if language == "pt":
        endings = {"ão": "ões", "m": "ns", "vel": "veis", "il": "is", "l": "is", "r": "res", "z": "zes"}
    else:
        endings = {"ón": "ones", "és": "eses", "z": "ces"} | {last: last + "es" for last in "dlnry"}
    ending = next((ending for ending in endings if word.endswith(ending)), "")
    return word.removesuffix(ending) + endings.get(ending, "s")


def _english_verb(verb: str) -> list[str]:
    if zipf(f"{verb}{verb[-1]}ing", "en") > zipf(f"{verb}ing", "en") and not verb.endswith("e"):
        return [verb, _plural(verb, "en"), f"{verb}{verb[-1]}ed", f"{verb}{verb[-1]}ing"]
    stem = verb if verb.endswith("ee") else verb.removesuffix("e")
    past = (
        _plural(verb, "en")[:-1] + "d"
        if verb.endswith("y") and verb[-2] not in "aeiou"
        else verb.removesuffix("e") + "ed"
    )
    return [verb, _plural(verb, "en"), past, stem + "ing"]


def _forms(lemma: str, word_class: str, language: str) -> list[str]:
    if word_class == "r" or (word_class, language) == ("a", "en"):
        return [lemma]
    if word_class == "n":
        return [lemma, _plural(lemma, language)]
    if language == "en":
        return _english_verb(lemma)
    if word_class == "v":
        return [lemma[:-2] + ending for ending in _CONJUGATIONS[language].get(lemma[-2:], "").split()]
    feminine = lemma[:-1] + "a" if lemma.endswith("o") else lemma + "a" if lemma.endswith("dor") else lemma
    return [lemma, feminine, _plural(lemma, language), _plural(feminine, language)]


def inflect_like(word: str, lemma: str, synonym: str, word_class: str, language: str) -> str | None:
    """`synonym` in the form that `word` is of `lemma`, or None where that is unknown or ambiguous."""
    if language != "en" and word_class == "n" and not (gender(lemma) and gender(lemma) == gender(synonym)):
        return None
    if language != "en" and word_class == "a" and synonym.endswith("a"):
        return None  # the wordnet lists feminine forms as entries of their own
    pairs = zip(_forms(lemma, word_class, language), _forms(synonym, word_class, language), strict=False)
    matches = {new for old, new in pairs if old == word}
    return matches.pop() if len(matches) == 1 and without_accents(word) not in matches else None


def verbs_behind(word: str, language: str) -> set[str]:
    """The infinitives, real or not, of which a Spanish or Portuguese `word` would be a regular form."""
    return {
        word.removesuffix(ending) + infinitive
        for infinitive, endings in _CONJUGATIONS.get(language, {}).items()
        for ending in endings.split()
        if word.endswith(ending)
    }
