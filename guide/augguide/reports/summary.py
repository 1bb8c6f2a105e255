"""A run's answer in sentences."""

from collections import defaultdict

from augguide.corpus import Corpus
from augguide.evaluation.dataset import Dataset
from augguide.evaluation.estimate import wilson_interval
from augguide.evaluation.metrics import METRICS, Metric
from augguide.locale import capitalised, listed, named, say
from augguide.locale.names import key_to
from augguide.reports.advice import on_language
from augguide.reports.goals import on_goal, on_goal_in_test
from augguide.reports.rules import span
from augguide.selection.result import Candidate, NetGain, RunResult, TestScores


def metric_name(metric: Metric) -> str:
    names = {"macro_f1": "macro-F1", "weighted_f1": say("weighted F1"), "accuracy": say("accuracy")}
    return (names | {"average_precision": say("average precision"), "weighted_kappa": say("weighted kappa")})[metric]


def _title(one: Candidate | RunResult) -> str:
    return (
        say("{pipeline}, tuned on your rows", pipeline=named(one.pipeline)) if one.fine_tuned else named(one.pipeline)
    )


def candidate_title(candidate: Candidate, result: RunResult) -> str:
    """It names the encoder where the candidates differ in theirs."""
    title = _title(candidate)
    if candidate.encoders and len({tuple(one.encoders) for one in result.candidates if one.encoders}) > 1:
        return f"{title} ({' + '.join(name.rpartition('/')[2] for name in candidate.encoders)})"
    return title


def size_and_speed(candidate: Candidate) -> list[str]:
    size, time = candidate.megabytes, candidate.milliseconds_a_text
    if size is None or time is None:
        return ["", ""]
    return [f"{_rounded(size)} MB", say("{time} ms a text", time=_rounded(time))]


def _rounded(figure: float) -> str:
    return "<0.1" if figure < 0.1 else f"{figure:,.{int(figure < 10)}f}"


def key_of(result: RunResult) -> list[str]:
    """What the score and the candidates' names mean."""
    meanings = {
        "macro_f1": say("Macro-F1 is a score from 0 to 100 in which all classes count alike."),
        "weighted_f1": say("Weighted F1 is a score from 0 to 100 in which larger classes count for more."),
        "accuracy": say("Accuracy is how many texts in 100 get the right label."),
        "average_precision": say("Average precision is 100 where all texts of the class to catch are ranked first."),
        "weighted_kappa": say("Weighted kappa is 0 for chance and 100 for no error, and far misses cost more."),
    }
    return [meanings[result.metric], *key_to(candidate.pipeline for candidate in result.candidates)]


def _on_model(result: RunResult) -> str:
    template = (
        "The model is {pipeline}. On new texts like these, expect a score of {score:.1f} out of 100 ({metric}; "
        "90% interval {span})."
    )
    figures = {"metric": metric_name(result.metric), "score": result.score, "span": span(result.interval, "")}
    return " ".join([say(template, pipeline=_title(result), **figures), *_on_choice(result)])


def _on_choice(result: RunResult) -> list[str]:
    """Why this model: how it stands to the advice, and to the top score."""
    scored = [one for one in result.candidates if one.score is not None]
    chosen, advised = (next((one for one in scored if getattr(one, mark)), None) for mark in ("chosen", "advised"))
    if not (chosen and advised):
        return []
    found = []
    if result.first_choice not in (None, advised.pipeline):
        template = "The advice was {pipeline}, which failed or did not fit in the time budget."
        found.append(say(template, pipeline=named(result.first_choice or advised.pipeline)))
    elif chosen is not advised:
        template = "It was chosen because it did better on your rows than the advice, {pipeline}."
        found.append(say(template, pipeline=candidate_title(advised, result)))
    elif result.fixed:
        found.append(say("It follows the options that you gave."))
    else:
        found.append(say("It is what the benchmark advises for data like yours."))
    top = max(scored, key=lambda one: (one.score, one is chosen))
    if top is chosen:
        return found + [say("Nothing else that was tried scored higher.")] * (len(scored) > 1)
    if top is advised:
        template = "Its score is shown lower all the same, since a winner's score is cut by what may have been luck."
        return [*found, say(template)]
    if all(getattr(top, part) == value for part, value in result.fixed.items()):
        template = "{pipeline} scored {score:.1f}, but a lead so small may be luck, and is no reason to switch."
    else:
        template = "{pipeline} scored {score:.1f}, but your options rule it out."
    return [*found, say(template, pipeline=capitalised(candidate_title(top, result)), score=top.score)]


