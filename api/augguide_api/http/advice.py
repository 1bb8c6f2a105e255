"""The routes that answer at once: profiles, advice and the evidence."""

from typing import Annotated

from flask import Response, request
from flask_openapi.blueprint import APIBlueprint
from pydantic import BaseModel, Field, RootModel

import augguide
from augguide import classifiers
from augguide.corpus import Corpus
from augguide.reports.traits import task_title
from augguide.reports.tree_picture import tree_svg
from augguide.selection.advice import Advice
from augguide.selection.evidence import trees
from augguide.selection.profile import Profile
from augguide.workflows.option_model import Flag, Options
from augguide.workflows.options import ProfileOptions, RecommendOptions, RuleFilters, RulesOptions
from augguide.workflows.rules import matching
from augguide_api.http import schemas
from augguide_api.http.bodies import query_values, received
from augguide_api.http.context import API, answer
from augguide_api.http.results import ResultFilter, as_csv
from augguide_api.options import corpus_of, requested, tables_of
from augguide_api.problems import Failure, blaming
from augguide_rules.guide import Tree
from augguide_rules.rules import Choice, Rule
from augguide_rules.table import Result
from augguide_rules.traits import TASKS

routes = APIBlueprint(
    "advice",
    __name__,
    url_prefix=API,
    abp_tags=[{"name": "Advice"}],
    abp_responses={"422": Failure, "default": Failure},
)


class Rules(RootModel[list[Rule]]):
    pass


class Choices(RootModel[list[Choice]]):
    pass


class Results(RootModel[list[Result]]):
    pass


class TaskPath(BaseModel):
    task: str = Field(json_schema_extra={"enum": list(TASKS)})


class TreeFilter(Options):
    classifier: Annotated[str | None, Flag(choices=lambda: classifiers.NAMES)] = Field(
        default=None, description="The classifier, if yours is fixed."
    )


def _wants(mimetype: str) -> bool:
    return request.accept_mimetypes.best_match(["application/json", mimetype]) == mimetype


def advise(corpus: Corpus, options: RecommendOptions) -> Advice:
    with blaming("unlabelled" if options.unlabelled else "file", "classifier"):
        advice: Advice = augguide.recommend(corpus, **options.given())
        return advice


@routes.post("/profile", request_body=schemas.body(ProfileOptions), responses={200: Profile})
def profile() -> Response:
    """Describe a labelled corpus"""
    values, files = received()
    options = requested(ProfileOptions, values)
    with blaming("file"):
        return answer(augguide.profile(corpus_of(files["file"], options), **options.given()))


@routes.post("/recommend", request_body=schemas.body(RecommendOptions), responses={200: Advice})
def recommend() -> Response:
    """Say whether to augment, how, and with which classifier"""
    values, files = received(*tables_of(RecommendOptions))
    options = requested(RecommendOptions, values, files)
    return answer(advise(corpus_of(files["file"], options), options))


@routes.get("/rules", openapi_extensions=schemas.query(RuleFilters), responses={200: Rules})
def rules() -> Response:
    """List the rules that the benchmark gave"""
    return answer(Rules(augguide.rules(**requested(RuleFilters, query_values()).given())))


@routes.get("/choices", openapi_extensions=schemas.query(RuleFilters), responses={200: Choices})
def choices() -> Response:
    """List what each classifier, encoder and weighting is worth"""
    return answer(Choices(matching(RulesOptions(**requested(RuleFilters, query_values()).given())).choices))


@routes.get("/trees/<task>", openapi_extensions=schemas.query(TreeFilter), responses={200: Tree})
def tree(path: TaskPath) -> Response:
    """Get a task's decision tree
    With `Accept: image/svg+xml`, it comes as a picture.
    """
    wanted = requested(TreeFilter, query_values())
    with blaming("task"):
        ((task, found),) = trees(task=path.task, classifier=wanted.classifier).items()
    if _wants("image/svg+xml"):
        return Response(tree_svg(found, f"{task_title(task)} ({task})"), mimetype="image/svg+xml")
    return answer(found)


@routes.get(
    "/results",
    openapi_extensions=schemas.query(ResultFilter, technique="eda", classifier="svm", size=100),
    responses={200: Results},
)
def results() -> Response:
    """List the benchmark's results
    With `Accept: text/csv`, they come as a results table.
    """
    rows = requested(ResultFilter, query_values()).rows()
    return as_csv(rows) if _wants("text/csv") else answer(Results(rows))
