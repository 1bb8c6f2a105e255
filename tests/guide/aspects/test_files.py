"""Aspect files through every command."""

import json
from xml.etree import ElementTree

import pandas as pd
import pytest

import augguide
from augguide import AugguideError
from augguide.files import Upload
from augguide.files.aspects.files import open_document
from augguide.splits import grouped

every_format = pytest.mark.parametrize("kind", ["2014", "2016", "jsonl"])


@every_format
def test_the_same_format_comes_back_with_new_ids_and_sources(aspect_file, command, tmp_path, kind):
    path = aspect_file(kind)
    _, output, _ = command(
        "augment", path, "-o", out := tmp_path / f"out{path.suffix}", "--technique", "aeda", "--json"
    )
    before, after = open_document(path).sentences, open_document(out).sentences
    new = [sentence for sentence in after if sentence.technique]
    assert [(s.id, s.text, s.aspects, s.review) for s in after if not s.technique] == [
        (s.id, s.text, s.aspects, s.review) for s in before
    ]
    assert len(new) == json.loads(output)["added"] == 60
    assert len({sentence.id for sentence in after}) == len(after)
    sources = {sentence.id: sentence for sentence in before}
    for sentence in new:
        source = sources[sentence.source]
        assert not sentence.misplaced
        assert sentence.review == source.review
        assert [(a.target, a.polarity) for a in sentence.aspects] == [(a.target, a.polarity) for a in source.aspects]
    assert augguide.read(out).texts == augguide.read(path).texts


def test_wrong_offsets_are_reported_by_sentence_and_not_augmented(aspect_file):
    path = aspect_file("2016")
    path.write_text(path.read_text("utf-8").replace('from="3"', 'from="4"', 1), "utf-8")
    assert "Sentence 0:0: the offsets of 'sopa' do not match" in augguide.read(path).reading.remarks[-1]
    table = augguide.augment(path, "copy")
    assert "0:0" in set(table["id"]) - set(table["source_id"])


@pytest.mark.parametrize("entity", ['"muy buena"', 'SYSTEM "note.txt"'])
def test_entities_are_refused(entity):
    content = f"<!DOCTYPE sentences [<!ENTITY a {entity}>]><sentences><sentence><text>&a;</text></sentence></sentences>"
    with pytest.raises(AugguideError, match="entities"):
        augguide.read(Upload("in.xml", content.encode()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_encodings_and_other_field_names_read_alike(aspect_file, encoding):
    path = aspect_file("2016")
    declared = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n{path.read_text("utf-8")}'
    renamed = aspect_file("jsonl").read_text("utf-8").replace('"from"', '"Start"').replace('"aspects"', '"spans"')
    for upload in (Upload("a.gold", declared.encode(encoding)), Upload("a.txt", renamed.encode(encoding))):
        assert augguide.read(upload).texts == augguide.read(path).texts


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<sentences><sentence>", "not well-formed"),
        ("<?xml version='1.0'?><a/>", "no <sentence>"),
        ("<sentences><sentence/></sentences>", "no aspect"),
    ],
)
def test_bad_xml_names_its_cause(content, cause):
    with pytest.raises(AugguideError, match=cause):
        augguide.read(Upload("in.xml", content.encode()))


@pytest.mark.parametrize(("kind", "bundles"), [("2014", 60), ("2016", 30), ("jsonl", 30)])
def test_a_sentence_and_a_review_stay_in_one_fold(aspect_file, kind, bundles):
    # Each review has words of its own, so that none is a near-duplicate of another.
    reviews = [[f"La [sopa{at}|+] sí, la [carta{at}|-] no.", f"Fuimos el día {at}.[|+]"] for at in range(30)]
    corpus = augguide.read(aspect_file(kind, reviews))
    assert (len(corpus.texts), len({row.group for row in grouped(corpus.examples)})) == (90, bundles)


def test_profile_counts_aspects_and_advice_says_how_thin_it_is(aspect_file):
    advice = augguide.recommend(aspect_file("2016"))
    assert advice.profile.aspects.model_dump() == {"sentences": 60, "reviews": 30, "implicit": 30, "categories": {}}
    assert (advice.profile.rows, advice.profile.duplicates) == (90, 0)
    assert advice.rules == [], "none was measured on so few rows"
    assert "span-move" in {technique for rule in augguide.rules(aspects=True) for technique in rule.techniques}
    assert any("thin: only 3 corpora" in caveat for caveat in advice.caveats)


@every_format
def test_run_tells_two_aspects_of_one_sentence_apart(aspect_file, command, tmp_path, kind):
    path = aspect_file(kind)
    augguide.augment(path, "aeda", output=(augmented := tmp_path / f"augmented{path.suffix}"))
    result = augguide.run(augmented, tmp_path / "run", technique="clause", classifier="svm", test=path, budget=60)
    assert (result.profile.rows, result.test.seen_in_training) == (90, 90)
    assert result.macro_f1 > 90
    trained_on = open_document(tmp_path / "run" / f"training{path.suffix}").sentences
    assert {sentence.technique for sentence in trained_on} == {None, "clause"}

    new = aspect_file(kind, [["La [mesa|+] es excelente, pero la [luz|+] no es nada buena.", "Vale."]])
    command("predict", tmp_path / "run", new, "-o", tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["predicted"].fillna("").tolist() == ["positive", "negative", ""]
    command("predict", tmp_path / "run", new, "-o", out := tmp_path / f"out{path.suffix}")
    marked = (
        json.loads(out.read_text("utf-8").splitlines()[0])["aspects"]
        if kind == "jsonl"
        else ElementTree.parse(out).iter()
    )
    assert [found.get("predicted") for found in marked if found.get("polarity")] == ["positive", "negative"]
    typed = augguide.load(tmp_path / "run").predict(["La mesa es excelente, pero la [luz] no es nada buena."])
    assert typed["predicted"].tolist() == ["negative"]
