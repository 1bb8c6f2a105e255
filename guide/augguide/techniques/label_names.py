"""A few sentences for each class, made from its name or its description."""

from collections.abc import Collection

from augguide.corpus import Example
from augguide.locale import translatable
from augguide.techniques.base import Copies, Technique
from augguide.techniques.descriptions import wordings
from augguide.techniques.quota import Quota

TEMPLATES = {
    "es": [
        "{}",
        "Esto es {}.",
        "Un texto sobre {}.",
        "Este mensaje expresa {}.",
        "Se trata de {}.",
        "Un ejemplo de {}.",
    ],
    "pt": [
        "{}",
        "Isto é {}.",
        "Um texto sobre {}.",
        "Esta mensagem expressa {}.",
        "Trata-se de {}.",
        "Um exemplo de {}.",
    ],
    "en": [
        "{}",
        "This is {}.",
        "A text about {}.",
        "This message expresses {}.",
        "It is about {}.",
        "An example of {}.",
    ],
}


class LabelNames(Technique):
    """`copies` is the number of sentences a class."""

    name = "label-names"
    version = 2
    is_quick = True
    multi_label = True
    writes_by_class = True
    copies: Copies = 6
    descriptions: dict[str, str] = {}

    def check(self, language: str, classes: Collection[str]) -> None:
        super().check(language, classes)
        wordings(self.name, self.descriptions, classes, language)

    def generate(self, quota: Quota) -> None:
        worded = wordings(self.name, self.descriptions, set(quota.labels), quota.language)
        templates = TEMPLATES[quota.language][: self.copies]
        for label in sorted({quota.labels[source] for source in quota.remaining}):
            quota.unmade[translatable("there are no more templates")] += (self.copies or len(templates)) - len(
                templates
            )
            for template in templates:
                if refusal := quota.add(Example(template.format(worded[label]), label, ())):
                    quota.unmade[refusal] += 1
        quota.remaining.clear()
