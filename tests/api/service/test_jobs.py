import io
import json
import shutil
import zipfile

import pandas as pd
import pytest

import augguide

AWKWARD = ["=1+1", "NA", 'dijo "hola"\ny se fue', "007", "qué año 🙂"]


@pytest.fixture(scope="module")
def run(server, example):
    header, *lines = example.splitlines(keepends=True)
    files = {"test": ("prueba.csv", b"".join([header, *lines[-20:]]))}
    return server.ended(server.submit(kind="run", technique="aeda", files=files, locale="es", seed=3))


def test_a_run_gives_its_result_and_files(server, run):
    assert run["status"] == "done", run["error"]
    result = run["result"]
    assert (result["technique"], result["classifier"], result["seed"], result["test"]["rows"]) == ("aeda", "svm", 3, 20)
    assert result["summary"][0].startswith("El modelo es")
    assert {"model.zip", "result.json", "review.csv", "training.csv", "training.xlsx"} <= set(run["files"])
    assert server.api.get(f"/jobs/{run['id']}/files/result.json").json() == result
    assert run in server.api.get("/jobs").json()


def test_the_downloaded_model_predicts_as_the_served_one(server, run, tmp_path):
    zipfile.ZipFile(io.BytesIO(server.api.get(f"/jobs/{run['id']}/files/model.zip").content)).extractall(tmp_path)
    texts = ["Me encanta, llegó perfecto", "Un desastre"]
    served = server.api.post(f"/jobs/{run['id']}/predict", json={"texts": texts}).json()
    assert served == augguide.load(tmp_path).predict(texts).to_dict("records")


def test_a_text_of_spaces_gets_no_class(server, run):
    served = server.api.post(f"/jobs/{run['id']}/predict", json={"texts": [" "]}).json()
    assert served == [{"text": " ", "predicted": None, "confidence": None}]


def test_a_run_takes_a_class_to_catch_or_an_order(server):
    blank = {
        "kind": "run",
        "positive": "",
        "recall": "",
        "precision": "",
        "order": "",
        "metric": "",
        "technique": "none",
    }
    caught = server.ended(server.submit(**blank | {"positive": "negativo", "recall": "0.8"}))["result"]
    assert (caught["metric"], caught["operating_point"]["asked_recall"]) == ("average_precision", 0.8)
    rated = server.ended(server.submit(**blank, ordinal="true"))["result"]
    assert [scores["label"] for scores in rated["classes"]] == rated["ordinal"]["order"]


def test_the_model_hands_a_whole_file_back_in_its_format(server, run):
    table, workbook = pd.DataFrame({"n": [7, 8], "texto": ["Me encanta, llegó perfecto", "=1+1"]}), io.BytesIO()
    table.to_excel(
        workbook, index=False, engine="xlsxwriter", engine_kwargs={"options": {"strings_to_formulas": False}}
    )
    answer = server.post(f"/jobs/{run['id']}/predict-file", workbook.getvalue(), "nuevos.xlsx")
    served = pd.DataFrame(server.api.post(f"/jobs/{run['id']}/predict", json={"texts": list(table["texto"])}).json())
    expected = table.join(served[["predicted", "confidence"]])
    assert pd.read_excel(io.BytesIO(answer.content), engine="calamine").to_dict() == expected.to_dict()
    lines = ["comentario,nota", "roto,1", "perfecto,5"]
    pasted = server.site.post(f"/jobs/{run['id']}", data={"pasted": "\r\n".join(lines)})
    assert pd.read_csv(io.BytesIO(pasted.content))["text"].tolist() == lines
    assert not server.holding("perfecto,5")


def test_predictions_can_come_as_a_labelling_tools_file(server, run):
    answer = server.site.post(f"/jobs/{run['id']}", data={"pasted": "roto", "tool": "label-studio", "question": "tono"})
    (task,) = answer.json()
    assert (task["data"]["text"], task["predictions"][0]["result"][0]["from_name"]) == ("roto", "tono")


def test_too_many_rows_to_predict_are_refused(server, run, refusal):
    error = refusal(server.post(f"/jobs/{run['id']}/predict-file", b"texto\n" + b"muy bien\n" * 20_001), 422)
    assert "more than 20,000 rows" in error["message"]


