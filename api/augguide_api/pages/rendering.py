"""What all pages share: their language, their filters and their files."""

from importlib.resources import files
from typing import Any, get_args
from urllib.parse import quote, urlencode

from flask import Blueprint, Response, render_template, request, send_from_directory

from augguide import locale
from augguide.locale import Locale, capitalised, named, names, say, translatable, translated
from augguide.reports import rules, traits, trees
from augguide_api.http.context import settings
from augguide_api.http.language import wished_locale
from augguide_api.options import Model, fields_of, requested
from augguide_api.pages.forms import choice_title
from augguide_api.problems import OPTION, Problem, whole
from augguide_rules.guide import shipped_guide

routes = Blueprint("site", __name__, template_folder="templates", static_folder="static", static_url_path="/static")
routes.add_app_template_filter(translated, "term")
routes.add_app_template_filter(capitalised)
routes.add_app_template_global(choice_title)

FIELD_TITLES = {
    "text": translatable("Text column"),
    "label": translatable("Label column"),
    "sheet": translatable("Sheet"),
    "language": translatable("Language of the texts"),
    "formality": translatable("Formality"),
    "technique": translatable("Technique"),
    "classifier": translatable("Classifier"),
    "class_weights": translatable("Class weights"),
    "budget": translatable("Time budget in seconds"),
    "metric": translatable("Score to compare by"),
    "positive": translatable("Class to catch"),
    "recall": translatable("Recall to reach"),
    "precision": translatable("Precision to reach"),
    "ordinal": translatable("Ratings"),
    "order": translatable("Order of the classes"),
    "group": translatable("Group column"),
    "no_group": translatable("No groups"),
    "multi_label": translatable("Labels for each text"),
    "exact_labels": translatable("Keep the labels exactly as written"),
    "copies": translatable("How many new rows"),
    "examples": translatable("Written examples"),
    "test": translatable("Test file"),
    "unlabelled": translatable("Unlabelled texts"),
    "descriptions": translatable("What each class means"),
    "settings": translatable("Settings"),
    "seed": translatable("Random seed"),
    "encoder": translatable("Encoder"),
    "model": translatable("Pretrained model"),
    "share": translatable("Share of the rows"),
    "minority": translatable("Small classes only"),
    "only": translatable("Rows to augment"),
    "protect": translatable("Words to keep"),
    "drop_drifted": translatable("Drop doubtful new rows"),
    "threshold": translatable("Least confidence"),
    "time": translatable("Date column"),
    "window": translatable("Time window"),
    "dates": translatable("Order in a date"),
    "emoticons": translatable("Learn from emoticons"),
    "negative": translatable("Class of unhappy emoticons"),
    "unlabelled_text": translatable("Text column of the unlabelled texts"),
    "tool": translatable("Labelling tool"),
    "question": translatable("Name of Label Studio's question"),
}
_LABEL_JOB_TITLES = {"positive": translatable("Class of happy emoticons")}
_FLAGS = {"descriptions": "--describe", "settings": "--set", "drop_drifted": "--filter"}
_LOCALE_COOKIE = "augguide-lang"
_A_YEAR = 365 * 24 * 3600


def choose_locale() -> None:
    """A thread serves one request after another, so each request sets its own."""
    remembered = None if request.path.startswith("/api/") else request.cookies.get(_LOCALE_COOKIE)
    header = request.headers.get("Accept-Language")
    locale.current.set(wished_locale(request.args.get("lang"), remembered, accept_language=header))


def query(model: type[Model]) -> Model:
    """The address may hold more, such as the language or what a mail program added."""
    return requested(model, {name: value for name, value in request.args.items() if name in fields_of(model)})


def page(template: str, status: int = 200, **values: Any) -> Response:
    response = Response(whole(render_template(template, **values)), status)
    if "lang" in request.args:
        response.set_cookie(_LOCALE_COOKIE, locale.current.get(), _A_YEAR, httponly=True, samesite="Lax")
    return response


def problem_page(problem: Problem) -> Response:
    return page("problem.html", problem.status, problem=problem)


@routes.app_template_global()
def field_titles(kind: str | None = None) -> dict[str, str]:
    titles = FIELD_TITLES | (_LABEL_JOB_TITLES if kind == "label" else {})
    return {field: translated(title) for field, title in titles.items()}


@routes.app_template_filter()
def for_pages(message: str, kind: str | None = None) -> str:
    """Where the library names a command or an option, a page has a button or a field."""
    titles = {
        _FLAGS.get(name, f"--{name.replace('_', '-')}"): f"“{title}”" for name, title in field_titles(kind).items()
    }
    titles |= {
        "--multi-label": f"{titles['--multi-label']}: {say('Any number')}",
        "--no-multi-label": f"{titles['--multi-label']}: {say('One')}",
        "`augguide run`": f"“{say('Check it on my data and train')}”",
        "`augguide prompt`": f"“{say('Ask a chatbot for examples of your classes')}”",
    }
    shown = OPTION.sub(lambda match: titles.get(match[0], match[0]), message)
    if any(OPTION.findall(shown)):
        return f"{shown} {say('Options that start with two hyphens exist only on the command line.')}"
    return shown


@routes.app_template_filter()
def count(number: int) -> str:
    return f"{number:,}".replace(",", "," if locale.current.get() == "en" else "\u202f")


@routes.app_context_processor
def _shared() -> dict[str, Any]:
    can_return = request.url_rule and "GET" in (request.url_rule.methods or ())
    here, arguments = (quote(request.path), request.args.to_dict()) if can_return else ("/", {})
    return {
        "say": say,
        "named": named,
        "lang": locale.current.get(),
        "in_language": {name: f"{here}?{urlencode(arguments | {'lang': name})}" for name in get_args(Locale)},
        "limits": settings(),
        "titles": field_titles(),
        "names": names,
        "words": rules,
        "trait_words": traits,
        "tree_words": trees,
        "menus": {
            field: {name: names.menu_entry(name) for name in known}
            for field, known in (("technique", names.TECHNIQUES), ("classifier", names.CLASSIFIERS))
        },
        "advised_classifiers": {
            name: names.menu_entry(name) for name in names.CLASSIFIERS if name in shipped_guide().trees
        },
    }


@routes.get("/docs")
def docs() -> Response:
    return page("docs.html")


@routes.get("/docs/<path:name>")
def swagger(name: str) -> Response:
    return send_from_directory(str(files("flask_openapi_swagger") / "templates" / "swagger"), name)
