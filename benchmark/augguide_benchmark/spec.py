"""A benchmark's description: corpora, sizes, repeats and grids of pipelines, in a small TOML file."""

import math
import tomllib
from itertools import chain, product
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from augguide.errors import AugguideError, unknown_name
from augguide.locale import say
from augguide_benchmark.manifest import Entry
from augguide_rules.pipeline import Pipeline
from augguide_rules.table import spelt

_SHIPPED = Path(__file__).parent / "specs"


class Grid(BaseModel):
    model_config = ConfigDict(extra="forbid")

    techniques: list[str]
    classifiers: list[str]
    class_weights: list[bool] = [False, True]
    settings: dict[str, list[Any]] = {}
    """For each of the techniques, the values to try in every combination. Rules use only rows that have none."""
    classifier_settings: list[dict[str, Any]] = [{}]
    """The classifiers run once with each. The advice can choose among them."""
    corpora: list[str] | None = None
    """Those of the spec's corpora that this grid runs on; all if left out."""
    sizes: list[PositiveInt] | None = None
    """Those of the spec's sizes that this grid runs at; all if left out."""
    largest_only: bool = False
    """Run only at the largest size that a corpus allows."""
    most_words: float = math.inf
    """Leave out corpora whose texts have more words on average. Encoding them costs the most."""
    repeats: PositiveInt | None = None
    """Run only in so many of the spec's repeats."""

    @property
    def variants(self) -> list[str]:
        """Each combination of settings, as the results table spells it."""
        combinations = (dict(zip(self.settings, values, strict=True)) for values in product(*self.settings.values()))
        return list(map(spelt, combinations))

    def pipelines(self, corpus: str, size: int, repeat: int, is_largest: bool, mean_words: float) -> list[Pipeline]:
        return [
            Pipeline(technique=technique, classifier=classifier, class_weights=weighted, classifier_settings=settings)
            for technique, classifier, settings, weighted in product(
                self.techniques, self.classifiers, self.classifier_settings, self.class_weights
            )
            if corpus in (self.corpora or [corpus])
            and size in (self.sizes or [size])
            and repeat < (self.repeats or math.inf)
            and (is_largest or not self.largest_only)
            and mean_words <= self.most_words
        ]


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid")

    corpora: list[str] | None = None
    """Names in the manifest; all of them if left out."""
    corpus: list[Entry] = []
    """Corpora to run in place of the manifest's, with their files under the corpora folder."""
    sizes: list[PositiveInt]
    repeats: PositiveInt
    repeats_by_size: dict[PositiveInt, PositiveInt] = {}
    """Fewer repeats for the costly sizes."""
    grid: list[Grid]
    overrides: dict[str, dict[str, Any]] = Field(default={}, validation_alias=AliasChoices("overrides", "thrift"))
    """By technique or classifier, cheaper settings that stand in for its defaults. `engine` records them."""

    def runs(
        self, corpus: str, size: int, repeat: int, is_largest: bool, mean_words: float
    ) -> list[tuple[str, Pipeline]]:
        """The settings and pipelines for one sample, each once however many grids name it."""
        grids = (
            product(grid.variants, grid.pipelines(corpus, size, repeat, is_largest, mean_words)) for grid in self.grid
        )
        return list(dict.fromkeys(chain.from_iterable(grids)))


def read_spec(name: str) -> Spec:
    """A shipped spec by its name, or a TOML file."""
    shipped = {path.stem: path for path in sorted(_SHIPPED.glob("*.toml"))}
    if name not in shipped and not Path(name).is_file():
        raise unknown_name("spec or spec file", name, shipped)
    try:
        return Spec.model_validate(tomllib.loads(shipped.get(name, Path(name)).read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        problem = error.errors()[0]
        raise AugguideError(
            say(
                "The spec {name} has a bad {names}: {msg}.",
                name=name,
                names=".".join(map(str, problem["loc"])),
                msg=problem["msg"],
            )
        ) from error
    except ValueError as error:
        raise AugguideError(say("The spec {name} is not TOML: {error}.", name=name, error=error)) from error
