"""All that is derived from a results table. The shipped one is read from JSON, which keeps advice quick."""

from collections.abc import Iterable
from functools import cache

from pydantic import BaseModel

from augguide_rules.figures import Figures
from augguide_rules.pipeline import Pipeline
from augguide_rules.rules import Group
from augguide_rules.table import shipped_folder
from augguide_rules.traits import TITLES, Conditions, Task, Traits

FILE_NAME = "guide.json"
ANY_TASK = "any"
FREE = "free"
"""In the place of a classifier's name, where the user has fixed none."""
POOL, POOL_ANSWERS = "Unlabelled text", {False: "absent", True: "at hand"}
"""The trees' one question that is not about a trait, with its answers."""


class Finding(Figures):
    """A leaf of the estimator, for one pipeline."""

    conditions: Conditions
    by_family: dict[str, float] = {}
    """The net gains of new text that may be advised."""


def finding_for(findings: Iterable[Finding], traits: Traits) -> Finding | None:
    return next((finding for finding in findings if traits.meet(finding.conditions)), None)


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
    against: Pipeline | None = None
    """What its findings are measured from. New text is measured from the best control, and the usual one has none."""
    findings: list[Finding] = []
    doubling: list[Finding] = []
    """What twice the rows add, for a classifier with nothing added."""
    margins: dict[str, float] = {}
    """By size, half the width of a 90% interval for its advantage on a new corpus."""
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

    def follow(self, traits: Traits, has_pool: bool) -> tuple[list[str], "Tree"]:
        """The branches that a corpus takes, and where it ends."""
        answers = {POOL: POOL_ANSWERS[has_pool]} | {title: getattr(traits, trait) for trait, title in TITLES.items()}
        for branch, subtree in self.branches.items():
            if answers[str(self.question)] in branch.split(" OR "):
                path, leaf = subtree.follow(traits, has_pool)
                return [f"{self.question} IS {branch}", *path], leaf
        return [], self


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
    usual: Pipeline
    """The best classifier with nothing added. The advice leaves it only for a clear reason."""
    evidence: list[Evidence]
    rules: list[Group] = []
    plain_rules: list[Group] = []
    """The paper's view: unweighted pipelines, all graded by gain."""
    choices: dict[str, list[Group]] = {}
    """By task, or `ANY_TASK`."""
    trees: dict[str, dict[Task, Tree]] = {}
    """By the classifier that is fixed, or `FREE`."""


@cache
def shipped_guide(*, aspects: bool = False) -> Guide:
    return Guide.model_validate_json((shipped_folder(aspects=aspects) / FILE_NAME).read_bytes())
