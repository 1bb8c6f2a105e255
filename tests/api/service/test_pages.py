import re
from importlib.resources import files
from typing import get_args

from augguide.locale import translations
from augguide.text.signals import SIGNALS
from augguide_api.jobs.models import Status
from augguide_api.pages.rendering import FIELD_TITLES
from augguide_rules.pipeline import LEVELS


def test_every_sentence_of_the_pages_has_its_spanish():
    templates = (files("augguide_api.pages") / "templates").iterdir()
    said = {words for template in templates for words in re.findall(r'say\("([^"]+)"', template.read_text("utf-8"))}
    assert len(said) > 100
    for english in said | {*FIELD_TITLES.values(), *SIGNALS.values(), *LEVELS, *get_args(Status), "Working"}:
        assert set(re.findall(r"{(\w+)", translations("es")[english])) == set(re.findall(r"{(\w+)", english))


def test_the_pages_example_is_the_documented_one(example):
    assert (files("augguide_api.pages") / "opiniones.csv").read_bytes() == example


def test_the_language_follows_the_browser_until_one_is_chosen(server):
    spanish = {"Accept-Language": "es-MX,es;q=0.9,en;q=0.5"}
    assert '<html lang="en">' in server.site.get("/").text
    assert '<html lang="es">' in server.site.get("/", headers=spanish).text
    assert server.post("/recommend", headers=spanish).json()["summary"][0].startswith("Use ")
    server.site.get("/?lang=en")
    assert '<html lang="en">' in server.site.get("/rules", headers=spanish).text
    server.site.cookies.clear()


def test_a_file_without_a_header_can_have_its_columns_chosen(server):
    lines = [f"una opinión número {row} del cliente,{'ab'[row % 2]},{'xyz'[row % 3]}\n" for row in range(30)]
    page = server.site.post("/uploads", files={"file": ("a.txt", "".join(lines).encode())})
    assert (page.status_code, "número 0" in page.text) == (422, True)
    assert "<b>3</b> task EA" in server.site.get(f"{page.url}/advice", params={"label": "3"}).text


def test_mistakes_get_a_page_that_explains_them(server):
    for response, status, words in [
        (server.site.post("/uploads"), 422, "No file was chosen"),
        (server.site.post("/uploads", files={"file": ("a.csv", b"")}), 422, "a.csv is empty"),
        (server.site.get("/uploads/%2E%2E/advice"), 404, "expired"),
        (server.site.get("/jobs/none"), 404, "no such job"),
        (server.site.get("/rules/control/99999"), 404, "Not found"),
        (server.site.get("/rules?task=XX"), 422, "Unknown task"),
    ]:
        assert (response.status_code, response.headers["Content-Type"]) == (status, "text/html; charset=utf-8")
        assert words in response.text
