"""Every message goes through the catalogues, and each catalogue is whole."""

import ast
import re
import runpy
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pytest

import augguide
from augguide.locale import say, speaking, translations
from augguide.reports.rules import span

CATALOGUES = runpy.run_path(str(Path(__file__).parents[3] / "scripts" / "catalogues.py"))
OTHERS = ("es", "pt")
# By what shows a message, the place of that argument.
OUTLETS = {
    **dict.fromkeys(("AugguideError", "NotApplicableError", "OptionError", "SheetLimitError"), 0),
    **dict.fromkeys(("notices.info", "notices.warning", "report", "show", "tell", "wrapped"), 0),
    **dict.fromkeys(("RefusalError", "track"), 1),
}


def placeholders(message):
    return {parts[1:] for parts in Formatter().parse(message) if parts[1] is not None}


def flags(message):
    return set(re.findall(r"(?<![\w-])--[a-z]+(?:-[a-z]+)*", message))


def bare_words(node, variables):
    """The English in an expression, or in the variables that it uses, that `say` does not get."""
    match node:
        case ast.Call(func=ast.Name(id="say" | "translatable")):
            return [words for keyword in node.keywords for words in bare_words(keyword.value, {})]
        case ast.Call(func=ast.Name(id="chosen" | "unknown_name")):
            return []
        case ast.Constant(value=str(text)):
            return re.findall(r"[A-Za-z]{2,}[:,.]? [a-z]{2,}.*", text)
        case ast.Name(id=name):
            return [words for value in variables.get(name, []) for words in bare_words(value, {})]
    return [words for child in ast.iter_child_nodes(node) for words in bare_words(child, variables)]


def bypassing(source):
    found = []
    for function in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)):
        variables = {}
        for node in ast.walk(function):
            if isinstance(node, ast.Assign):
                variables.setdefault(ast.unparse(node.targets[0]), []).append(node.value)
        for node in ast.walk(function):
            if isinstance(node, ast.Call) and (place := OUTLETS.get(ast.unparse(node.func))) is not None:
                found += [words for message in node.args[place : place + 1] for words in bare_words(message, variables)]
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "say":
                found += [ast.unparse(node)] * isinstance(node.args[0], ast.JoinedStr | ast.BinOp | ast.IfExp)
    return found


@pytest.fixture(scope="module")
def messages():
    return CATALOGUES["messages"]()


@pytest.mark.parametrize("locale", OTHERS)
def test_a_catalogue_has_exactly_the_messages_of_the_code(messages, locale):
    assert len(messages) > 1000
    assert set(messages) ^ translations(locale).keys() == set(), "Run scripts/catalogues.py, and translate what is new."


@pytest.mark.parametrize("locale", OTHERS)
def test_a_translation_has_the_same_placeholders_and_options(locale):
    for english, translation in translations(locale).items():
        assert (placeholders(translation), flags(translation)) == (placeholders(english), flags(english)), english


def test_no_error_or_notice_bypasses_the_catalogue():
    sources = (path for path in CATALOGUES["sources"]() if path.suffix == ".py" and "studies" not in path.parts)
    assert {path.name: found for path in sources if (found := bypassing(path.read_text("utf-8")))} == {}


@pytest.mark.parametrize(
    "body",
    [
        "raise AugguideError(f'{name} is empty.')",
        "message = 'No such row.'; notices.info(message)",
        "notices.warning(say('Skipped {what}.', what='a whole sheet'))",
        "raise AugguideError(say(f'{name}'))",
    ],
)
def test_that_check_finds_a_bypass(body):
    assert bypassing(f"def work(name): {body}")


@pytest.mark.parametrize(
    ("locale", "shown"), [("en", "1,500 rows"), ("es", "1\u202f500 filas"), ("pt", "1\u202f500 linhas")]
)
def test_thousands_cannot_be_taken_for_decimals(locale, shown):
    with speaking(locale):
        assert say("{count:,} rows", count=1500) == shown


def test_english_loads_no_catalogue():
    program = "import sys; from augguide.errors import unknown_name; unknown_name('a', 'b', []); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "augguide.locale" in loaded
    assert not {"babel", "pydantic"} & set(loaded)


def test_machine_readable_fields_do_not_change(example):
    english = augguide.recommend(example)
    with speaking("pt"):
        portuguese = augguide.recommend(example)
    assert portuguese.summary[1].startswith("Use ")
    assert portuguese.summary != english.summary
    assert (portuguese.recommendations, portuguese.path) == (english.recommendations, english.path)


def test_a_gain_that_rounds_to_nothing_has_no_minus():
    assert (say("{points:+.1f}", points=-0.04), span((-0.04, 1))) == ("+0.0", "+0.0 to +1.0")
