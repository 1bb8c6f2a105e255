"""Tiny models and a stand-in endpoint. Each is careless on purpose: the contract must hold whatever they say."""

import json
import random
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from .texts import NEGATIONS, OPPOSITES, SENTENCES

WORDS = sorted(
    {
        word
        for language, sentences in SENTENCES.items()
        for word in " ".join([*sentences, NEGATIONS[language], OPPOSITES[language].replace("/", " ")]).split()
    }
)
FAITHFUL = {"coche": "auto", "carro": "veículo", "movie": "film", "examen": "control", "aula": "lição", "huge": "large"}
CARELESS = {"nunca": "", "never": "", "bueno": "malo", "bom": "ruim", "good": "bad", "feliz": "triste"}


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """Untrained, and its few words include every negation and opinion word of the texts."""
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    from augguide.neural.hub import seeded

    folder = tmp_path_factory.mktemp("bert")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    BertTokenizer({token: at for at, token in enumerate(tokens)}, do_lower_case=False).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 1}
    with seeded(0):
        BertForMaskedLM(BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_marian(tmp_path_factory):
    """A real Marian model, taught to copy a sentence with the changes in FAITHFUL and CARELESS."""
    import sentencepiece
    import torch
    from transformers import MarianConfig, MarianMTModel, MarianTokenizer

    from augguide.neural.hub import seeded

    folder = tmp_path_factory.mktemp("marian")
    sentences = [sentence for listed in SENTENCES.values() for sentence in listed]
    words = [*WORDS, *FAITHFUL.values(), "zq0x", "zq1x"]
    with (folder / "words.spm").open("wb") as pieces:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([" ".join(words), ". , ?"]),
            model_writer=pieces,
            model_type="bpe",
            vocab_size=900,
            hard_vocab_limit=False,
            character_coverage=1,
            normalization_rule_name="nfkc_cf",
            minloglevel=2,
        )
    splitter = sentencepiece.SentencePieceProcessor(str(folder / "words.spm"))
    tokens = ["</s>", "<unk>", "<pad>", ">>pt_BR<<", ".", *splitter.encode(" ".join(words), out_type=str)]
    vocabulary = {token: at for at, token in enumerate(dict.fromkeys(tokens))}
    (folder / "words.json").write_text(json.dumps(vocabulary))
    tokenizer = MarianTokenizer(str(folder / "words.spm"), str(folder / "words.spm"), str(folder / "words.json"))
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    config = MarianConfig(
        vocab_size=len(vocabulary),
        d_model=48,
        dropout=0,
        scale_embedding=True,
        max_position_embeddings=512,
        pad_token_id=2,
        decoder_start_token_id=2,
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    dice, changes = random.Random(0), FAITHFUL | CARELESS

    def lesson():
        sentence = [changes.get(word, word) if dice.random() < 0.5 else word for word in dice.choice(sentences).split()]
        if dice.random() < 0.5:
            sentence = sentence[dice.randrange(5) :][: dice.randint(2, 8)]
            sentence.insert(dice.randrange(len(sentence)), dice.choice([*CARELESS, "zq0x"]))
        source = dice.choice(["", ">>pt_BR<< "]) + " ".join(sentence) + "."
        return source, " ".join(changes.get(word, word) for word in sentence) + "."

    with seeded(0):
        model = MarianMTModel(config)
        optimiser = torch.optim.Adam(model.parameters(), lr=6e-3)
        for _ in range(300):
            sources, targets = zip(*(lesson() for _ in range(24)), strict=True)
            model(**tokenizer(sources, text_target=targets, padding=True, return_tensors="pt")).loss.backward()
            optimiser.step()
            optimiser.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def completion(text, finish_reason="stop"):
    return {"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}]}


def passage_of(body):
    return body["messages"][-1]["content"].partition("\n\n")[2]


def careless_reply(body):
    """Half of its replies are sound. The others drop a negation, flip an opinion or break a protected piece."""
    dice = random.Random(body["seed"])
    text = f"{passage_of(body)} {dice.choice(['hotel', 'café', 'normal'])}"
    slips = [
        re.sub(r"(?i)\b(no+|nunca|não+|nem|never|not|sin|sem)\b", "", text),
        re.sub(r"\w+", lambda word: CARELESS.get(word[0].lower(), word[0]), text),
        text.translate(str.maketrans("", "", "#@%\u200d")).replace("precio justo", "precio").replace("Price", ""),
        "=" + text,
        "",
    ]
    return 200, completion(dice.choice(slips) if dice.random() < 0.5 else text), {}


class MockEndpoint(ThreadingHTTPServer):
    """A chat completions API on this machine. `answer` maps a request's body to a status, a body and headers."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.requests = answer, []
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def handle_error(self, request, client_address):
        """A client that timed out has hung up."""

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        status, reply, headers = self.server.answer(body)
        content = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *message):
        pass


@pytest.fixture
def careless_endpoint():
    with MockEndpoint(careless_reply) as server:
        yield server