def test_the_last_model_stays_loaded_until_its_job_is_deleted(server, refusal):
    job_id, texts = server.ended(server.submit(kind="run", technique="none"))["id"], {"texts": ["Un desastre"]}
    first = server.api.post(f"/jobs/{job_id}/predict", json=texts).json()
    shutil.rmtree(server.data / "jobs" / job_id / "output" / "model")
    assert server.api.post(f"/jobs/{job_id}/predict", json=texts).json() == first
    server.api.delete(f"/jobs/{job_id}")
    refusal(server.api.post(f"/jobs/{job_id}/predict", json=texts), 404)


@pytest.mark.parametrize(("kind", "name"), [("run", "training.xlsx"), ("augment", "augmented.xlsx")])
def test_a_workbook_keeps_its_numbers_dates_and_booleans(server, example_file, kind, name):
    table, workbook = pd.read_csv(example_file, nrows=40), io.BytesIO()
    others = {"nota": 4.5, "día": pd.Timestamp("2024-03-01"), "visto": True, "código": "007"}
    table.assign(**others).to_excel(workbook, index=False, engine="xlsxwriter")
    job = server.ended(server.submit(kind=kind, content=workbook.getvalue(), name="a.xlsx", label="etiqueta"))
    written = io.BytesIO(server.api.get(f"/jobs/{job['id']}/files/{name}").content)
    rows = pd.read_excel(written, engine="calamine", dtype=object)
    assert rows[list(others)].to_dict("records") == [others] * 80


def test_a_label_job_labels_its_pool(server, example_pool):
    pool = {"unlabelled": ("texts.txt", "\n".join(example_pool[:30]).encode())}
    job = server.ended(server.submit(kind="label", technique="none", classifier="nb", threshold=0, files=pool))
    labelled = pd.read_csv(io.BytesIO(server.api.get(f"/jobs/{job['id']}/files/labelled.csv").content))
    assert labelled["predicted"].value_counts().to_dict() == job["result"]["labelled"]
    assert "30 of the 30 texts" in server.site.get(f"/jobs/{job['id']}").text


@pytest.mark.parametrize("name", ["job.json", "model", "..%2Fjob.json", "%2E%2E"])
def test_only_listed_files_are_given(server, run, refusal, name):
    refusal(server.api.get(f"/jobs/{run['id']}/files/{name}"), 404)


def test_an_augment_job_keeps_texts_as_they_are_and_deleting_it_leaves_none(server, refusal):
    texts = [*AWKWARD, "medio \ud83d emoji", "palabrasecreta"]
    rows = [{"text": text, "label": "ab"[at % 2]} for at, text in enumerate(texts)]
    body = json.dumps({"kind": "augment", "technique": "copy", "copies": 3, "rows": rows})
    accepted = server.api.post("/jobs", content=body, headers={"Content-Type": "application/json"})
    job = server.ended(accepted.json()["id"])
    assert (accepted.status_code, accepted.headers["Location"]) == (202, f"/api/v1/jobs/{job['id']}")
    assert job["result"]["added"] == 3 * len(rows), job["error"]

    workbook = io.BytesIO(server.api.get(f"/jobs/{job['id']}/files/augmented.xlsx").content)
    table = pd.read_excel(workbook, engine="calamine", dtype=object, na_filter=False)
    assert (table["text"].tolist()[: len(AWKWARD)], len(table)) == (AWKWARD, 4 * len(rows))
    assert b"<f>" not in zipfile.ZipFile(workbook).read("xl/worksheets/sheet1.xml")
    refusal(server.api.post(f"/jobs/{job['id']}/predict", json={"texts": ["hola"]}), 409)

    assert server.holding("palabrasecreta")
    assert server.api.delete(f"/jobs/{job['id']}").status_code == 204
    assert not server.holding("palabrasecreta")
    refusal(server.api.get(f"/jobs/{job['id']}"), 404)


def test_a_text_too_long_for_a_workbook_still_gives_the_csv(server):
    job = server.ended(server.submit(content=b"text,label\nmuy bien,a\n" + b"mal " * 40_000 + b",b\n"))
    assert job["files"] == ["augmented.csv", "result.json"], job["error"]
    assert any("no workbook" in notice for notice in job["notices"])


def test_a_job_that_fails_says_why_and_keeps_no_text(server):
    job = server.ended(server.submit(content=b"text,label\nmuy bien,a\nmuy mal,b\n", copies=1_500_000))
    assert (job["status"], job["files"]) == ("failed", [])
    assert "Lower --copies" in job["error"]["message"]
    assert not server.holding("muy mal,b")


