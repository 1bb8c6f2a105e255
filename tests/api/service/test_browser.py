"""The journeys, in Chromium. With AUGGUIDE_SCREENSHOTS set to a folder, a picture of each page is saved there."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect
from tests.api.service.conftest import DESK, PATIENCE, PHONE

import augguide
from augguide.locale import translations
from augguide.locale.names import TECHNIQUES

MARKUP = "<b id=ran>x</b></title></text></svg>\"'&amp;{{7*7}}"
ENGLISH = re.compile(r"(?<![\w-])(the|and|with|of|your|rows|is|this|from|to|not)(?![\w-])", re.IGNORECASE)
JARGON = re.compile(r"\b([Cc]ontrols?|[Nn]et gain|[Ff]amil(y|ies)|[Pp]ipelines?|[Pp]ool|size [SML])\b")


def inspect(page, name):
    """It fits the screen, its fields have labels, and no user's words have become markup."""
    page.wait_for_load_state()
    assert all(frame.evaluate("document.documentElement.scrollWidth <= innerWidth") for frame in page.frames), name
    assert page.locator("form :is(input, select):not([type=hidden], label *)").count() == 0
    assert all(frame.locator("#ran").count() == 0 for frame in page.frames)
    if folder := os.environ.get("AUGGUIDE_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}-{page.viewport_size['width']}.png", full_page=True)


def tab_to(page, target):
    target.wait_for()
    for _ in range(60):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"The keyboard does not reach {target}.")


def enter(page, name, role="button"):
    tab_to(page, page.get_by_role(role, name=name).first)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_the_example_from_start_to_deletion_by_keyboard(visit, server, tmp_path):
    page = visit()
    inspect(page, "start")
    enter(page, "Try the example")
    expect(page.get_by_role("columnheader")).to_have_text(["texto text", "etiqueta label"])
    inspect(page, "columns")
    advice_url = f"{page.url}/advice"
    enter(page, "Get the advice")
    expect(page.locator(".verdict")).to_contain_text("Use ")
    expect(page.locator(".bars")).to_have_count(3)
    assert page.locator(".tree [aria-current] > p > .leaf").count() == 1
    inspect(page, "advice")

    tab_to(page, page.get_by_text("Options for the check"))
    page.keyboard.press("Enter")
    for name, value in {"technique": "aeda", "classifier": "svm"}.items():
        tab_to(page, menu := page.locator(f"select[name={name}]").first)
        page.keyboard.type(menu.locator(f"option[value={value}]").inner_text())
        expect(menu).to_have_value(value)
    tab_to(page, page.locator("input[name=budget]").first)
    page.keyboard.type("20")
    inspect(page, "options")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.locator("progress").wait_for()
    inspect(page, "progress")

    tab_to(page, page.get_by_role("link", name="training.xlsx"))
    expect(page.locator(".verdict")).to_contain_text("The model is the basic word classifier")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    download.value.save_as(tmp_path / "training.xlsx")
    assert set(pd.read_excel(tmp_path / "training.xlsx", engine="calamine")["technique"]) == {"original", "aeda"}
    tab_to(page, page.get_by_label("A sentence"))
    page.keyboard.type("Excelente, me encanta, muy recomendable")
    enter(page, "Classify it")
    expect(page.locator("output")).to_contain_text("positivo")
    inspect(page, "result")

    page.get_by_label("Or paste them").fill("Excelente, me encanta\nUn desastre, llegó roto")
    with page.expect_download() as download:
        page.get_by_role("button", name="Label them").click()
    assert pd.read_csv(download.value.path())["predicted"].tolist() == ["positivo", "negativo"]
    job_id = urlsplit(page.url).path.split("/")[-1]
    enter(page, "Jobs", "link")
    page.go_back()
    expect(page.locator("output")).to_contain_text("positivo")
    enter(page, "Jobs", "link")
    queued = server.submit()
    expect(page.locator(f"form[action$='{queued}/delete']")).to_be_visible(timeout=PATIENCE)
    inspect(page, "jobs")
    tab_to(page, page.locator(f"form[action*='{job_id}'] button"))
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert (server.api.get(f"/jobs/{job_id}").status_code, server.site.get(advice_url).status_code) == (404, 200)


