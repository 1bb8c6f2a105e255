import csv
import gzip
import io
from xml.etree import ElementTree

import pandas as pd
import pytest

import augguide
from augguide.files import Upload
from augguide.selection.evidence import results_behind, trees
from augguide.workflows.options import RulesOptions
from augguide.workflows.rules import matching
from augguide_rules.table import read_results


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode())))


@pytest.mark.parametrize("call", [augguide.profile, augguide.recommend])
def test_a_file_gets_the_librarys_answer(server, example, call):
    expected = call(Upload("opiniones.csv", example)).model_dump(mode="json")
    assert server.post(f"/{call.__name__}", example).json() == expected


def test_json_rows_get_the_same_profile_as_their_file(server, example):
    from_file = server.post("/profile", example).json() | {"reading": None}
    for body in ({"rows": rows_of(example), "text": 1, "label": "etiqueta"}, rows_of(example)):
        assert server.api.post("/profile", json=body).json() | {"reading": None} == from_file


def test_any_format_is_read_under_any_name(server, example):
    workbook = io.BytesIO()
    pd.DataFrame(rows_of(example)).to_excel(workbook, index=False, engine="xlsxwriter")
    saved = {"a.xlsx": workbook.getvalue(), "a.gz": gzip.compress(example), "a": example.decode().encode("utf-16")}
    for name, content in saved.items():
        assert server.post("/profile", content, name).json()["rows"] == len(rows_of(example))


@pytest.mark.parametrize("header", ["null", "1.50", "true", '"x"'])
def test_a_header_that_looks_like_json_stays_a_header(server, header):
    content = pd.DataFrame({"text": ["muy bien", "muy mal"], header: ["a", "b"], "label": ["c", "d"]}).to_csv(
        index=False
    )
    assert list(server.post("/profile", content.encode(), label=header).json()["classes"]) == ["a", "b"]


def test_options_reach_the_advice(server):
    pool = {"unlabelled": ("pool.txt", b"un texto que nadie ha etiquetado\notro texto distinto\n")}
    advice = server.post("/recommend", files=pool, classifier="SVM", formality="formal", language="Portuguese").json()
    assert {item["classifier"] for item in advice["recommendations"]} == {"svm"}
    assert (advice["profile"]["formality"], advice["profile"]["language"]) == ("formal", "pt")
    assert advice["with_unlabelled"] == []


def test_the_evidence_is_the_librarys(server):
    wanted = {"task": "ea", "baseline": "plain"}
    assert server.api.get("/rules", params=wanted).json() == [
        r.model_dump(mode="json") for r in augguide.rules(**wanted)
    ]
    assert server.api.get("/trees/sa").json() == trees()["SA"].model_dump(mode="json")
    assert ElementTree.fromstring(server.api.get("/trees/EA", headers={"Accept": "image/svg+xml"}).text).tag.endswith(
        "svg"
    )
    expected = [row.model_dump() for row in results_behind() if (row.classifier, row.technique) == ("svm", "none")]
    assert server.api.get("/results", params={"classifier": "svm", "technique": "none"}).json() == expected != []


def test_results_as_csv_are_a_results_table(server, tmp_path):
    wanted = {"corpus": "es-intertass", "size": 100}
    (table := tmp_path / "results.csv").write_bytes(
        server.api.get("/results", params=wanted, headers={"Accept": "text/csv"}).content
    )
    assert (
        read_results(table)
        == [row for row in results_behind() if (row.corpus, row.size) == ("es-intertass", 100)]
        != []
    )
    assert server.site.get("/results.csv", params=wanted).content == table.read_bytes()


@pytest.mark.parametrize(
    ("given", "field", "words"),
    [
        ({"label": "nota"}, "label", "no column 'nota'"),
        ({"classifier": "svn"}, "classifier", "Did you mean 'svm'?"),
        ({"language": "klingon"}, "language", "two-letter code"),
        ({"results": "table.csv"}, "results", "not permitted"),
        ({"content": b""}, "file", "empty"),
        ({"unlabelled": "pool.txt"}, "unlabelled", "opens no path"),
        ({"files": {"unlabelled": ("pool.txt", b"")}}, "unlabelled", "empty"),
        ({"files": {"corpus": ("a.csv", b"a")}}, "corpus", "these fields"),
    ],
)
def test_an_error_names_its_field(server, refusal, given, field, words):
    error = refusal(server.post("/recommend", **given), 422)
    assert error["field"] == field
    assert words in error["message"]


def test_an_error_names_its_row(server, refusal):
    rows = [{"text": "muy bien", "label": "a"}] * 1200
    for bad in ("no object", {"text": "x" * 200_001, "label": "b"}):
        error = refusal(server.api.post("/profile", json={"rows": [*rows, bad]}), 422)
        assert (error["field"], error["row"]) == ("rows", 1201)


def test_every_error_has_one_shape(server, refusal):
    as_json = {"Content-Type": "application/json"}
    refusal(server.api.get("/nothing"), 404)
    refusal(server.api.get("/profile"), 405)
    refusal(server.api.post("/profile", content=b"{", headers=as_json), 400)
    refusal(server.api.post("/profile", content=b"[" * 100_000, headers=as_json), 400)
    refusal(server.api.post("/profile", content=b'{"rows": [{"a": 1}], "\\ud83d": 1}', headers=as_json), 422)
    assert refusal(server.api.post("/profile"), 422)["field"] == "file"
    assert refusal(server.api.get("/rules?level=great"), 422)["field"] == "level"
    assert "Did you mean 'es-intertass'" in refusal(server.api.get("/results?corpus=intertass"), 422)["message"]
    assert refusal(server.api.get("/results?size=7"), 422)["field"] == "size"
    assert refusal(server.api.get("/rules?results=a.csv"), 422)["field"] == "results"
    assert refusal(server.api.get("/trees/XX"), 422)["field"] == "task"


def test_choices_and_a_fixed_classifiers_tree_are_the_librarys(server):
    choices = matching(RulesOptions(classifier="svm")).choices
    assert server.api.get("/choices?classifier=svm").json() == [one.model_dump(mode="json") for one in choices] != []
    assert server.api.get("/trees/EA?classifier=svm").json() == trees(classifier="svm")["EA"].model_dump(mode="json")


def test_the_api_speaks_the_language_that_is_asked_for(server, refusal):
    spanish = {"Accept-Language": "es-MX,es;q=0.9,en;q=0.5"}
    english, advice = server.post("/recommend").json(), server.post("/recommend", headers=spanish).json()
    assert (english["summary"][1][:4], advice["summary"][1][:4]) == ("Use ", "Usa ")
    assert advice["recommendations"] == english["recommendations"]
    error = refusal(server.post("/profile?lang=pt", headers=spanish, label="nota"), 422)
    assert ("não tem a coluna" in error["message"], error["field"]) == (True, "label")
    assert "Duas classes" in server.api.get("/trees/SA?lang=pt", headers={"Accept": "image/svg+xml"}).text
    assert "no admite el método GET" in refusal(server.api.get("/profile", headers=spanish), 405)["message"]
    assert "no es válido" in refusal(server.api.post("/jobs/a/predict?lang=es", json={}), 422)["message"]
    unknown = server.api.get("/nothing", headers={"Accept-Language": "de", "Cookie": "augguide-lang=es"})
    assert refusal(unknown, 404)["message"].startswith("There is no such")
