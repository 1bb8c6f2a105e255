import re
from collections import Counter

import pytest

from augguide.classifiers import make_classifier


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


@pytest.fixture(scope="session")
def make(tiny_encoder):
    """A classifier that is quick to train. After a + comes a variant."""
    tuning = {"min_steps": 30, "epochs": 1}
    quick = {
        "embedding": {"encoder": tiny_encoder},
        "embedding+rbf": {"encoder": tiny_encoder, "head": "rbf"},
        "fused": {"encoder": tiny_encoder},
        "ensemble": {"encoder": tiny_encoder, "second_encoder": tiny_encoder},
        "ensemble+tuned": {"encoder": tiny_encoder, "second_encoder": None, "fine_tune": tiny_encoder, **tuning},
        "transformer": {"model": tiny_encoder, "learning_rate": 3e-3, **tuning},
        **{name: {"width": 12} for name in ("cnn", "lstm", "bilstm")},
    }
    return lambda name, **settings: make_classifier(
        name.partition("+")[0], **{"language": "es", **quick.get(name, {}), **settings}
    )