def _on_augmentation(result: RunResult) -> str:
    if not (gain := result.net_gain):
        if any(item.status == "no time" and not item.pipeline.is_control for item in result.candidates):
            return say("Augmentation with new text was not tried, for lack of time.")
        template = (
            "Augmentation with new text was not tried: you ruled it out, or the benchmark gives no technique a real "
            "chance on data like yours. --technique tries one all the same."
        )
        return say(template)
    verdicts = {"helps": say("Augmentation helps"), "hurts": say("Augmentation hurts")}
    sentence = say(
        "{verdict}: {pipeline} scored {points:+.1f} points against {control} ({low:+.1f} to {high:+.1f}).",
        verdict=verdicts.get(result.verdict, say("Augmentation has no clear effect")),
        pipeline=named(gain.pipeline),
        points=gain.points,
        control=named(gain.control),
        low=gain.interval[0],
        high=gain.interval[1],
    )
    return f"{sentence} {_on_undecided(result, gain)}" if result.verdict == "no clear effect" else sentence


def _on_undecided(result: RunResult, gain: NetGain) -> str:
    if gain.expected is None:
        return say("Your rows cannot show whether that is luck, and the benchmark has no figure for this pair.")
    template = (
        "Your rows cannot show whether that is luck. On data like yours, the benchmark expects {points:+.1f} points."
    )
    reasons = {
        (True, True): say("So the new rows were kept."),
        (False, False): say("So the new rows were left out."),
        (False, True): say("Weighed with what your rows show, that is too little to keep the new rows."),
        (True, False): say("The new rows were kept, because your rows lean their way."),
    }
    reason = reasons[is_kept := result.pipeline == gain.pipeline, gain.expected > 0]
    if is_kept and "technique" in result.fixed:
        reason = say("The new rows were kept, as you asked.")
    return f"{say(template, points=gain.expected)} {reason}"


def _on_test(test: TestScores) -> str:
    template = (
        "On the {rows:,} test rows: accuracy {accuracy:.1f}, macro-F1 {macro_f1:.1f}, weighted F1 {weighted_f1:.1f}."
    )
    sentence = say(template, **dict(test))
    if not test.unseen:
        return f"{sentence} {say('All their texts also occur in training, so this says nothing of new texts.')}"
    template = (
        "Without the {seen:,} whose text also occurs in training: accuracy {accuracy:.1f}, macro-F1 {macro_f1:.1f}."
    )
    without = say(template, seen=test.seen_in_training, **dict(test.unseen))
    return f"{sentence} {without if test.seen_in_training else say('None of their texts occurs in training.')}"


def _on_surprise(result: RunResult, test: TestScores) -> list[str]:
    """Where the test score misses the interval by more than the test file's own size explains."""
    if result.metric not in METRICS:  # They are no shares of the test rows.
        return []
    low, high = wilson_interval(getattr(test, result.metric), test.rows)
    if high < result.interval[0]:
        template = (
            "That is far below the expected score. The test texts may come from another source or time, their labels "
            "may follow other rules, or your training rows may share authors or edited copies that the check could "
            "not see. If a column names the author or the source, give it with --group."
        )
    elif low > result.interval[1]:
        template = (
            "That is far above the expected score. The test texts may be easier, their classes may come in other "
            "shares, or they may share authors or edited copies with your training rows."
        )
    else:
        return []
    return [say(template)]


def notes_on(corpus: Corpus, test: Corpus | None, dataset: Dataset) -> list[str]:
    """What was set aside, or could not be checked."""
    template = "Set aside {rows:,} rows that augment added earlier, since they would carry test texts into training."
    notes = [say(template, rows=one.reading.added_rows) for one in (corpus, test) if one and one.reading.added_rows]
    if dataset.multi_label:
        template = (
            "A text can have several labels, or none. Each label has its own threshold, set on held-out rows. Macro-F1 "
            "averages the labels' F1, and accuracy counts a text as right only if all its labels are."
        )
        notes.append(say(template))
    groups = defaultdict(set)
    for example in dataset.examples:
        for label in example.labels:
            groups[label].add(example.group)
    if lone := [repr(label) for label, found in groups.items() if len(found) == 1]:
        template = (
            "Classes with a single text or group cannot be both learnt and tested, so their part of the score is "
            "judged from the other classes: {classes}."
        )
        notes.append(say(template, classes=listed(lone)))
    return notes


def answer_of(result: RunResult) -> list[str]:
    language = on_language(result.profile, result.measured_languages)
    return [*language, _on_model(result), *on_goal(result), _on_augmentation(result)]


def summary_of(result: RunResult) -> list[str]:
    """The answer, and more for a test file."""
    test = result.test
    return answer_of(result) + ([_on_test(test), *on_goal_in_test(test), *_on_surprise(result, test)] if test else [])
