import os
import re
import shutil
import signal
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings

import augguide

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# A shell starts background jobs with Ctrl-C ignored, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).parents[1]


def need(present, reason):
    """Skip where something optional is missing, except in CI, which must have everything."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUGGUIDE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    need((folder / "corpora" / "manifest.json").exists(), "needs the corpora in ../shared")
    return folder


@pytest.fixture(scope="session")
def apertium():
    need(shutil.which("apertium"), "needs Apertium")


@pytest.fixture(scope="session")
def example_file():
    return ROOT / "examples" / "opiniones.csv"


@pytest.fixture(scope="session")
def example(example_file):
    return augguide.read(example_file)


@pytest.fixture(scope="session")
def example_pool():
    return (ROOT / "examples" / "sin-etiquetar.txt").read_text(encoding="utf-8").splitlines()


@pytest.fixture
def command(capsys):
    """Runs `augguide` in this process, and gives its exit code, standard output and standard error."""
    from augguide_api.cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, example):
    """Untrained, with the example's commoner words."""
    from transformers import BertConfig, BertModel, BertTokenizer

    from augguide.neural.hub import seeded

    folder = tmp_path_factory.mktemp("encoder")
    words = Counter(re.findall(r"\w+", " ".join(example.texts).lower())).most_common(800)
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *(word for word, _ in words)]
    BertTokenizer({token: at for at, token in enumerate(tokens)}, strip_accents=False).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 1}
    with seeded(0):
        BertModel(BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder)
    return str(folder)
