"""Made-up texts whose negations, opinions and protected pieces are known from how they are built."""

import random
import unicodedata
from functools import partial

PHRASES = ("precio justo", "Great Price", "produto")
WHOLE = [
    *PHRASES,
    "https://example.org/a/b?x=1&y=2",
    "www.example.com/rápido-barato",
    "ayuda@example.org",
    "@cuenta_22",
    "#OtraVezTarde",
    "#añoDifícil",
    "3,5%",
    "$1.500,50",
    "12/03/2024",
    "😡",
    "👨‍👩‍👧",
    "🇨🇱",
    "👍🏽",
]
NEGATIONS = {
    "es": "no nunca jamás tampoco sin nadie ni nooo no-sirve",
    "pt": "não nao nunca nem sem ninguém jamais nãooo",
    "en": "not never don't isn’t can´t cannot without nobody",
}
OPPOSITES = {
    "es": "bueno/malo excelente/horrible feliz/triste fácil/difícil barato/caro rápido/lento",
    "pt": "bom/ruim ótimo/péssimo feliz/triste fácil/difícil barato/caro rápido/lento",
    "en": "good/bad excellent/terrible happy/sad easy/difficult cheap/expensive fast/slow",
}
SENTENCES = {
    "es": [
        "el niño compró un coche hermoso para la familia",
        "la profesora empezó la clase con una película divertida",
        "los alumnos quieren terminar el examen esta mañana",
        "necesito cambiar la habitación del hotel porque hace frío",
    ],
    "pt": [
        "o menino comprou um carro bonito para a família",
        "a professora começou a aula com um filme divertido",
        "os alunos querem terminar a prova nesta manhã",
        "preciso trocar o quarto do hotel porque está frio",
    ],
    "en": [
        "the child bought a beautiful car for the family",
        "the teacher started the class with a funny movie",
        "the students want to finish the exam this morning",
        "we need a huge room in the hotel near the café",
    ],
}
FAITHFUL = {"coche": "auto", "carro": "veículo", "movie": "film", "examen": "control", "aula": "lição", "huge": "large"}
CARELESS = {"nunca": "", "never": "", "bueno": "malo", "bom": "ruim", "good": "bad", "feliz": "triste"}
GAPS = [" "] * 16 + ["  ", "\n", "\r\n", "\t", "\u00a0", ", ", ". ", "! ¡", "? ¿", " - ", " = ", " «", "» "]
FORMS = [str] * 8 + [str.upper, str.capitalize, partial(unicodedata.normalize, "NFD")]
LABELS = ["positive", "negative", "positive"]


def generated_text(dice, language):
    side = dice.randrange(2)
    opinions = [pair.split("/")[side] for pair in OPPOSITES[language].split()]
    words = dice.choice(SENTENCES[language]).split()
    for extras in (opinions, NEGATIONS[language].split()):
        for _ in range(dice.randrange(3)):
            words.insert(dice.randrange(len(words) + 1), dice.choice(extras))
    words = [dice.choice(FORMS)(word) for word in words]
    for _ in range(dice.randrange(3)):
        words.insert(dice.randrange(len(words) + 1), dice.choice(WHOLE) + " ")
    return dice.choice(["", "", "", "¿", " "]) + "".join(word + dice.choice(GAPS) for word in words)


def generated(language, count=36, seed=0):
    dice = random.Random(seed)
    texts = [generated_text(dice, language) for _ in range(count)]
    texts += [sentence.capitalize() + "." for sentence in SENTENCES[language]] + [texts[0], "hotel"]
    return texts, [LABELS[row % 3] for row in range(len(texts))]
