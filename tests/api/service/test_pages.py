import html
import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from statistics import fmean

import httpx
import pandas as pd
import pytest

import augguide
from augguide.reports.rules import rule_evidence
from augguide.reports.summary import answer_of
from augguide.selection.evidence import results_behind, runs_behind
from augguide.selection.result import RunResult
from augguide.workflows.options import ProfileOptions
from augguide_api.options import KINDS, fields_of, tables_of


def test_the_pages_example_is_the_documented_one(example):
    assert (files("augguide_api") / "opiniones.csv").read_bytes() == example


def test_the_language_follows_the_browser_until_one_is_chosen(server):
    spanish = {"Accept-Language": "es-MX,es;q=0.9,en;q=0.5"}
    assert '<html lang="en">' in server.site.get("/").text
    assert '<html lang="es">' in server.site.get("/", headers=spanish).text
    server.site.get("/?lang=en")
    assert '<html lang="en">' in server.site.get("/rules", headers=spanish).text
    server.site.cookies.clear()


def test_a_file_without_a_header_can_have_its_columns_chosen(server):
    lines = [f"una opinión número {row} del cliente,{'ab'[row % 2]},{'xyz'[row % 3]}\n" for row in range(30)]
    page = server.site.post("/uploads", files={"file": ("a.txt", "".join(lines).encode())})
    assert (page.status_code, "número 0" in page.text) == (422, True)
    assert "Classes</dt><dd><b>3</b>" in server.site.get(f"{page.url}/advice", params={"label": "3"}).text


def test_an_exports_questions_can_be_chosen_by_name(server):
    def task(row):
        answers = {"tono": "ab"[row % 2], "tema": "xyz"[row % 3]}
        result = [{"from_name": name, "value": {"choices": [label]}} for name, label in answers.items()]
        return {"data": {"text": f"una opinión número {row} del cliente"}, "annotations": [{"result": result}]}

    page = server.site.post("/uploads", files={"file": ("a.json", json.dumps(list(map(task, range(30)))).encode())})
    assert (page.status_code, 'value="tema"' in page.text, 'value="data.text"' in page.text) == (422, True, True)
    assert "Classes</dt><dd><b>3</b>" in server.site.get(f"{page.url}/advice", params={"label": "tema"}).text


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


@pytest.fixture
def advice(server, example):
    small = b"".join(example.splitlines(keepends=True)[:41])
    return f"{server.site.post('/uploads', files={'file': ('a.csv', small)}).url.path}/advice"


def link(page, words):
    return html.unescape(re.search(rf'href="([^"]+)"[^>]*>{words}<', page.text)[1])


def test_a_double_click_starts_one_job(server, advice):
    form = {"kind": "augment", "technique": "copy"}
    with ThreadPoolExecutor(2) as clicks:
        first, second = clicks.map(lambda _: server.site.post(advice, data=form).url, range(2))
    server.ended(first.path.split("/")[-1])
    assert first == second == server.site.post(advice, data=form).url
    assert server.site.post(advice, data=form | {"copies": 2}).url != first


def test_a_stale_cancel_button_leaves_a_finished_job(server):
    job_id, worker = server.held()
    action = re.search(f'action="(/jobs/{job_id}/[a-z]+)"', server.site.get("/jobs").text)[1]
    worker.resume()
    done = server.ended(job_id)
    assert "augmented.csv" in server.site.post(action).text
    assert server.api.post(f"/jobs/{job_id}/cancel").json() == done
    job_id, _ = server.held()
    assert "It was cancelled" in server.site.post(f"/jobs/{job_id}/cancel").text


def test_a_job_links_back_to_its_advice_which_outlives_it(server, advice):
    job = server.site.post(f"{advice}?language=pt", data={"kind": "augment", "technique": "copy"})
    assert link(job, "Back to the advice") == f"{advice}?language=pt"
    assert "Technique: Repeated rows (copy)" in server.site.get("/jobs").text
    server.site.post(f"{job.url}/delete")
    assert server.site.get(advice).status_code == 200
    server.site.post(advice.replace("advice", "delete"))
    assert server.site.get(advice).status_code == 404


def test_what_cannot_work_is_refused_in_its_form(server, advice):
    page = server.site.post(advice, data={"kind": "run", "technique": "self-training", "budget": "45"})
    assert page.status_code == 422
    for part in ("<details open>", "Send them as “Unlabelled texts”", 'value="self-training" selected', 'value="45"'):
        assert part in page.text
    assert link(page, "Español").startswith(advice)