def test_cancelling_stops_the_worker_and_removes_texts_and_vectors(server, refusal):
    (running, worker), queued = server.held(kind="run", name="nombresecreto.csv"), server.submit()
    refusal(server.api.get(f"/jobs/{running}/files/result.json"), 409)
    for job_id in (queued, running):
        assert server.api.delete(f"/jobs/{job_id}").json()["status"] == "cancelled"
        assert not (server.data / "jobs" / job_id).exists()
    assert not worker.is_running()
    assert not server.holding("nombresecreto")
    assert server.api.delete(f"/jobs/{running}").status_code == 204
    assert server.ended(server.submit())["status"] == "done"
    assert server.job(queued)["status"] == "cancelled"


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"budget": 3601}, "budget"),
        ({"budget": "nan"}, "budget"),
        ({"copies": 2}, "copies"),
        ({"kind": "augment", "classifier": "svm"}, "classifier"),
        ({"kind": "train"}, "kind"),
        ({"kind": "augment", "export": "true"}, "export"),
        (
            {"content": b"text,label\n" + b"bien,a|b\nmal,a\nya,b\n" * 9, "multi_label": "true", "export": "true"},
            "export",
        ),
        ({"label": "nota"}, "label"),
        ({"technique": "eda", "language": "de"}, "language"),
        ({"files": {"test": ("test.csv", b"")}}, "test"),
        ({"files": {"unlabelled": ("pool.txt", b"")}}, "unlabelled"),
        ({"technique": "llm"}, "technique"),
        ({"technique": "self-training"}, "unlabelled"),
        ({"kind": "label"}, "unlabelled"),
        ({"group": "nadie"}, "group"),
        ({"group": "texto", "no_group": "true"}, "no_group"),
        ({"content": b"text,label\nmuy bien,a\nmuy mal,b\n"}, "file"),
        ({"files": {"examples": ("examples.csv", b"")}}, "examples"),
        ({"settings": "{"}, "settings"),
        ({"settings": '{"eda": {"copies": 0}}'}, "settings"),
        ({"kind": "augment", "settings": '{"eda": {"copies": 2}}'}, "settings"),
    ],
)
def test_a_bad_job_is_refused_before_it_is_queued(server, refusal, given, field):
    before = len(server.api.get("/jobs").json())
    assert refusal(server.post("/jobs", **given), 422)["field"] == field
    assert len(server.api.get("/jobs").json()) == before


def test_a_run_learns_several_labels_a_text(server, example, refusal):
    table = pd.read_csv(io.BytesIO(example)).set_axis(["text", "label"], axis=1)
    table["label"] += table["text"].map(lambda text: "|coma" * ("," in text))
    content = table.to_csv(index=False).encode()
    job = server.ended(server.submit(content=content, kind="run", technique="none", classifier="ngrams"))
    assert job["result"]["profile"]["multi_label"]
    (served,) = server.api.post(f"/jobs/{job['id']}/predict", json={"texts": ["Me encanta, llegó perfecto"]}).json()
    assert {"coma", "positivo"} <= set(served["predicted"].split("|"))
    assert "cannot be exported" in refusal(server.api.post(f"/jobs/{job['id']}/export"), 422)["message"]
    assert "Export the model" not in server.site.get(f"/jobs/{job['id']}").text
    assert (
        "oversample needs one class"
        in refusal(server.post("/jobs", content, kind="run", technique="oversample"), 422)["message"]
    )


def test_a_finished_model_is_exported_by_a_job_of_its_own(server, refusal):
    run = server.ended(server.submit(kind="run", technique="none"))["id"]
    first, again = (server.api.post(f"/jobs/{run}/export") for _ in range(2))
    assert (first.status_code, first.json()["kind"], again.json()["id"]) == (202, "export", first.json()["id"])
    job = server.ended(first.json()["id"])
    assert (job["files"], job["result"]["refit"]) == (["export.zip"], None)
    refusal(server.api.post(f"/jobs/{job['id']}/export"), 409)

    holding, _ = server.held()
    late = server.api.post(f"/jobs/{run}/export?lang=es").json()["id"]
    for job_id in (run, holding):
        server.api.delete(f"/jobs/{job_id}")
    assert "Se borró el trabajo" in server.ended(late)["error"]["message"]
    assert server.api.get(f"/jobs/{job['id']}/files/export.zip").content[:2] == b"PK"
    assert "The export is the same model" in server.site.get(f"/jobs/{job['id']}").text


def test_a_run_can_be_asked_for_its_export_at_once(server):
    job = server.ended(server.submit(kind="run", technique="none", export="true"))
    assert ("export.zip" in job["files"], "Export the model" in server.site.get(f"/jobs/{job['id']}").text) == (
        True,
        False,
    )
