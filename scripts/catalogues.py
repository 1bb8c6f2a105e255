"""Brings the translation catalogues in line with the code: `python scripts/catalogues.py`.

New messages get an empty translation, which the tests refuse, and those that the code no longer has are dropped.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po
from pydantic_core import to_jsonable_python

from augguide.classifiers.style import FEATURES
from augguide.locale import speaking
from augguide.reports.names import feature_name
from augguide_api.http import advice, jobs
from augguide_api.http.reference import reworded
from augguide_api.options import KINDS

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = (ROOT / "api", ROOT / "benchmark", ROOT / "guide", ROOT / "rules")
CATALOGUES = ROOT / "guide" / "augguide" / "locale"

_MARKERS = {
    **dict.fromkeys(("say", "translatable", "TableError", "chosen", "unknown_name", "_limit"), slice(1)),
    "Described": slice(2),
}
"""The calls whose first arguments are messages."""


def _marked(node: ast.AST, path: Path) -> list[ast.expr | None]:
    """The expressions in `node` that are messages. Those of `--help` are translated when it is shown."""
    is_command = path.parent.name == "cli"
    match node:
        case ast.Call(func=ast.Name(id=name)) if name in _MARKERS:
            return [*node.args[_MARKERS[name]]]
        case ast.Assign(targets=[ast.Name(id="template")]):
            return [node.value]
        case ast.keyword(arg="help") if is_command:
            return [node.value]
        case ast.keyword(arg="description") if path.parent.name == "workflows":
            return [node.value]
        case ast.FunctionDef(body=[ast.Expr(value=docstring), *_]) if is_command and _is_command(node):
            return [docstring]
    return []


def _is_command(function: ast.FunctionDef) -> bool:
    decorators = map(ast.unparse, function.decorator_list)
    return function.name == "serve" or any(name.startswith(("with_flags", "app.")) for name in decorators)


def messages_in(path: Path) -> Iterator[str]:
    if path.suffix == ".html":
        found = extract_from_file("jinja2.ext:babel_extract", path, {"say": None}, options={"silent": "false"})
        yield from (message for _, message, _, _ in found if isinstance(message, str))
        return
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        for marked in _marked(node, path):
            if isinstance(marked, ast.Constant) and isinstance(marked.value, str):
                yield marked.value


def sources() -> list[Path]:
    return sorted(path for package in PACKAGES for suffix in ("py", "html") for path in package.rglob(f"*.{suffix}"))


def messages() -> list[str]:
    found = [message for path in sources() for message in messages_in(path)]
    return list(dict.fromkeys([*found, *_computed(), *_of_routes()]))


def _computed() -> list[str]:
    """The messages that the code puts together from names."""
    options = [name for model in KINDS.values() for name in model.names() if model.flag(name).choices]
    figures = [
        f"{figure} {stage} the adversarial phase"
        for figure in ("label accuracy", "novelty", "diversity")
        for stage in ("before", "after")
    ]
    with speaking("en"):
        return [*map(feature_name, FEATURES), *FEATURES.values(), *figures, *options, "text", "label", "group", "level"]


def _of_routes() -> list[str]:
    """What the page of the API says of each route and its fields."""
    found: list[str] = []

    def note(message: str) -> str:
        found.append(message)
        return message

    reworded(to_jsonable_python([advice.routes.paths, jobs.routes.paths], by_alias=True), note)
    return found


def update(path: Path, wanted: list[str]) -> None:
    with path.open("rb") as file:
        known = {message.id: message.string for message in read_po(file)}
    catalogue = Catalog()
    for message in wanted:
        catalogue.add(message, known.get(message, "")).flags.clear()
    with path.open("wb") as file:
        file.write(_HEADER.format(language=path.stem).encode())
        write_po(file, catalogue, width=0, omit_header=True)


_HEADER = """# Written by a language model. Run scripts/catalogues.py after changing a message in the code.
msgid ""
msgstr ""
"Language: {language}\\n"
"Content-Type: text/plain; charset=utf-8\\n"

"""

if __name__ == "__main__":
    in_code = messages()
    for po_file in CATALOGUES.glob("*.po"):
        update(po_file, in_code)