def test_a_dropped_file_full_of_markup_in_spanish_on_a_phone(visit):
    rows = pd.read_csv(Path(__file__).parents[3] / "examples" / "opiniones.csv", nrows=45)
    labels = MARKUP + rows["etiqueta"]
    table = pd.DataFrame({"texto": MARKUP + " " + rows["texto"], "uno": ["a", "b", "c"] * 15, f"dos {MARKUP}": labels})
    page = visit(PHONE, "es-ES")
    inspect(page, "start")
    dropped = page.evaluate_handle(
        "([text, name]) => { const drag = new DataTransfer(); drag.items.add(new File([text], name)); return drag }",
        [table.to_csv(index=False), "<b id=ran>" + "año" * 20 + ".csv"],
    )
    with page.expect_navigation():
        page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    expect(page.get_by_role("alert")).to_contain_text("“Columna de la etiqueta”")
    expect(page.get_by_role("cell").first).to_contain_text(MARKUP)
    expect(page.get_by_role("columnheader").last).to_contain_text(MARKUP)
    inspect(page, "columns")
    page.get_by_label("Columna de la etiqueta").select_option("3")
    enter(page, "Ver el consejo")
    expect(page.locator(".verdict")).to_contain_text("Usa ")
    expect(page.locator(".bars th").first).to_contain_text("<b id=ran>")
    inspect(page, "advice")
    advice_url = page.url

    page.get_by_text("Opciones de la comprobación").click()
    page.get_by_label("Técnica").first.select_option("none")
    page.get_by_label("Clasificador").first.select_option("svm")
    enter(page, "Comprobar con mis datos")
    page.get_by_label("Una frase").fill(MARKUP)
    enter(page, "Clasificar")
    expect(page.locator("output")).to_contain_text(MARKUP)
    inspect(page, "result")

    page.goto(advice_url)
    page.get_by_text("Solo añadir filas").click()
    page.locator("form:has([value=augment]) [name=technique]").select_option("copy")
    enter(page, "Crear el archivo aumentado")
    page.get_by_role("link", name="augmented.xlsx").wait_for()
    expect(page.get_by_role("cell").first).to_contain_text(MARKUP)
    inspect(page, "augmented")
    enter(page, "Trabajos", "link")
    inspect(page, "jobs")


@pytest.mark.parametrize(("viewport", "language"), [(DESK, "en"), (PHONE, "es")])
def test_rules_their_results_and_the_trees(visit, viewport, language):
    page = visit(viewport, language)
    page.goto("/rules")
    listed = page.locator(".rules tbody tr:has(a)")
    expect(listed).to_have_count(len(augguide.rules()))
    inspect(page, "rules")
    page.select_option("[name=task]", "EA")
    page.select_option("[name=baseline]", "plain")
    enter(page, "Filt")
    wanted = augguide.rules(task="EA", baseline="plain")
    expect(listed).to_have_count(len(wanted))
    with page.expect_navigation():
        page.locator(".rules a").first.click()
    assert page.locator("code").inner_text() in [rule.text for rule in wanted]
    assert page.locator("tbody tr").count() > 0
    inspect(page, "rule")
    page.goto("/trees")
    expect(page.locator(".card > .tree")).to_have_count(2)
    inspect(page, "trees")
    page.goto("/corpora")
    inspect(page, "corpora")
    with page.expect_navigation():
        page.locator("#es-intertass a").click()
    assert page.locator(".gains svg").count() > 5
    inspect(page, "results")


@pytest.fixture(scope="module")
def finished(server, example_pool):
    """One job of each kind but run. They are in English, whatever the page that shows them."""
    pool = {"unlabelled": ("texts.txt", "\n".join(example_pool[:30]).encode())}
    jobs = {
        "augmented": server.submit(technique="eda"),
        "comparison": server.submit(kind="compare", technique=["eda", "oversample"], classifier=["svm", "nb"]),
        "labelled": server.submit(kind="label", technique="none", classifier="nb", files=pool),
    }
    assert [server.ended(job_id)["status"] for job_id in jobs.values()] == ["done"] * 3
    return {name: f"/jobs/{job_id}" for name, job_id in jobs.items()}


