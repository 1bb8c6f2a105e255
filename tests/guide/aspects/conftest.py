"""Made-up, model-labelled sentences. An aspect is written [so|+], [so|-] or, if implicit, [|+]."""

import json
import re
from itertools import product
from xml.sax.saxutils import escape, quoteattr

import pytest

POLARITIES = {"+": "positive", "-": "negative"}
THINGS = ["sopa", "paella", "terraza", "carta de vinos", "atención", "música"]
REVIEWS = [
    [f"La [{good}|+] es excelente, pero la [{bad}|-] no es nada buena.", f"Fuimos el día {day} con @ana.[|+]", "Vale."]
    for day, (good, bad) in enumerate(pair for pair in product(THINGS, THINGS) if pair[0] != pair[1])
]


def parsed(written):
    text, aspects = "", []
    for piece in re.split(r"(\[[^\]]*\|.\])", written):
        target, _, sign = piece[1:-1].rpartition("|")
        if piece.startswith("[") and sign in POLARITIES:
            start, end = (len(text), len(text) + len(target)) if target else (0, 0)
            aspects.append({"target": target or "NULL", "from": start, "to": end, "polarity": POLARITIES[sign]})
            piece = target
        text += piece
    return text, aspects


def as_xml(sentence_id, written, year):
    text, aspects = parsed(written)
    holder, tag, key = ("Opinions", "Opinion", "target") if year == 2016 else ("aspectTerms", "aspectTerm", "term")
    fields = [" ".join(f"{name.replace('target', key)}={quoteattr(str(v))}" for name, v in a.items()) for a in aspects]
    listed = "".join(f"<{tag} {given}/>" for given in fields)
    return f'<sentence id="{sentence_id}"><text>{escape(text)}</text><{holder}>{listed}</{holder}></sentence>'


@pytest.fixture
def aspect_file(tmp_path):
    def write(kind, reviews=REVIEWS):
        rows = [
            (number, f"{number}:{at}", one) for number, review in enumerate(reviews) for at, one in enumerate(review)
        ]
        if kind == "jsonl":
            records = [
                {"id": name, "review_id": number, "text": parsed(one)[0], "aspects": parsed(one)[1], "x": 1}
                for number, name, one in rows
            ]
            content = "".join(json.dumps(record) + "\n" for record in records)
        elif kind == "2014":
            content = f"<sentences>{''.join(as_xml(name, one, 2014) for _, name, one in rows)}</sentences>"
        else:
            bodies = [
                "".join(as_xml(name, one, 2016) for n, name, one in rows if n == at) for at in range(len(reviews))
            ]
            wrapped = (f'<Review rid="{at}"><sentences>{body}</sentences></Review>' for at, body in enumerate(bodies))
            content = f"<Reviews>{''.join(wrapped)}</Reviews>"
        (path := tmp_path / ("in.jsonl" if kind == "jsonl" else "in.xml")).write_text(content, encoding="utf-8")
        return path

    return write
