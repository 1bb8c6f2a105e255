import json

RECORDS = [
    {"text": f"La sopa {at} está {said}.", "aspects": [{"start": 3, "end": 7, "polarity": polarity}]}
    for at in range(15)
    for said, polarity in [("muy rica", "positive"), ("horrible", "negative")]
]
CONTENT = "".join(json.dumps(record) + "\n" for record in RECORDS).encode()


def test_an_aspect_file_gets_advice_a_model_and_its_own_format_back(server):
    page = server.site.post("/uploads", files={"file": ("a.jsonl", CONTENT)})
    assert (page.status_code, 'name="label"' in page.text) == (200, False)
    assert "For aspects the evidence is thin" in server.site.get(f"{page.url}/advice").text
    augmented = server.ended(server.submit(content=CONTENT, name="a.jsonl", technique="span-move"))
    assert {"augmented.jsonl", "augmented.xlsx"} <= set(augmented["files"])
    run = server.ended(server.submit(content=CONTENT, name="a.jsonl", kind="run"))
    assert "training.jsonl" in run["files"]
    tried = server.site.post(f"/jobs/{run['id']}", data={"sentence": "El [pan] está horrible."}).text
    assert "in [brackets]" in tried
    assert "<b>negative</b>" in tried
