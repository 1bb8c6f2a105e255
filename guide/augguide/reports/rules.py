"""Rules and trees in plain words. `rules` prints them without loading what reads a corpus."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from augguide.locale import capitalised, either, named, say, translatable, translated
from augguide.locale.names import key_to, settings_title, title_of
from augguide_rules.guide import POOL, POOL_ANSWERS, Gap, Tree
from augguide_rules.pipeline import Pipeline
from augguide_rules.rules import Choice, Rule
from augguide_rules.traits import SIZES, TITLES, Conditions

_TASKS = {"SA": translatable("two classes"), "EA": translatable("more than two classes")}
_LEVELS = {
    "Very good": translatable("Very good"),
    "Good": translatable("Good"),
    "Slight": translatable("Slight"),
    "Poor": translatable("Poor"),
}
_VALUES: dict[tuple[str, ...], str] = {
    ("task", "SA"): _TASKS["SA"],
    ("task", "EA"): _TASKS["EA"],
    ("coverage", "own"): translatable("classes of your own"),
    ("coverage", "common"): translatable("common classes other than feelings"),
    ("coverage", "feelings"): translatable("classes of feeling"),
    ("coverage", "common", "feelings"): translatable("common classes"),
    ("coverage", "own", "common"): translatable("classes other than feelings"),
    ("classes", "some"): translatable("under 25 classes"),
    ("classes", "many"): translatable("25 classes or more"),
    ("language", "other"): translatable("texts that are not in English"),
    ("language", "en"): translatable("texts in English"),
    ("length", "short"): translatable("short texts"),
    ("length", "medium"): translatable("texts of medium length"),
    ("length", "long"): translatable("long texts"),
    ("length", "short", "medium"): translatable("short or medium texts"),
    ("length", "medium", "long"): translatable("medium or long texts"),
    ("formality", "formal"): translatable("formal texts"),
    ("formality", "informal"): translatable("informal texts"),
    ("imbalance", "low"): translatable("even classes"),
    ("imbalance", "medium"): translatable("uneven classes"),
    ("imbalance", "high"): translatable("very uneven classes"),
    ("imbalance", "low", "medium"): translatable("classes that are not very uneven"),
    ("imbalance", "medium", "high"): translatable("uneven or very uneven classes"),
    ("support", "few"): translatable("under 20 rows a class"),
    ("support", "enough"): translatable("20 rows a class or more"),
}
_TRAITS = {title: trait for trait, title in TITLES.items()}


def task_title(task: str) -> str:
    return capitalised(translated(_TASKS[task]))


def level_title(level: str) -> str:
    return translated(_LEVELS[level])


def status_title(status: str) -> str:
    """Of a run that has no score."""
    return {"failed": say("failed"), "not applicable": say("not applicable")}.get(status, status)


def _rows(sizes: Sequence[str]) -> str:
    least, beyond = SIZES[sizes[0]], next((rows for rows in SIZES.values() if rows > SIZES[sizes[-1]]), None)
    if not beyond:
        return say("{least:,} rows or more", least=least)
    if not least:
        return say("under {beyond:,} rows", beyond=beyond)
    return say("{least:,} to {most:,} rows", least=least, most=beyond - 1)


def condition(trait: str, values: Sequence[str]) -> str:
    if trait == "size":
        return _rows(values)
    together = _VALUES.get((trait, *values))
    return translated(together) if together else either([translated(_VALUES[trait, value]) for value in values])


def _when(conditions: Conditions) -> str:
    kinds = "; ".join(condition(trait, values) for trait, values in conditions.items())
    return f" {say('When you have: {conditions}.', conditions=kinds)}" if kinds else ""


def span(interval: tuple[float, float], sign: str = "+") -> str:
    low, high = (f"{end:{sign}.1f}" for end in interval)
    return say("{low} to {high}", low=low, high=high)


def rule_subject(rule: Rule) -> str:
    """What it is about, and when it holds."""
    subject = say(
        "{what}, for {classifiers}",
        what=either(list(map(title_of, rule.techniques))),
        classifiers=either(list(map(title_of, rule.classifiers))),
    )
    if len(rule.class_weights) == 1:
        subject += ", " + (say("with class weights") if rule.class_weights[0] else say("without class weights"))
    return f"{capitalised(subject)}.{_when(rule.conditions)}"


def rule_sentence(rule: Rule) -> str:
    return f"{level_title(rule.level)}. {rule_subject(rule)}"


def rule_evidence(rule: Rule) -> str:
    if rule.graded_by == "gain":
        template = "{points:+.1f} points against the same classifier with nothing added (90% interval {span})."
    else:
        template = "{points:+.1f} points against the best choice without new text (90% interval {span})."
    return " ".join(
        [
            say(template, points=rule.points, span=span(rule.interval)),
            *[say("It does harm.")] * rule.harmful,
            say("It helped on {helped} of {families} datasets.", **dict(rule)),
            *[say("Too few had this number of classes, so those with any number count.")] * rule.pooled,
        ]
    )


def choice_parts(choice: Choice) -> tuple[str, str]:
    """What is chosen, and what it is compared with."""
    use, against = choice.use, choice.against
    if use.classifier != against.classifier:
        return title_of(use.classifier), title_of(against.classifier)
    if use.classifier_settings:
        what, other = settings_title(use.classifier_settings), say("the usual settings")
    elif use.technique == "none":
        what, other = say("class weights"), say("no weights")
    else:
        what, other = title_of(use.technique), say("class weights alone")
    return say(
        "{what}, for {classifiers}", what=what, classifiers=either(list(map(title_of, choice.classifiers)))
    ), other


def choice_sentence(choice: Choice) -> str:
    what, other = choice_parts(choice)
    template = "{what}: {points:+.1f} points against {other}."
    return say(template, what=capitalised(what), points=choice.points, other=other) + _when(choice.conditions)


def choice_evidence(choice: Choice) -> str:
    template = "It was better on {helped} of {families} datasets (90% interval {span})."
    return say(template, span=span(choice.interval), **dict(choice))


class Branch(NamedTuple):
    answer: str
    outcome: str
    """What to use, if it is a leaf."""
    adds_text: bool
    is_taken: bool
    branches: list["Branch"]


def _answer(question: str | None, answer: str) -> str:
    if question == POOL:
        return say("You have unlabelled texts") if answer == POOL_ANSWERS[True] else say("You have no unlabelled texts")
    return capitalised(condition(_TRAITS[str(question)], answer.split(" OR ")))


def _branch(answer: str, tree: Tree, path: Sequence[str] | None) -> Branch:
    """`path` is None off the corpus's way."""
    steps = {answer: f"{tree.question} IS {answer}" for answer in tree.branches}
    onward = [
        _branch(_answer(tree.question, step), rest, path[1:] if path and path[0] == steps[step] else None)
        for step, rest in tree.branches.items()
    ]
    outcome, adds_text = (named(tree.use), not tree.use.is_control) if tree.use else ("", False)
    return Branch(answer, outcome, adds_text, path is not None, onward)


