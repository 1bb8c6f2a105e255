"""`--locale` on every command."""

import re

import pytest
from typer.main import get_command

from augguide_api.cli.program import app
from augguide_benchmark.results import results_csv

PROGRAM = get_command(app)
COMMANDS = [
    *(name for name in PROGRAM.commands if name != "benchmark"),
    *(f"benchmark {name}" for name in PROGRAM.commands["benchmark"].commands),
]


@pytest.mark.parametrize("name", COMMANDS)
def test_help_follows_it(command, name):
    code, output, _ = command(*name.split(), "--help", "--locale", "es")
    assert (code, "El idioma de los mensajes" in " ".join(output.split())) == (0, True)


@pytest.mark.parametrize(
    ("locale", "output", "notice", "error"),
    [
        ("es", "Tienes 323 filas", "Lectura de opiniones.csv: 323 filas", "no tiene la columna 'frase'"),
        ("pt", "Você tem 323 linhas", "Leitura de opiniones.csv: 323 linhas", "não tem a coluna 'frase'"),
        ("en", "You have 323 rows", "Read 323 rows of opiniones.csv", "has no column 'frase'"),
    ],
)
def test_output_notices_and_errors_follow_it(command, example_file, locale, output, notice, error):
    _, printed, told = command("recommend", example_file, "--locale", locale)
    assert (output in printed, notice in told) == (True, True)
    assert error in command("profile", example_file, "--text", "frase", "--locale", locale)[2]


def test_it_holds_for_one_command_only(command):
    assert "Duas classes" in command("rules", "--tree", "--locale", "pt")[1]
    assert "Two classes" in command("rules", "--tree")[1]


def test_mistakes_in_options(command, example_file):
    assert "Choose from: en, es, pt" in command("rules", "--locale", "fr")[2]
    assert "Falta --output." in command("run", example_file, "--locale", "es")[2]
    assert "--seed deve ser 0 ou mais" in command("run", example_file, "-o", "x", "--seed=-1", "--locale", "pt")[2]


@pytest.mark.parametrize("locale", ["es", "pt"])
@pytest.mark.parametrize("name", ["", "benchmark", *COMMANDS])
def test_no_help_has_english_left(command, name, locale):
    code, output, _ = command("--locale", locale, *name.split(), "--help")
    assert (code, output[:5]) == (0, "Uso: ")
    assert re.findall(r"\b(?:OPTIONS|Options|Arguments|Commands|required|default|env var|the|and|with)\b", output) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "Falta el comando."),
        ("zzz", "No existe el comando 'zzz'."),
        ("benchmark reprt", "No existe el comando 'reprt'. ¿Querías decir 'report'?"),
        ("--zzzzzz", "No existe la opción --zzzzzz."),
        ("rules --tre", "No existe la opción --tre. ¿Querías decir --"),
        ("rules --task", "La opción '--task' necesita un valor."),
        ("rules --tree=1", "La opción '--tree' no lleva valor."),
        ("profile a b", "Sobran estas palabras: b."),
        ("profile", "Falta FILE."),
        ("run a -o b --budget x", "El valor de --budget no es válido."),
    ],
)
def test_typers_own_refusals_follow_it(command, arguments, cause):
    code, output, error = command("--locale=es", *arguments.split())
    assert (code, output, error[:5], error.count("Error")) == (2, "", "Uso: ", 1)
    assert f"Error: {cause}" in error


def test_a_group_alone_shows_its_help(command):
    error = command("--locale", "pt", "benchmark")[2]
    assert ("Comandos:" in error, "Erro" in error) == (True, False)


def test_the_benchmarks_report_follows_it(command, made_up, tmp_path):
    (table := tmp_path / "results.csv").write_bytes(results_csv(made_up(lambda row: 0, families=6)))
    code, output, _ = command("benchmark", "report", "--results", table, "--locale", "es")
    assert (code, "primera recomendación" in output, "Su intervalo del 90% acertó" in " ".join(output.split())) == (
        0,
        True,
        True,
    )
    assert re.findall(r"\b(?:the|with|best|plain|free|yes|cases)\b", output) == []


@pytest.mark.parametrize(("locale", "words"), [("es", "Escribe en español"), ("pt", "Escreva em espanhol")])
def test_the_request_for_a_chatbot_follows_it(command, example_file, locale, words):
    request = command("prompt", example_file, "--locale", locale)[1]
    assert (words in request, "text,label" in request, " the " in request) == (True, True, False)
