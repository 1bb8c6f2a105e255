"""The manual's commands run as shown."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from tests.api.service.conftest import Server
from tests.conftest import ROOT, need
from tests.docs.pages import PAGES, blocks_of, name_of, prose_of
from typer.main import get_command

from augguide.locale import speaking
from augguide_api.cli.program import app

PROGRAM = get_command(app)
ADDRESS = "http://127.0.0.1:8000"
# They reach the network, take hours or never end.
NEVER_RUN = {"fetch", "study", "serve", "--endpoint", "--scheduler"}
# An error status is noted in a file, because a pipe or a loop's condition would swallow curl's exit code.
STRICT_CURL = 'curl() { command curl --noproxy "*" --fail-with-body "$@" || echo "curl $*" >> refused; }'


def lines_of(block):
    return [line for line in block.code.replace("\\\n", "").splitlines() if line.strip()]


def arguments_of(line):
    """What follows `augguide`, or None for another program's line."""
    words = shlex.split(line, comments=True)
    while words and re.match(r"[A-Z_]+=", words[0]):
        words.pop(0)
    return words[1:] if words[:1] == ["augguide"] else None


def subcommand(arguments):
    """The command that the arguments name, and the rest of them."""
    found = PROGRAM
    while hasattr(found, "commands") and arguments and arguments[0][0].islower():
        found, arguments = found.commands[arguments[0]], arguments[1:]
    return found, arguments


def options_of(command):
    own = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
    return own.union(["--help"], *map(options_of, getattr(command, "commands", {}).values()))


def shell(script):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(["bash", "-ec", script], env=os.environ | {"PATH": path}, capture_output=True, timeout=300)
    assert done.returncode == 0, f"{script}\n{done.stderr.decode(errors='replace')}"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    need(shutil.which("curl") and shutil.which("jq"), "needs curl and jq")
    started = Server(tmp_path_factory.mktemp("server"))
    yield started
    started.kill()


def is_run(block):
    return block.language in ("sh", "python") and not block.marker


@pytest.mark.parametrize("page", [page for page in PAGES if any(map(is_run, blocks_of(page)))], ids=name_of)
def test_a_page_runs_from_top_to_bottom(page, command, request, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for block in blocks_of(page):
        if block.marker == "file":
            Path(block.note).write_text(block.code, encoding="utf-8")
        elif not is_run(block):
            continue
        elif block.language == "python":
            exec(compile(block.code, name_of(page), "exec"), names)
        elif "curl " in block.code:
            assert set(re.findall(r"\w+://[^/\s]+", block.code)) == {ADDRESS}
            shell(f"{STRICT_CURL}\n{block.code.replace(ADDRESS, request.getfixturevalue('server').url)}")
            assert not Path("refused").exists(), Path("refused").read_text()
        else:
            for line in lines_of(block):
                if arguments := arguments_of(line):
                    assert NEVER_RUN.isdisjoint(arguments), f"Mark this block as not run: {line}"
                    code, _, errors = command(*arguments)
                    assert code == 0, f"{line}\n{errors}"
                else:
                    shell(line)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_what_is_not_run_names_real_commands_and_options(page):
    for block in blocks_of(page):
        assert block.language in ("sh", "python", "text", "json", "toml"), "Commands go in an sh block."
        if block.marker == "not run" and block.language == "sh":
            for arguments in filter(None, map(arguments_of, lines_of(block))):
                found, rest = subcommand(arguments)
                with speaking("en"):
                    found.make_context(found.name, rest)
    for span in re.findall(r"`([^`]+)`", prose_of(page)):
        first, *words = span.split()
        if first == "augguide" or first.startswith("--"):
            found, rest = subcommand(words) if first == "augguide" else (PROGRAM, [first, *words])
            assert {word for word in rest if word.startswith("--")} <= options_of(found), span
            if found.name == "study" and rest and rest[0].islower():
                assert find_spec(f"augguide_benchmark.studies.{rest[0].replace('-', '_')}"), span
