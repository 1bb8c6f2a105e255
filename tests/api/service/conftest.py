"""The service is tested as its users meet it: `augguide serve` in a process of its own, on loopback."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import psutil
import pytest
from tests.conftest import ROOT, need

COMMAND = [Path(sys.executable).with_name("augguide"), "serve"]
EXAMPLE = (ROOT / "examples" / "opiniones.csv").read_bytes()
SMALL = b"".join(EXAMPLE.splitlines(keepends=True)[:61])
DESK, PHONE = {"width": 1150, "height": 900}, {"width": 360, "height": 740}
PATIENCE = 240_000
"""In milliseconds."""


class Server:
    def __init__(self, folder, *options, token="", data="data"):
        self.data, self.log, self._options, self._token = folder / data, folder / "log", options, token
        self.start()

    def start(self, port=0):
        with self.log.open("w") as log:
            command = [*COMMAND, "--port", str(port), "--data-dir", self.data, *self._options]
            self.process = subprocess.Popen(command, stderr=log, env=os.environ | {"AUGGUIDE_TOKEN": self._token})
        self.until(lambda: self.process.poll() is not None or "Ctrl+C" in self.log.read_text())
        assert self.process.poll() is None, self.log.read_text()
        self.url = re.search(r"(http://\S+)/ ", self.log.read_text())[1]
        self.site = httpx.Client(base_url=self.url, timeout=120, trust_env=False, follow_redirects=True)
        self.api = httpx.Client(base_url=f"{self.url}/api/v1", timeout=120, trust_env=False)

    def kill(self):
        self.site.close()
        self.api.close()
        for worker in self.workers():
            with suppress(psutil.NoSuchProcess):
                worker.resume()
        self.process.kill()
        self.process.wait()

    @staticmethod
    def until(condition):
        deadline = time.monotonic() + PATIENCE / 1000
        while not (found := condition()):
            assert time.monotonic() < deadline, "It never happened."
            time.sleep(0.05)
        return found

    def workers(self):
        children = psutil.Process(self.process.pid).children() if self.process.poll() is None else []
        return [child for child in children if child.is_running()]

    def worker(self, job_id):
        """There is one at a time: at its job, or waiting for one."""
        return self.until(lambda: self.job(job_id)["status"] == "running" and self.workers())[0]

    def held(self, **given):
        """A running job whose worker is suspended before it has done anything."""
        self.until(lambda: all(job["status"] not in ("queued", "running") for job in self.api.get("/jobs").json()))
        worker = self.until(lambda: [worker for worker in self.workers() if self._is_waiting(worker)])[0]
        worker.suspend()
        self.worker(job_id := self.submit(**given))
        return job_id, worker

    @staticmethod
    def _is_waiting(worker):
        with suppress(psutil.Error):
            is_at_work = any(file.path.endswith("worker.lock") for file in worker.open_files())
            return "augguide_api.jobs.worker" in worker.cmdline() and not is_at_work and worker.is_running()

    def post(self, path, content=SMALL, name="opiniones.csv", files=None, headers=None, **fields):
        return self.api.post(path, files={"file": (name, content), **(files or {})}, data=fields, headers=headers)

    def submit(self, **given):
        """A quick job, unless it is told otherwise."""
        usual = {"classifier": "svm", "budget": 30} if given.get("kind") == "run" else {"kind": "augment"}
        response = self.post("/jobs", **{"technique": "copy", **usual, **given})
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def job(self, job_id):
        return self.api.get(f"/jobs/{job_id}").json()

    def ended(self, job_id):
        self.until(lambda: self.job(job_id)["status"] not in ("queued", "running"))
        return self.job(job_id)

    def holding(self, words):
        """The files of the data folder and the log that have these words."""
        paths = [self.log, *self.data.rglob("*")]
        return [path for path in paths if path.is_file() and words.encode() in path.read_bytes()]


@pytest.fixture(scope="session")
def server(tmp_path_factory, private_cache):
    started = Server(tmp_path_factory.mktemp("server"))
    yield started
    started.kill()
    assert "Traceback" not in started.log.read_text()


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    """Starts servers with other options, for one module."""
    with ExitStack() as stack:

        def start(*options, folder=None, **named):
            started = Server(folder or tmp_path_factory.mktemp("server"), *options, **named)
            stack.callback(started.kill)
            return started

        yield start


@pytest.fixture(scope="session")
def example():
    return EXAMPLE


@pytest.fixture(scope="session")
def refusal():
    """The error in a response, once its status and its shape are checked."""

    def check(response, status):
        assert response.status_code == status, response.text
        (error,) = response.json().values()
        assert list(error) == ["status", "message", "field", "row"]
        assert error["status"] == status
        return error

    return check


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    need(chromium := shutil.which("chromium"), "needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, server):
    """Opens the start page. No page may have an error, or ask for anything that is not this server's."""
    faults, contexts = [], []

    def open_page(viewport=DESK, locale="en-GB"):
        contexts.append(browser.new_context(viewport=viewport, locale=locale, base_url=server.url))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith((server.url, "data:")) or faults.append(sent.url))
        page.on("dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else faults.append(dialog.message))
        page.goto("/")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