def branches_of(tree: Tree, path: Sequence[str] | None = None) -> list[Branch]:
    """`path` is as `Tree.follow` gives it. A tree that asks nothing is one line."""
    root = _branch(say("Any data"), tree, path)
    return root.branches or [root]


def leaves_of(*trees: Tree) -> list[Pipeline]:
    return [use for tree in trees for use in ([tree.use] if tree.use else leaves_of(*tree.branches.values()))]


def on_gaps(gaps: Sequence[Gap]) -> str:
    template = "{kind} (datasets: {families})"
    kinds = ", ".join(say(template, kind=condition(gap.trait, [gap.value]), families=gap.families) for gap in gaps)
    return say(
        "Too little evidence for data with {task} and {kinds}.", task=translated(_TASKS[gaps[0].task]), kinds=kinds
    )


def on_points() -> str:
    return say("Points are of macro-F1, a score from 0 to 100 in which all classes count alike.")


def key_to_traits(traits: Collection[str] = tuple(TITLES)) -> list[str]:
    found = []
    if "coverage" in traits:
        template = (
            "Common classes are those that Augguide has written examples of, judging by their names. Classes of "
            "feeling are those on polarity, emotions or offence. Any others are your own."
        )
        found.append(say(template))
    if "length" in traits:
        found.append(say("Short texts have under 15 words on average, and long ones over 40."))
    if "imbalance" in traits:
        template = (
            "Classes are uneven where the largest has 1.5 times the rows of the smallest, and very uneven from 5."
        )
        found.append(say(template))
    return found


def key_to_notation() -> str:
    template = (
        "The line with WHEN is the same rule in the notation of the paper that Augguide builds on: DA is the "
        "technique, Samples the rows (XS, S, M and L begin at 0, 60, 300 and 1,500), SA two classes and EA more."
    )
    return say(template)


def key_to_rules(rules: Sequence[Rule], choices: Sequence[Choice] = (), *, plain: bool = False) -> list[str]:
    grading = translatable(
        "A technique is compared with adding nothing, and with the best choice without new text, which is the best "
        "of adding nothing, class weights and repeated rows. The smaller gain counts."
    )
    return [
        on_points(),
        *[
            say("Very good is 5 points or more, good is 3 to 5, slight is 1 to 3, and poor is less."),
            say("Each technique is compared with adding nothing, and no class is weighted.") if plain else say(grading),
        ]
        * bool(rules),
        say("Datasets that share texts count as one. To help or to be better on one is to gain a point or more."),
        *key_to_traits(set[str]().union(*(one.conditions for one in rules), *(one.conditions for one in choices))),
    ]


def key_to_runs() -> list[str]:
    return [
        say("The gain is the points over the same classifier with nothing added."),
        say("“From new text” is the lead over the same classifier's best choice without new text."),
        say(
            "A rule averages them over the repeats, then within each set of datasets that share texts, then "
            "over those sets."
        ),
    ]


def key_to_trees(*trees: Tree) -> list[str]:
    how = say("Follow the lines that are true of your data. The last one says what to use.")
    return [how, *key_to_traits(_asked(trees)), *key_to(leaves_of(*trees))]


def _asked(trees: Iterable[Tree]) -> set[str]:
    return {trait for tree in trees for trait in (_TRAITS.get(str(tree.question), ""), *_asked(tree.branches.values()))}