def test_the_run_form_takes_written_examples_and_no_group(server, example_file):
    table = pd.read_csv(example_file, nrows=40).assign(autor=[f"autor {at % 10}" for at in range(40)])
    upload = server.site.post("/uploads", files={"file": ("a.csv", table.to_csv(index=False).encode())}).url
    assert {"examples", "no_group"} <= set(re.findall(r'name="(\w+)"', server.site.get(f"{upload}/advice").text))
    written = {"examples": ("b.csv", b"texto,etiqueta\nUna maravilla de compra,positivo\nDinero tirado,negativo\n")}
    job = server.site.post(f"{upload}/advice", data={"classifier": "svm", "no_group": "true"}, files=written).url
    result = server.ended(job.path.split("/")[-1])["result"]
    assert (result["technique"], result["group"]) == ("examples", None)
    assert "Dinero tirado" in server.api.get(f"{job.path}/files/training.csv").text


def test_a_tried_sentence_has_an_address_that_does_not_hold_it(server, advice):
    job = server.site.post(advice, data={"kind": "run", "technique": "none", "classifier": "svm"}).url
    server.ended(job.path.split("/")[-1])
    tried = server.site.post(job, data={"sentence": "frasesecreta"})
    assert (tried.request.method, "frasesecreta" in str(tried.url)) == ("GET", False)
    spanish = server.site.get(link(tried, "Español")).text
    server.site.cookies.clear()
    assert ('value="frasesecreta"' in spanish, "confianza" in spanish) == (True, True)
    assert not server.holding("frasesecreta")


def test_another_sheet_forgets_the_first_ones_columns(server, example_file):
    table, workbook = pd.read_csv(example_file, nrows=30), io.BytesIO()
    with pd.ExcelWriter(workbook, engine="xlsxwriter") as book:
        table.to_excel(book, sheet_name="Marzo", index=False)
        table.iloc[:20, ::-1].to_excel(book, sheet_name="Abril", index=False)
    page = server.site.post("/uploads", files={"file": ("a.xlsx", workbook.getvalue())})
    assert re.findall('<option value="(Marzo|Abril)"', page.text) == ["Marzo", "Abril"]
    march = server.site.get(page.url, params={"sheet": "Marzo", "text": 1, "label": 2})
    shown = dict(re.findall('type="hidden" name="([^"]+)" value="([^"]*)"', march.text))
    april = server.site.get(f"{page.url}/advice", params=shown | {"sheet": "Abril", "text": 1, "label": 2})
    assert (april.status_code, dict(april.url.params)) == (200, {"sheet": "Abril"})
    assert "20 rows" in april.text


def test_an_unknown_query_parameter_is_ignored(server, advice):
    for path in ("/", "/rules", "/rules/control/1", "/jobs", advice, advice.removesuffix("/advice")):
        assert server.site.get(path, params={"utm_source": "mail", "results": "a.csv"}).status_code == 200


def test_the_results_page_shows_each_techniques_gain(server):
    page = server.site.get("/results", params={"corpus": "es-intertass", "classifier": "svm", "size": 100}).text
    scores = {
        (row.technique, row.repeat): row.macro_f1
        for row in results_behind()
        if (row.corpus, row.classifier, row.size, row.class_weights, row.settings)
        == ("es-intertass", "svm", 100, False, "")
    }
    gain = fmean(score - scores["none", repeat] for (technique, repeat), score in scores.items() if technique == "eda")
    assert re.search(r"\(eda\)</th><td[^>]*>(.*?)<", page)[1] == f"{gain:+.1f}"


def test_every_measured_corpus_is_credited(server):
    credited = re.findall(r'id="([^"]+)">\s*<h2>.*</h2>\s*<p lang="en">\w', server.site.get("/corpora").text)
    assert set(credited) >= {row.corpus for row in results_behind()}


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "choose another column with “Label column”"),
        ("es", "elige otra columna con “Columna de"),
        ("pt", "escolha outra coluna com “Coluna de rótulo”"),
    ],
)
def test_a_files_error_is_in_the_pages_language_and_names_the_field(server, language, words):
    file = {"file": ("one.csv", b"text,label\nhola a todos,a\nhasta pronto,a\n")}
    address = server.site.post("/uploads", files=file, follow_redirects=False).headers["Location"]
    alert = re.search(r'role="alert">(.*?)</p>', httpx.get(f"{server.url}{address}?lang={language}").text)[1]
    assert (words in alert, "--" in alert) == (True, False)


