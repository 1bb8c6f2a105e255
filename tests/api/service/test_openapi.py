import os
import subprocess
import sys
from pathlib import Path

from augguide_api.http.reference import reworded


def test_schemathesis_finds_no_server_error_and_no_undocumented_answer(serve, tmp_path):
    server = serve("--max-budget", "1", "--max-jobs", "1")
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/api/v1/openapi.json"]
    command += ["--checks", "not_a_server_error,content_type_conformance,response_schema_conformance", "--seed", "1"]
    command += [
        "--max-examples",
        os.environ.get("AUGGUIDE_FUZZ_EXAMPLES", "10"),
        "--phases",
        "examples,coverage,fuzzing",
    ]
    command += ["--suppress-health-check", "all", "--max-redirects", "0"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr
    assert "Traceback" not in server.log.read_text()


def test_every_example_runs_as_shown(server):
    paths = server.api.get("/openapi.json").json()["paths"]
    bodies = {path: own["post"]["requestBody"] for path, own in paths.items() if "requestBody" in own.get("post", ())}
    texts = server.api.get("/openapi.json").json()["components"]["schemas"]["Texts"]["properties"]["texts"]
    ids = {}
    for path, body in bodies.items():
        examples = body["content"]["application/json"].get("examples") or {
            "": {"value": {"texts": texts["examples"][0]}}
        }
        for name, example in examples.items():
            response = server.site.post(path.format(id=ids.get("run")), json=example["value"])
            assert response.is_success, (path, name, response.text)
            if response.status_code == 202:
                ids[name] = response.json()["id"]
                assert server.ended(ids[name])["error"] is None
    for path in ("/api/v1/rules", "/api/v1/results"):
        shown = {one["name"]: one["example"] for one in paths[path]["get"]["parameters"] if "example" in one}
        assert 0 < len(server.site.get(path, params=shown).json()) < 1000
    assert (len(bodies), list(ids)) == (5, ["run", "augment", "label", "compare"])


def test_the_routes_are_described_in_the_readers_language(server):
    def words(language):
        found = []
        document = server.api.get("/openapi.json", params={"lang": language}).json()
        return found, reworded([document["info"], document["paths"]], found.append)

    (spanish, shape), (english, english_shape) = words("es"), words("en")
    assert ("Poner un trabajo en cola" in spanish, "Queue a job" in english) == (True, True)
    assert (set(spanish) & set(english), shape) == (set(), english_shape)
    server.site.cookies.clear()
    assert "openapi.json?lang=pt" in server.site.get("/docs", headers={"Accept-Language": "pt"}).text
