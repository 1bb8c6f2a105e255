import io
import json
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
    assert {"model.zip", "result.json", "training.csv", "training.xlsx"} <= set(run["files"])
    assert server.api.get(f"/jobs/{run['id']}/files/result.json").json() == result
    assert run in server.api.get("/jobs").json()


def test_the_downloaded_model_predicts_as_the_served_one(server, run, tmp_path):
    zipfile.ZipFile(io.BytesIO(server.api.get(f"/jobs/{run['id']}/files/model.zip").content)).extractall(tmp_path)
    texts = ["Me encanta, llegó perfecto", "Un desastre"]
    served = server.api.post(f"/jobs/{run['id']}/predict", json={"texts": texts}).json()
    assert served == augguide.load(tmp_path).predict(texts).to_dict("records")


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


def test_a_job_that_the_library_refuses_fails_with_its_message(server):
    job = server.ended(server.submit(kind="run", content=b"text,label\nmuy bien,a\nmuy mal,b\n"))
    assert (job["status"], job["files"]) == ("failed", [])
    assert "label more rows" in job["error"]["message"]
    assert not server.holding("muy mal,b")


def test_cancelling_stops_the_worker_and_removes_texts_and_vectors(server, refusal):
    running = server.submit(kind="run", name="nombresecreto.csv")
    queued = server.submit()
    server.until(lambda: (server.job(running)["progress"] or {}).get("total"))
    (worker := server.worker(running)).suspend()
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
        ({"label": "nota"}, "label"),
        ({"technique": "eda", "language": "de"}, "language"),
        ({"files": {"test": ("test.csv", b"")}}, "test"),
        ({"files": {"unlabelled": ("pool.txt", b"")}}, "unlabelled"),
        ({"settings": "{"}, "settings"),
        ({"settings": '{"eda": {"copies": 0}}'}, "settings"),
        ({"kind": "augment", "settings": '{"eda": {"copies": 2}}'}, "settings"),
    ],
)
def test_a_bad_job_is_refused_before_it_is_queued(server, refusal, given, field):
    before = len(server.api.get("/jobs").json())
    assert refusal(server.post("/jobs", **given), 422)["field"] == field
    assert len(server.api.get("/jobs").json()) == before
