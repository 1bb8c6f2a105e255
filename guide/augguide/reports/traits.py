"""The traits of a corpus that rules and trees ask about, in plain words."""

from collections.abc import Collection, Sequence

from augguide.locale import capitalised, either, say, translatable, translated
from augguide_rules.guide import Gap
from augguide_rules.traits import SIZES, TITLES

_TASKS = {"SA": translatable("two classes"), "EA": translatable("more than two classes")}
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


def task_title(task: str) -> str:
    return capitalised(translated(_TASKS[task]))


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


def on_gaps(gaps: Sequence[Gap]) -> str:
    template = "{kind} (datasets: {families})"
    kinds = ", ".join(say(template, kind=condition(gap.trait, [gap.value]), families=gap.families) for gap in gaps)
    return say(
        "Too little evidence for data with {task} and {kinds}.", task=translated(_TASKS[gaps[0].task]), kinds=kinds
    )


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
