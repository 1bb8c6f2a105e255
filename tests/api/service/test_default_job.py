"""The default classifier with its real encoder, in Chromium, from the upload to a prediction."""

import zipfile
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from tests.api.service.conftest import PATIENCE, SMALL

from augguide_rules.guide import shipped_guide


@pytest.fixture(scope="module")
def server(serve):
    return serve()


def started_and_encoding(page, server):
    """The job's id, and its worker, which is suspended while it encodes."""
    page.get_by_text("Opciones de la comprobación").click()
    page.get_by_label("Técnica").first.select_option("none")
    page.get_by_label("Clasificador").first.select_option(shipped_guide().usual.classifier)
    with page.expect_navigation():
        page.get_by_role("button", name="Comprobar con mis datos").click()
    worker = server.worker(job_id := urlsplit(page.url).path.split("/")[-1])

    def is_encoding():
        worker.suspend()
        if server.job(job_id)["progress"]["step"] == "Codificando los textos":
            return True
        return worker.resume()

    server.until(is_encoding)
    expect(page.locator("#progress")).to_contain_text("Codificando los textos", timeout=PATIENCE)
    return job_id, worker


def test_it_is_cancelled_and_restarted_while_it_encodes_and_then_predicts(visit, server):
    page = visit(locale="es")
    page.locator("input[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": SMALL})
    for button in (".drop button", "button.primary"):
        with page.expect_navigation():
            page.locator(button).click()
    advice = page.url

    cancelled, worker = started_and_encoding(page, server)
    page.get_by_role("button", name="Cancelar").click()
    expect(page.locator("h1")).to_contain_text("cancelado", timeout=PATIENCE)
    assert (worker.is_running(), (server.data / "jobs" / cancelled).exists()) == (False, False)

    page.goto(advice)
    job_id, _ = started_and_encoding(page, server)
    server.kill()
    assert not (server.data / "jobs" / job_id / "outcome.json").exists()
    server.start(urlsplit(server.url).port)
    # The open page finds the server again by itself.
    page.get_by_label("Una frase").fill("Excelente, me encanta, muy recomendable")
    page.get_by_role("button", name="Clasificar").click()
    expect(page.locator("output")).to_contain_text("positivo", timeout=PATIENCE)
    job = server.job(job_id)
    assert (job["result"]["classifier"], "mpnet" in job["result"]["engine"]) == (shipped_guide().usual.classifier, True)
    assert [one["status"] for one in server.api.get("/jobs").json()] == ["done", "cancelled"]

    for name, words in {"model": "Un clasificador de textos `", "export": "exportado por augguide"}.items():
        if name == "export":
            page.get_by_role("button", name="Exportar el modelo").click()
        with page.expect_download() as download:
            page.get_by_role("link", name=f"{name}.zip").click()
        with zipfile.ZipFile(download.value.path()) as archive:
            assert words in archive.read(f"{name}/README.md").decode()
    page.get_by_role("link", name="Volver al modelo").click()
    expect(page.get_by_label("Una frase")).to_be_visible()