def test_the_forms_have_every_option_of_their_jobs(server, example_file):
    table = pd.read_csv(example_file, nrows=40).assign(autor=[f"autor {at % 10}" for at in range(40)])
    columns = server.site.post("/uploads", files={"file": ("a.csv", table.to_csv(index=False).encode())})
    assert set(fields_of(ProfileOptions)) - set(re.findall(r'name="(\w+)"', columns.text)) == {"sheet"}
    forms = dict(
        re.findall(r'name="kind" value="(\w+)"(.*?)</form>', server.site.get(f"{columns.url}/advice").text, re.S)
    )
    for kind, model in KINDS.items():
        missing = {*fields_of(model), *tables_of(model)} - set(re.findall(r'name="(\w+)"', forms[kind]))
        # This server's operator has listed no model.
        assert missing <= {*fields_of(ProfileOptions), "locale", "encoder", "model"}, kind


def test_a_form_takes_an_entry_a_line(server, advice):
    form = {"kind": "augment", "technique": "label-names", "protect": "", "settings": "label-names.seed=4\r\n"}
    refused = server.site.post(advice, data=form | {"descriptions": "un elogio"})
    assert (refused.status_code, "no equals sign" in refused.text, ">un elogio<" in refused.text) == (422, True, True)
    job = server.site.post(advice, data=form | {"descriptions": "positivo=un elogio\r\n\r\nnegativo=una queja"}).url
    assert server.ended(job.path.split("/")[-1])["result"]["seed"] == 4
    assert "una queja" in server.api.get(f"{job.path}/files/augmented.csv").text


def test_a_label_job_starts_from_its_form(server, advice, example_pool):
    form = {"kind": "label", "technique": "none", "classifier": "nb", "threshold": "0", "tool": "doccano"}
    pool = {"unlabelled": ("texts.txt", "\n".join(example_pool[:30]).encode())}
    assert "“Class of happy emoticons” and" in server.site.post(advice, data=form | {"positive": "a"}, files=pool).text
    job = server.site.post(advice, data=form, files=pool).url
    assert server.ended(job.path.split("/")[-1])["result"]["rows"] == 30
    lines = server.api.get(f"{job.path}/files/labelled.jsonl").text.splitlines()
    assert [len(json.loads(line)["label"]) for line in lines] == [1] * 30


def test_a_filtered_rule_shows_its_own_figures_in_the_list_and_on_its_page(server):
    whole = {rule.number: rule for rule in augguide.rules()}
    rule = next(rule for rule in augguide.rules(classifier="svm") if rule.interval != whole[rule.number].interval)
    listed = server.site.get("/rules", params={"classifier": "svm"})
    row = next(row for row in listed.text.split("<tr>") if f">Rule {rule.number}<" in row)
    assert f"<b>{rule.points:+.1f}</b>" in row
    assert "{:+.1f} to {:+.1f}".format(*rule.interval) in row
    own = server.site.get(link(listed, f"Rule {rule.number}")).text
    assert rule_evidence(rule) in own
    assert f"of {len(runs_behind(rule)):,}</caption>" in own


def test_every_classifier_that_a_menu_offers_has_advice_and_trees(server, advice):
    menu = re.search(r'<select name="classifier">(.*?)</select>', server.site.get("/trees").text, re.S)[1]
    names = re.findall(r'value="(\w+)"', menu)
    assert len(names) > 2
    for name in names:
        assert server.site.get("/trees", params={"classifier": name}).status_code == 200
        page = server.site.get(advice, params={"classifier": name}).text
        assert len(re.findall(r'aria-current="true">\s*<p>[^\n]*class="leaf', page)) == 1, name


def test_a_refusal_of_llm_names_only_what_the_page_has(server):
    advice = f"{server.site.post('/uploads', data={'example': '1'}).url}/advice"
    page = html.unescape(server.site.post(advice, data={"kind": "run", "technique": "llm"}).text)
    named = re.findall("“(.*?)”", alert := re.search('role="alert">(.*?)</p>', page)[1])
    assert ("--" in alert, len(named)) == (False, 2)
    assert all(f">{title}" in page for title in named)


def test_rows_that_were_asked_for_are_not_said_to_have_won(server):
    result = RunResult(**server.ended(server.submit(kind="run", technique="eda"))["result"])
    for expected in (-1, 1):
        gain = result.net_gain.model_copy(update={"expected": expected})
        undecided = result.model_copy(update={"net_gain": gain, "verdict": "no clear effect"})
        assert answer_of(undecided)[-1].endswith("kept, as you asked.")
