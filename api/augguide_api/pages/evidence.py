"""The rules, the trees, and the results and corpora behind them."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from flask import Blueprint, Response, abort, request

import augguide
from augguide.locale.names import menu_entry
from augguide.reports.rules import level_title
from augguide.reports.traits import on_gaps
from augguide.selection.evidence import results_behind, runs_behind, trees
from augguide.workflows.options import RuleFilters, RulesOptions
from augguide.workflows.rules import matching
from augguide_api.http.advice import TreeFilter
from augguide_api.http.results import ResultFilter, as_csv, measured
from augguide_api.pages.rendering import page, query
from augguide_rules.comparison import baselines, compare_techniques
from augguide_rules.effects import Effects, measure_effects
from augguide_rules.guide import shipped_guide
from augguide_rules.pipeline import LEVELS
from augguide_rules.table import Result
from augguide_rules.traits import TASKS

routes = Blueprint("evidence", __name__)

_RESULTS_A_PAGE = 100
_CREDIT_COLUMNS = ("name", "family", "rows", "classes", "credit", "licence", "source")


def _runs(results: Sequence[Result]) -> dict[str, Any]:
    """A page of them, each beside its baseline."""
    start = max(0, request.args.get("start", 0, int))
    shown = slice(start, start + _RESULTS_A_PAGE)
    runs = list(zip(results[shown], baselines(results[shown], results_behind()), strict=True))
    return {"runs": runs, "shown": shown, "total": len(results)}


@cache
def _effects() -> Effects:
    return measure_effects(results_behind())


def _credits() -> list[dict[str, str]]:
    """The manual's table of corpora is the one place where they are written."""
    lines = (files("augguide_api.pages") / "corpora.md").read_text("utf-8").splitlines()
    rows = (line.replace("`", "").strip("| ").split(" | ") for line in lines if line.startswith("| `"))
    return [dict(zip(_CREDIT_COLUMNS, row, strict=True)) for row in rows if len(row) == len(_CREDIT_COLUMNS)]


@routes.get("/rules")
def rules() -> Response:
    wanted = RulesOptions(**query(RuleFilters).given() | {"aspects": False})
    found = matching(wanted)
    levels = {level: level_title(level) for level in LEVELS}
    scope = shipped_guide().scope
    gaps = {task: on_gaps(thin) for task in TASKS if (thin := [gap for gap in scope.gaps if gap.task == task])}
    return page(
        "rules.html", rules=found.rules, choices=found.choices, wanted=wanted, levels=levels, scope=scope, gaps=gaps
    )


@routes.get("/rules/<any(control,plain):baseline>/<int(min=1):number>")
def rule(baseline: str, number: int) -> Response:
    listed = augguide.rules(baseline=baseline, **query(RuleFilters).given("technique", "classifier"))
    found = next((one for one in listed if one.number == number), None) or abort(404)
    return page("rule.html", rule=found, **_runs(runs_behind(found)))


@routes.get("/results")
def results() -> Response:
    wanted = query(ResultFilter)
    rows = wanted.rows()
    choices: dict[str, Any] = {column: measured(column) for column in ("corpus", "size")}
    choices |= {column: {name: menu_entry(name) for name in measured(column)} for column in ("technique", "classifier")}
    comparisons = compare_techniques(rows, _effects())
    return page("results.html", wanted=wanted, choices=choices, comparisons=comparisons, **_runs(rows))


@routes.get("/results.csv")
def results_csv() -> Response:
    return as_csv(query(ResultFilter).rows())


@routes.get("/corpora")
def corpora() -> Response:
    return page("corpora.html", corpora=_credits(), measured=measured("corpus"))


@routes.get("/trees")
def both_trees() -> Response:
    wanted = query(TreeFilter)
    return page("trees.html", trees=trees(classifier=wanted.classifier), wanted=wanted)
