"""Who is let in, and the limits. Other hosts occur only as words in headers and settings."""

import gzip
import json
import re
import stat
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from augguide import AugguideError
from augguide.workflows.options import PredictOptions, RecommendOptions, RulesOptions
from augguide_api.http.bodies import shown_name
from augguide_api.jobs.queue import Jobs
from augguide_api.options import KINDS
from augguide_api.service.server import check_token, listen
from augguide_api.settings import Settings

TOKEN = "a token for these tests".replace(" ", "-")


@pytest.fixture(scope="module")
def strict(serve):
    limits = [
        "--max-upload",
        "1",
        "--max-unpacked",
        "2",
        "--max-budget",
        "40",
        "--max-jobs",
        "2",
        "--keep-uploads",
        "2",
    ]
    server = serve(*limits, "--host-name", "guide.test", "--model", "listed/model", token=TOKEN)
    server.api.headers["Authorization"] = f"Bearer {TOKEN}"
    server.site.auth = ("anyone", TOKEN)
    return server


def test_it_listens_on_loopback_and_keeps_its_folder_private(server):
    assert server.url.startswith("http://127.0.0.1:")
    assert stat.S_IMODE(server.data.stat().st_mode) == 0o700


@pytest.mark.parametrize(
    "settings", [{"host": "0.0.0.0"}, {"host": ""}, {"host_names": ["guide.test"]}, {"token": "abc"}]
)
def test_another_address_needs_a_long_token(settings):
    with pytest.raises(AugguideError, match="AUGGUIDE_TOKEN"):
        check_token(Settings(**settings))
    check_token(Settings(**settings | {"token": TOKEN}))


def test_a_port_or_a_folder_in_use_is_explained(server):
    with pytest.raises(AugguideError, match="Choose another --host or --port"):
        listen("127.0.0.1", server.api.base_url.port)
    with pytest.raises(AugguideError, match="another server is using it"):
        Jobs(Settings(data_dir=server.data))


@pytest.mark.parametrize("host", ["other.test", "localhost.other.test", "127.0.0.1.other.test", "192.0.2.1"])
def test_a_foreign_host_is_refused(server, refusal, host):
    assert refusal(server.api.get("/jobs", headers={"Host": host}), 403)["field"] == "Host"
    assert server.site.get("/jobs", headers={"Host": host}).status_code == 403


def test_a_malformed_host_is_refused(server):
    # Newer releases of Werkzeug refuse it themselves, with 400.
    for client in (server.api, server.site):
        assert client.get("/jobs", headers={"Host": "a@localhost"}).status_code in (400, 403)