def own_words(page, language):
    """The page's texts and its report's, less those that say that they are in another language."""
    script = """language => [...document.querySelectorAll("body *:not(style, textarea, code, pre)")]
        .filter(element => element.closest("[lang]").lang === language)
        .flatMap(element => [...element.childNodes].filter(node => node.nodeType === Node.TEXT_NODE))
        .map(node => node.data.trim())"""
    return {text for frame in page.frames for text in frame.evaluate(script, language) if text}


@pytest.mark.parametrize("locale", ["en-GB", "es-CL", "pt-BR"])
def test_every_page_fits_both_screens_and_speaks_plainly_in_its_language(visit, server, finished, locale):
    page, language = visit(DESK, locale), locale[:2]
    run = server.submit(kind="run", technique="aeda", headers={"Accept-Language": locale})
    assert server.ended(run)["locale"] == language
    with page.expect_navigation():
        page.locator("[name=example]").click()
    addresses = {"start": "/", "columns": page.url, "advice": f"{page.url}/advice", "run": f"/jobs/{run}", **finished}
    addresses |= {name: f"/{name}" for name in ("jobs", "rules", "trees", "corpora", "docs", "missing")}
    addresses |= {"rule": "/rules/control/1", "results": "/results?classifier=svm&size=100"}
    catalogue = {} if language == "en" else translations(language)
    english = catalogue.keys() - {*catalogue.values(), *TECHNIQUES, "no"}  # "no" is a word of the corpus too
    for name, address in addresses.items():
        page.goto(address)
        texts = own_words(page, language)
        assert len(texts) > 5, name
        if language != "en":
            assert [text for text in texts if text in english or ENGLISH.search(text)] == [], name
        elif name not in ("comparison", "docs"):  # one explains these terms in its key, and one names the API's types
            assert [text for text in texts if JARGON.search(text)] == [], name
        if name == "advice":
            page.locator(".verdict details:not(.key)").evaluate_all("all => all.forEach(one => one.open = true)")
        for viewport in (DESK, PHONE):
            page.set_viewport_size(viewport)
            inspect(page, f"{name}-{language}")
            boxes = page.locator(".wide:not(:has(.preview)), .card:has(> .tree)")
            assert all(boxes.evaluate_all("boxes => boxes.map(box => box.scrollWidth <= box.clientWidth)")), name
            assert boxes.count() > 0 or name not in ("advice", "rules", "rule", "trees", "results", "comparison")
            for report in page.frames[1:]:
                assert report.locator("#classes .wide").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_the_api_docs_need_no_network_and_can_queue_a_job(visit, server, example):
    page = visit()
    enter(page, "API", "link")
    page.get_by_text("Queue a job").click()
    page.get_by_role("button", name="Try it out").click()
    page.locator("input[type=file]").first.set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": example})
    page.locator("[data-property-name=classifier] select").select_option("svm")
    with page.expect_response("**/api/v1/jobs") as answer:
        page.get_by_role("button", name="Execute").click()
    assert answer.value.status == 202, answer.value.text()
    server.api.delete(f"/jobs/{answer.value.json()['id']}")
    inspect(page, "docs")
    page.get_by_label("Request content type").select_option("application/json")
    with page.expect_response("**/api/v1/jobs") as answer:
        page.get_by_role("button", name="Execute").click()
    assert answer.value.status == 202, answer.value.text()
    server.api.delete(f"/jobs/{answer.value.json()['id']}")


def test_the_picture_for_the_readme(visit, tmp_path):
    page = visit()
    enter(page, "Try the example")
    enter(page, "Get the advice")
    reasons = page.locator("section").last.bounding_box()
    picture = Path(os.environ.get("AUGGUIDE_SCREENSHOTS", tmp_path)) / "recommendation.png"
    page.screenshot(path=picture, full_page=True, clip={"x": 0, "y": 0, "width": DESK["width"], "height": reasons["y"]})
    assert picture.stat().st_size < 200_000
