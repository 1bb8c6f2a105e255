"""What `recommend` returns."""

from typing import Literal

from pydantic import BaseModel, JsonValue

from augguide.selection.profile import Profile
from augguide_rules.pipeline import Level, OfPipeline
from augguide_rules.rules import Choice, Rule

_LEADERS = 5


class Recommendation(OfPipeline):
    """A pipeline with what to expect of it, in macro-F1 points."""

    gain: float
    """Over the same classifier with nothing added and no weights."""
    net_gain: float
    """Over that classifier's best control: what new text adds."""
    advantage: float
    """Over a plain svm."""
    interval: tuple[float, float]
    """Where the advantage falls on nine new corpora in ten."""
    level: Level | None
    """Only a technique that adds text has one."""
    backed: bool
    """Whether the evidence allows advising it."""
    rules: list[Rule]
    """The one that grades its technique, with this pipeline's own figures."""
    families: int
    seconds: float
    """To train it once on one core, with nothing cached."""
    classifier_settings: dict[str, JsonValue] = {}
    """Those that the evidence chooses for this corpus, such as the encoder."""
    command: str


class Help(BaseModel):
    """Something that the user could bring."""

    what: Literal["examples", "unlabelled texts", "twice the labels"]
    gain: float
    """The points expected over training the first choice's classifier on the rows as they are."""


class Advice(BaseModel):
    profile: Profile
    augment: bool
    """Whether the first recommendation adds new text."""
    summary: list[str]
    """The advice in a few plain sentences."""
    next_step: str
    """The simplest command that checks the advice and trains a model."""
    details: list[str]
    """More on what was passed over."""
    recommendations: list[Recommendation]
    """Best first, and those that are not backed last."""
    most_helpful: list[Help]
    """The largest gain first."""
    path: list[str]
    """The branches that this corpus takes through its task's tree."""
    rules: list[Rule]
    """Those that apply to this corpus with the first choice's classifier."""
    choices: list[Choice]
    """What speaks for that classifier, its settings and its weighting."""
    avoid: list[Rule]
    """Those of `rules` that do harm, worst first."""
    with_unlabelled: list[Recommendation]
    """Where no pool was given: for each classifier, the best use of one."""
    caveats: list[str]

    @property
    def leaders(self) -> list[Recommendation]:
        return [item for item in self.recommendations if item.backed][:_LEADERS]
