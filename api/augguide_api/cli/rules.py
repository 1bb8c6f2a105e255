"""What `rules` prints: the tables, the rows behind a rule, and the trees."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from augguide import AugguideError
from augguide.locale import say
from augguide.locale.names import explained, key_to
from augguide.reports.rules import (
    choice_evidence,
    choice_sentence,
    key_to_notation,
    key_to_rules,
    key_to_runs,
    rule_evidence,
    rule_sentence,
)
from augguide.reports.traits import on_gaps, task_title
from augguide.reports.trees import Branch, branches_of, key_to_trees
from augguide.selection.evidence import runs_behind, trees
from augguide.workflows.options import RulesOptions
from augguide.workflows.rules import Matches, matching
from augguide_api.cli.terminal import bulleted, columns, show, show_json, wrapped
from augguide_rules.guide import Tree
from augguide_rules.rules import Choice, Rule
from augguide_rules.traits import Task

if TYPE_CHECKING:
    from augguide_rules.effects import Compared


def rule_lines(rule: Rule, *, notation: bool = True) -> list[str]:
    rest = (wrapped(line, "      ") for line in (rule_evidence(rule), *[rule.text] * notation))
    return [wrapped(rule_sentence(rule), "  ", f"{rule.number}. "), *rest]


def choice_lines(choices: Sequence[Choice]) -> list[str]:
    title = say("The choice of classifier, encoder and class weights")
    return bulleted(title, (f"{choice_sentence(choice)} {choice_evidence(choice)}" for choice in choices))


def _table_lines(found: Matches, *, plain: bool) -> Iterator[str]:
    for task, of_task in groupby(found.rules, key=lambda rule: rule.task):
        for is_poor, table in groupby(of_task, key=lambda rule: rule.level == "Poor"):
            kind = say("Poor rules: under 1 point") if is_poor else say("Good rules: 1 point or more")
            yield f"{task_title(task)} ({task}). {kind}"
            yield from (*(line for rule in table for line in rule_lines(rule)), "")
        if thin := [gap for gap in found.gaps if gap.task == task]:
            yield from (wrapped(on_gaps(thin)), "")
    if not (found.rules or found.choices):
        yield say("No rule matches.")
        return
    if found.rules:
        yield say("Add --rows N to see the runs behind rule N.")
    yield from choice_lines(found.choices)
    names = [name for rule in found.rules for name in (*rule.classifiers, *rule.techniques)]
    names += [name for choice in found.choices for name in choice.classifiers]
    parts = key_to(pipeline for choice in found.choices for pipeline in (choice.use, choice.against))
    key = key_to_rules(found.rules, found.choices, plain=plain) + [key_to_notation()] * bool(found.rules)
    key += explained(names) + parts
    yield from bulleted(say("Key"), dict.fromkeys(key))


def _result_lines(results: "Sequence[Compared]") -> list[str]:
    heads = (say("Corpus"), say("Rows"), say("Repeat"), say("Technique"), say("Classifier"), say("Class weights"))
    cells = (
        (
            *(run.corpus, run.rows, run.repeat, run.technique, run.classifier),
            say("yes") if run.class_weights else say("no"),
            *(run.added_rows, f"{run.macro_f1:.1f}", f"{run.gain:+.1f}", f"{run.net_gain:+.1f}"),
        )
        for run in results
    )
    figures = (say("Added rows"), "macro-F1", say("Gain"), say("From new text"))
    return columns([(*heads, *figures), *cells])


def _branch_lines(branches: Sequence[Branch], indent: str) -> Iterator[str]:
    for branch in branches:
        yield f"{indent}{branch.answer}{': ' * bool(branch.outcome)}{branch.outcome}"
        yield from _branch_lines(branch.branches, indent + "|   ")


def _tree_lines(grown: dict[Task, Tree]) -> Iterator[str]:
    for task, root in grown.items():
        yield from (f"{task_title(task)} ({task})", *_branch_lines(branches_of(root), "  "), "")
    yield from bulleted(say("Key"), key_to_trees(*grown.values()))[1:]


def show_trees(options: RulesOptions, *, has_others: bool, as_json: bool) -> None:
    shown = options.given("task", "classifier", "results", "aspects")
    if has_others or options.given().keys() - shown.keys():
        raise AugguideError(say("--tree shows whole trees. Of the filters, give it only --task and --classifier."))
    grown = trees(**shown)
    show_json(grown) if as_json else show(*_tree_lines(grown))


def show_rules(file: Path | None, options: RulesOptions, rows: int | None, *, choices: bool, as_json: bool) -> None:
    found = matching(options, file)
    if choices:
        found = found._replace(rules=[])
    if rows is None:
        if as_json:
            return show_json(found.choices if choices else found.rules)
        return show(*_table_lines(found, plain=options.baseline == "plain"))
    if not (rule := next((rule for rule in found.rules if rule.number == rows), None)):
        raise AugguideError(
            say("No rule {rows} matches. Leave out --rows to see the rules with their numbers.", rows=rows)
        )
    runs = runs_behind(rule, results=options.results, aspects=found.aspects)
    if as_json:
        return show_json(runs)
    key = [*key_to_rules([rule], plain=options.baseline == "plain"), key_to_notation()]
    key += key_to_runs() + explained(rule.classifiers + rule.techniques)
    return show(*rule_lines(rule), "", *_result_lines(runs), *bulleted(say("Key"), key))