def test_own_hosts_are_let_in(server, strict, refusal):
    for host in ("localhost:8000", "LOCALHOST", "[::1]:80"):
        assert server.api.get("/jobs", headers={"Host": host}).status_code == 200
    for host in ("guide.test", "192.0.2.1:8000"):
        assert strict.api.get("/jobs", headers={"Host": host}).status_code == 200
    refusal(strict.api.get("/jobs", headers={"Host": "other.test"}), 403)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_cross_site_post_is_refused(server, refusal, headers):
    refusal(server.post("/jobs", headers=headers), 403)
    refusal(server.api.delete("/jobs/any", headers=headers), 403)
    assert server.site.post("/uploads", data={"example": "1"}, headers=headers).status_code == 403
    assert server.post("/profile", headers={"Origin": server.url}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/jobs", "/docs", "/static/site.js", "/api/v1/jobs", "/api/v1/openapi.json"])
def test_with_a_token_nothing_is_open(strict, path):
    assert strict.site.get(path).status_code == 200
    for offered in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Basic ñ".encode()}):
        refused = httpx.get(strict.url + path, headers=offered, trust_env=False)
        assert (refused.status_code, refused.headers["WWW-Authenticate"][:5]) == (401, "Basic")


@pytest.mark.parametrize(
    "settings",
    [
        {"embedding": {"encoder": "unlisted/model"}},
        {"transformer": {"model": "./a-folder"}},
        {"llm": {"model": "listed/model", "endpoint": "an address"}},
        {"back-translation": {"models": "unlisted/{source}-{target}"}},
        {"back-translation": {"pivots": ["xx"]}},
    ],
)
def test_no_request_names_a_model_a_path_or_an_address(strict, refusal, settings):
    assert (
        "operator has listed (listed/model)"
        in refusal(strict.post("/jobs", settings=json.dumps(settings)), 422)["message"]
    )


@pytest.mark.parametrize(
    "given",
    [
        {"encoder": ["listed/model", "./a-folder"]},
        {"kind": "augment", "technique": "contextual", "model": "./a-folder"},
        {"kind": "augment", "technique": "llm", "endpoint": "an address"},
        {"device": "cpu"},
        {"results": "a.csv"},
        {"examples": "a.csv"},
        {"overwrite": "true"},
    ],
)
def test_no_field_names_one_either(strict, refusal, given):
    assert refusal(strict.post("/jobs", **given), 422)["field"] == list(given)[-1]


def test_a_new_field_of_free_text_is_known_to_name_nothing_on_the_server():
    """If this fails, give the field's `Flag` the reach `local` or `model`, or list it here."""
    worded = {
        name
        for model in (*KINDS.values(), PredictOptions, RecommendOptions, RulesOptions)
        for name, field in model.model_fields.items()
        if model.flag(name).reach == "anywhere" and not model.flag(name).choices
        if re.search("str|Any|Path", str(field.annotation))
    }
    of_the_table = {"text", "label", "sheet", "group", "time", "unlabelled_text", "positive", "negative", "order"}
    assert worded == of_the_table | {"language", "descriptions", "protect", "window", "dates", "settings", "question"}


def test_a_path_is_no_file(server, refusal, tmp_path, example):
    (path := tmp_path / "corpus.csv").write_bytes(example)
    refusal(server.api.post("/profile", data={"file": str(path)}), 422)
    refusal(server.api.post("/profile", json={"rows": str(path)}), 422)
    assert "corpus.csv is empty" in refusal(server.post("/profile", b"", str(path)), 422)["message"]


def test_sizes_and_budgets_have_limits(strict, refusal, example):
    assert strict.post("/profile", example.ljust(1_000_000, b"\n")).status_code == 200
    assert "1 MB" in refusal(strict.post("/profile", b"a" * 5_000_000), 413)["message"]
    assert "el límite" in refusal(strict.post("/profile?lang=es", b"a" * 5_000_000), 413)["message"]
    assert "unpacked" in refusal(strict.post("/profile", gzip.compress(b"a" * 2_000_001)), 422)["message"]
    assert "40 seconds" in refusal(strict.post("/jobs", budget=41), 422)["message"]


@pytest.mark.parametrize("asking", [{}, {"Expect": "100-continue"}])
def test_an_upload_that_is_too_large_is_refused_before_it_is_sent(server, asking):
    with closing(HTTPConnection("127.0.0.1", server.api.base_url.port, timeout=30)) as connection:
        connection.request("POST", "/api/v1/jobs", headers={"Content-Length": "101000000", **asking})
        assert connection.getresponse().status == 413


def test_the_queue_has_a_limit_and_ids_are_random(strict, refusal):
    ids = [strict.held(kind="run", settings='{"embedding": {"encoder": "listed/model"}}')[0]]
    ids.append(strict.submit())
    refusal(refused := strict.post("/jobs"), 429)
    assert refused.headers["Retry-After"]
    strict.api.delete(f"/jobs/{ids[1]}")
    ids.append(strict.submit())
    assert all(re.fullmatch("[0-9a-f]{32}", job_id) for job_id in ids)
    assert len({job_id[:8] for job_id in ids}) == 3


def test_an_upload_that_became_no_job_expires(strict):
    page = strict.site.post(
        "/uploads", files={"file": ("a.csv", b"text,label\nmuy bien,a\nmuy mal,b\n")}, follow_redirects=False
    )
    assert page.status_code == 303
    strict.until(lambda: not any((strict.data / "uploads").iterdir()))
    assert "has expired" in strict.site.get(page.headers["Location"]).text


@given(st.text(), st.sampled_from([".csv", ".jsonl.gz", ".xml"]))
def test_a_files_name_becomes_one_short_line_with_its_extension(stem, extension):
    name = shown_name(stem * 9 + extension)
    assert name.isprintable() and name.endswith(extension) and len(name) <= 150
    assert not {"/", "\\"} & set(name)
