import re

from tests.api.service.conftest import SMALL


def test_a_comparison_from_the_advice_page_is_a_job_of_the_api(server):
    advice = f"{server.site.post('/uploads', files={'file': ('<i>.csv', SMALL)}).url}/advice"
    assert '<input type="checkbox" name="technique" value="sentigan">' in server.site.get(advice).text
    sent = {"kind": "compare", "technique": ["eda", "em"], "classifier": "nb"}
    refused = server.site.post(advice, data=sent | {"group": "nobody"})
    assert refused.status_code == 422
    assert re.findall(r'value="([\w-]+)" checked', refused.text) == ["eda", "em", "nb"]

    job = server.ended(server.site.post(advice, data=sent).url.path.rpartition("/")[2])
    assert job["files"] == ["figure.svg", "result.json", "table.csv", "table.tex"]
    edited, pooled = job["result"]["cells"]
    assert (edited["technique"], edited["status"], pooled["status"]) == ("eda", "ok", "not applicable")
    for language, words in (("es", "La ganancia neta son"), ("en", "The net gain is")):
        page = server.site.get(f"/jobs/{job['id']}?lang={language}").text
        assert words in page
        assert f'">{edited["score"]:.1f}' in page
        assert "<i>" not in page
    figure = server.site.get(re.search(r'<img src="([^"]+)"', page)[1])
    assert figure.headers["Content-Type"].startswith("image/svg+xml")
    assert "Compare techniques · Technique: Small word edits (eda), Repeated relabelling (em)" in " ".join(
        server.site.get("/jobs").text.split()
    )


def test_what_cannot_be_compared_is_refused_before_it_is_queued(server, refusal):
    assert refusal(server.post("/jobs", kind="compare", technique=["eda", "edaa"]), 422)["field"] == "technique"
    assert refusal(server.post("/jobs", kind="compare", budget=5), 422)["field"] == "budget"
    rows = [{"text": " ".join(f"w{row}x{at}" for at in range(100)), "label": "ab"[row % 2]} for row in range(400)]
    error = refusal(server.api.post("/jobs", json={"kind": "compare", "language": "es", "rows": rows}), 422)
    assert "would take roughly" in error["message"]
