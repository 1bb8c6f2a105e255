"""Techniques and classifiers in a reader's words. `--help` lists them, so this imports none of them."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from augguide.locale.translation import listed, say, translatable, translated

if TYPE_CHECKING:  # every error message imports this package
    from augguide_rules.pipeline import Pipeline


class Described(NamedTuple):
    title: str
    """As it stands inside a sentence."""
    description: str


TECHNIQUES = {
    "none": Described("nothing added", "It leaves your rows as they are."),
    "copy": Described("repeated rows", "It repeats every row, and adds no new text."),
    "oversample": Described("repeated small classes", "It repeats rows until all classes are the same size."),
    "eda": Described("small word edits", "It copies rows with a few words replaced, inserted or swapped."),
    "eda-balance": Described("edits for small classes", "It fills up the smaller classes with lightly edited copies."),
    "synonyms": Described("synonyms", "It copies rows with a few words replaced by synonyms."),
    "back-translation": Described("back-translation", "It translates each row into another language and back."),
    "sentigan": Described("generated texts", "It trains a small network on your rows to write more like them."),
    "contextual": Described("words from context", "It replaces a few words with a language model's guesses."),
    "syn-chain": Described("chained replacements", "It replaces words with synonyms, similar words and guesses."),
    "blankout": Described("dropped words", "It copies rows with one unimportant word left out."),
    "crossover": Described("joined halves", "It joins halves of two texts of the same class."),
    "aeda": Described("extra punctuation", "It copies rows with punctuation marks inserted."),
    "typos": Described("typing errors", "It copies rows with a few wrong keys hit."),
    "examples": Described("written examples", "It adds ready-made sentences for each of your classes."),
    "label-names": Described("class-name sentences", "It adds a few sentences made from your class names."),
    "llm": Described("chatbot texts", "It asks a language model of your choice to write new rows."),
    "self-training": Described("self-training", "It adds the unlabelled texts that a first model is sure about."),
    "co-training": Described("co-training", "It has two models label your unlabelled texts for each other."),
    "em": Described("repeated relabelling", "It labels your unlabelled texts again and again until they settle."),
    "span-move": Described("moved phrases", "It moves a labelled phrase to another place in its sentence."),
    "clause": Described("single clauses", "It makes new rows from the clauses of a sentence."),
}
CLASSIFIERS = {
    "svm": Described("the basic word classifier", "It learns which words point to each class."),
    "nb": Described("the word-count classifier", "It counts each class's words, and is the quickest."),
    "ngrams": Described("the letter classifier", "It learns from runs of letters, and needs no download."),
    "embedding": Described("the meaning classifier", "It reads a text's meaning with a pretrained model."),
    "fused": Described("the letter and meaning classifier", "It reads both a text's spelling and its meaning."),
    "cnn": Described("the convolutional network", "It learns short phrases from scratch, and needs many rows."),
    "lstm": Described("the recurrent network", "It learns to read word by word, and needs many rows."),
    "bilstm": Described("the two-way recurrent network", "It learns to read in both directions, and needs many rows."),
    "transformer": Described("the fine-tuned transformer", "It retrains a pretrained model on your rows, slowly."),
    "linguistic": Described("the style classifier", "It measures length, punctuation, slang and words of feeling."),
    "ensemble": Described("the combined classifier", "It blends models that read spelling, style and meaning."),
}
CLASS_WEIGHTS = translatable("Class weights make small classes count as much as large ones.")
ENCODERS = translatable(
    "An encoder is the pretrained model that reads a text's meaning. The usual one is multilingual."
)
_SETTINGS = {
    "encoder=sentence-transformers/all-mpnet-base-v2": translatable("the English encoder"),
    "second_encoder=sentence-transformers/paraphrase-multilingual-mpnet-base-v2": translatable("the multilingual one"),
    "head=logistic": translatable("a logistic regression"),
}
_ALL = TECHNIQUES | CLASSIFIERS


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def title_of(name: str) -> str:
    """A results table of the user's own may hold other names."""
    return translated(_ALL[name].title) if name in _ALL else name


def description_of(name: str) -> str:
    return translated(_ALL[name].description) if name in _ALL else ""


def menu_entry(name: str) -> str:
    return f"{capitalised(title_of(name))} ({name})" if name in _ALL else name


def explained(names: Iterable[str]) -> list[str]:
    return [f"{menu_entry(name)}. {description_of(name)}" for name in dict.fromkeys(names) if name in _ALL]


def named(pipeline: "Pipeline") -> str:
    parts = {"classifier": title_of(pipeline.classifier), "technique": title_of(pipeline.technique)}
    if pipeline.technique == "none" and pipeline.class_weights:
        return say("{classifier} with class weights", **parts)
    if pipeline.class_weights:
        return say("{classifier} with class weights and {technique}", **parts)
    return say("{classifier} with {technique}", **parts)


def settings_title(settings: Mapping[str, Any]) -> str:
    """Settings with no title of their own are spelt out, unless they come with one that has."""
    spelt = [f"{name}={value}" for name, value in settings.items()]
    return listed([translated(_SETTINGS[one]) for one in spelt if one in _SETTINGS] or spelt)


def key_to(pipelines: Iterable["Pipeline"]) -> list[str]:
    """A line for each of their parts."""
    shown = list(pipelines)
    names = [*(one.classifier for one in shown), *(one.technique for one in shown if one.technique != "none")]
    return [
        *explained(names),
        *[translated(CLASS_WEIGHTS)] * any(one.class_weights for one in shown),
        *[translated(ENCODERS)] * any("encoder" in one.classifier_settings for one in shown),
    ]
