"""All that is derived from a results table. The shipped one is read from JSON, which keeps advice quick."""

from functools import cache

from pydantic import BaseModel

from augguide_rules.pipeline import Level, Pipeline
from augguide_rules.table import shipped_folder
from augguide_rules.traits import TITLES, VALUES, Conditions, Task, Traits

FILE_NAME = "guide.json"
FEATURES = [
    ("task", "SA"),
    ("task", "EA"),
    *((trait, value) for trait, values in VALUES.items() for value in values),
]


CLASSIFIER, FREE = "Classification", "free"
POOL, POOL_ANSWERS = "Unlabelled text", {False: "absent", True: "at hand"}
"""The trees' two questions that are not about traits, with their answers."""


def features(traits: Traits) -> list[float]:
    """A constant, then 1 for each of `FEATURES` that holds."""
    return [1.0, *(float(getattr(traits, trait) == value) for trait, value in FEATURES)]


class Rule(BaseModel):
    """Figures are means over families, in points. `interval` is of the graded one."""

    number: int
    """Its place in its list, from 1."""
    text: str
    task: Task
    level: Level
    harmful: bool
    graded_by: str
    """`gain` or `net_gain`."""
    gain: float
    net_gain: float
    interval: tuple[float, float]
    families: int
    held: int
    """The families that fell on the same side of 1 point as the others did without them."""
    pooled: bool
    """Whether the other task's corpora count too, as this task has too few families."""
    techniques: list[str]
    classifiers: list[str]
    class_weights: list[bool]
    conditions: Conditions


def rule_text(
    level: Level, techniques: list[str], classifiers: list[str], weights: list[bool], conditions: Conditions
) -> str:
    clauses = {
        "DA": techniques,
        "Classification": classifiers,
        "Weights": ["on" if weighted else "off" for weighted in weights] if len(weights) == 1 else [],
        **{TITLES[trait]: list(conditions[trait]) for trait in VALUES if trait in conditions},
    }
    return f"{level} WHEN " + " & ".join(
        f"{name} IS {' OR '.join(values)}" for name, values in clauses.items() if values
    )


class Finding(BaseModel):
    """One pipeline's own share of a rule."""

    rule: int
    """A position in `Guide.rules`."""
    gain: float
    net_gain: float
    interval: tuple[float, float]


class Cost(BaseModel):
    """CPU seconds of training, with nothing cached."""

    fixed: float
    per_thousand_words: float
    per_thousand_pool_words: float
    pool_rows: int
    """The most unlabelled texts that it takes."""

    def seconds(self, rows: int, mean_words: float, pool_rows: int = 0) -> float:
        """With a full pool, unless `pool_rows` is given."""
        pool = min(self.pool_rows, pool_rows or self.pool_rows)
        return self.fixed + (rows * self.per_thousand_words + pool * self.per_thousand_pool_words) * mean_words / 1000


class Evidence(BaseModel):
    """What is known of one pipeline."""

    pipeline: Pipeline
    findings: list[Finding]
    coefficients: list[float]
    """Its advantage is their dot product with `features`."""
    margin: float
    """Half the width of a 90% interval for its advantage on a new corpus."""
    cost: Cost
    measured_on: Conditions
    """The values of each trait that it met in enough families."""
    families: int

    @property
    def needs_pool(self) -> bool:
        return self.cost.pool_rows > 0


class Tree(BaseModel):
    """A question with a subtree for each answer, or a leaf that says what to use."""

    question: str | None = None
    branches: dict[str, "Tree"] = {}
    use: Pipeline | None = None
    advantage: tuple[float, float] | None = None
    """The least and the most that is expected of `use` over the corpora that reach this leaf."""

    def follow(self, traits: Traits, classifier: str | None, has_pool: bool) -> tuple[list[str], "Tree"]:
        """The branches that a corpus takes, and where it ends."""
        answers = {CLASSIFIER: classifier or FREE, POOL: POOL_ANSWERS[has_pool]}
        answers |= {title: getattr(traits, trait) for trait, title in TITLES.items()}
        for branch, subtree in self.branches.items():
            if answers[str(self.question)] in branch.split(" OR "):
                path, leaf = subtree.follow(traits, classifier, has_pool)
                return [f"{self.question} IS {branch}", *path], leaf
        return [], self

    @property
    def outcome(self) -> str:
        """A leaf in words."""
        low, high = (f"{round(points):+}" for points in self.advantage or (0, 0))
        return f"{self.use} ({low if low == high else f'{low} to {high}'})"

    def lines(self, indent: str = "") -> list[str]:
        lines = []
        for answer, branch in self.branches.items():
            outcome = f": {branch.outcome}" if branch.use else ""
            lines += [f"{indent}{self.question} IS {answer}{outcome}", *branch.lines(indent + "|   ")]
        return lines


class Gap(BaseModel):
    """A kind of corpus with too few families for a rule of its own."""

    task: Task
    trait: str
    value: str
    families: int

    def __str__(self) -> str:
        return f"{TITLES[self.trait]} IS {self.value}"

    def holds_for(self, traits: Traits) -> bool:
        return traits.task == self.task and getattr(traits, self.trait) == self.value


class Scope(BaseModel):
    """What the table covers."""

    corpora: int
    families: int
    languages: list[str]
    least_rows: int
    most_rows: int
    gaps: list[Gap]
    engines: dict[str, str]
    """By classifier, the pretrained models that it was measured with."""


class Guide(BaseModel):
    scope: Scope
    rules: list[Rule]
    plain_rules: list[Rule]
    """The paper's view: unweighted pipelines, all graded by gain."""
    evidence: list[Evidence]
    trees: dict[Task, Tree] = {}


@cache
def shipped_guide(*, aspects: bool = False) -> Guide:
    return Guide.model_validate_json((shipped_folder(aspects=aspects) / FILE_NAME).read_bytes())
