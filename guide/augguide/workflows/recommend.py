"""Profile -> recommendations. It loads no model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from augguide.classifiers import make_classifier
from augguide.corpus import Corpus
from augguide.errors import AugguideError
from augguide.files import Source
from augguide.locale import say
from augguide.reports import advice as wording
from augguide.selection.advice import Advice, Help, Recommendation
from augguide.selection.evidence import choices_of, guide_for, rules_of
from augguide.selection.multi_label import check_multi_label
from augguide.selection.profile import Profile
from augguide.selection.ranking import applicable, suited, with_examples
from augguide.techniques import make_technique
from augguide.techniques.unlabelled.pool import read_pool
from augguide.text.words import LANGUAGE_NAMES
from augguide.workflows.option_model import takes
from augguide.workflows.options import ProfileOptions, RecommendOptions, RunOptions
from augguide.workflows.profile import profile
from augguide_rules.guide import FREE, Guide, finding_for
from augguide_rules.pipeline import FROM_COLLECTION, level_of, unaugmented
from augguide_rules.ranking import Ranked, forecast


def _run_command(corpus: Corpus, options: RecommendOptions, **fixed: Any) -> str:
    file = corpus.path or Path("FILE" if corpus.reading.name == "DataFrame" else Path(corpus.reading.name).name)
    given = options.given(*ProfileOptions.model_fields) | fixed
    return RunOptions(**given).command_line(file, "-o", Path(f"{file.name.split('.')[0]}-run"))


def _gains(entry: Ranked, ranking: Sequence[Ranked]) -> tuple[float, float]:
    """Its gain and its net gain."""
    if entry.finding and not entry.pipeline.is_control:
        return entry.finding.gain, entry.finding.net_gain
    own = {one.pipeline: one for one in ranking if one.pipeline.classifier == entry.pipeline.classifier}
    best = max(one.advantage for one in own.values() if one.pipeline.is_control and one.is_backed)
    plain = own.get(unaugmented(entry.pipeline.classifier), entry)
    return round(entry.advantage - plain.advantage, 2), round(entry.advantage - best, 2)


def _recommendations(
    ranking: Sequence[Ranked], guide: Guide, found: Profile, corpus: Corpus, options: RecommendOptions, pool_rows: int
) -> list[Recommendation]:
    """New text that has too little evidence on such corpora has no figures to give."""
    pool, traits = "UNLABELLED_FILE" if options.unlabelled is None else options.unlabelled, found.traits
    groups = [group for group in guide.rules if traits.meet(group.conditions)]

    def recommendation(entry: Ranked) -> Recommendation:
        pipeline, evidence, (gain, net_gain) = entry.pipeline, entry.evidence, _gains(entry, ranking)
        fixed = pipeline.model_dump() | {"settings": {pipeline.classifier: entry.settings}}
        own = (group.rule(pipeline.technique, pipeline.classifier) for group in groups)
        return Recommendation(
            **pipeline.model_dump(),
            gain=gain,
            net_gain=net_gain,
            advantage=round(entry.advantage, 2),
            interval=(round(entry.advantage - entry.margin, 2), round(entry.advantage + entry.margin, 2)),
            level=None if pipeline.is_control else level_of(min(gain, net_gain)),
            backed=entry.is_backed,
            rules=[rule for rule in own if rule],
            families=evidence.families,
            seconds=round(evidence.cost.seconds(found.rows, found.mean_words, pool_rows), 1),
            classifier_settings=entry.settings,
            command=_run_command(corpus, options, **fixed, unlabelled=pool if evidence.needs_pool else None),
        )

    return [recommendation(entry) for entry in ranking if entry.finding or entry.pipeline.is_control]


def _most_helpful(guide: Guide, found: Profile, classifier: str, pool_uses: Sequence[Recommendation]) -> list[Help]:
    entries = [one for one in forecast(guide, with_examples(found.traits)) if one.pipeline.classifier == classifier]
    written = [one.finding for one in entries if one.pipeline.technique in FROM_COLLECTION]
    doubled = [finding_for(one.evidence.doubling, found.traits) for one in entries]
    gains = {
        "examples": [finding.points for finding in written if finding],
        "unlabelled texts": [min(use.gain, use.net_gain) for use in pool_uses if use.classifier == classifier],
        "twice the labels": [finding.points for finding in doubled if finding],
    }
    helps = [Help.model_validate({"what": what, "gain": known[0]}) for what, known in gains.items() if known]
    return sorted(helps, key=lambda one: -one.gain)


def _pool_uses(uses: Sequence[Recommendation]) -> list[Recommendation]:
    """For each classifier, its best use of a pool."""
    best = {item.classifier: item for item in reversed(uses)}
    return [item for item in uses if best[item.classifier] is item]


@takes(RecommendOptions)
def recommend(source: Source | Corpus, options: RecommendOptions) -> Advice:
    """What to use on this corpus, from the benchmark's rules. Give `classifier` if yours is fixed."""
    corpus, classifier = options.read(source), options.classifier
    found = profile(corpus, **options.given("language", "formality"))
    pool_rows = len(read_pool(options.unlabelled, like=corpus))
    has_pool = pool_rows > 0
    guide = guide_for(options.results, aspects=bool(found.aspects))
    if found.multi_label:
        check_multi_label(make_classifier(classifier or guide.usual.classifier), has_pool=has_pool)
    if not (ranking := applicable(guide, found, classifier=classifier, has_pool=has_pool)):
        measured = sorted({evidence.pipeline.classifier for evidence in guide.evidence})
        raise AugguideError(
            say(
                "The benchmark has not measured {classifier}, only {names}. `augguide run FILE -o DIR --classifier "
                "{classifier}` measures it on your own data.",
                classifier=classifier,
                names=", ".join(measured),
            )
        )
    with_pool = applicable(guide, found, classifier=classifier, has_pool=True)
    with_pool = [entry for entry in with_pool if entry.evidence.needs_pool]
    recommendations = _recommendations(ranking, guide, found, corpus, options, pool_rows)
    pool_uses = _pool_uses(_recommendations(with_pool, guide, found, corpus, options, pool_rows))
    first = recommendations[0]
    caveats = wording.on_evidence(found, guide.scope, first)
    if not ranking[0].is_measured:
        caveats.append(wording.on_extrapolating(ranking[0].pipeline))
    if classifier in guide.scope.engines:
        caveats.append(wording.on_models(first.classifier, guide.scope))
    best = suited(guide, found, classifier=classifier, has_pool=has_pool)[0]
    if command := make_technique(best.pipeline.technique).to_install(found.language):
        caveats.append(wording.on_installing(best.pipeline, best.advantage - ranking[0].advantage, command))
    language, on_rows = wording.on_language(found, guide.scope.languages), wording.on_rows(found)
    lacks_examples = found.language in LANGUAGE_NAMES and found.traits.coverage == "own" and not found.aspects
    helps = _most_helpful(guide, found, first.classifier, pool_uses)
    pool_uses = [] if has_pool else pool_uses
    summary = language + wording.summary(found, recommendations, helps, lacks_examples=lacks_examples)
    rules = rules_of(guide, found.traits, classifier=first.classifier)
    return Advice(
        profile=found,
        augment=not first.pipeline.is_control,
        summary=wording.with_room_for(summary, on_rows + caveats),
        next_step=_run_command(corpus, options, **options.given("classifier", "unlabelled", "results")),
        details=wording.details(recommendations, pool_uses),
        recommendations=recommendations,
        most_helpful=helps,
        path=guide.trees[classifier or FREE][found.task].follow(found.traits, has_pool)[0],
        rules=rules,
        choices=choices_of(guide, found.traits, classifier=first.classifier),
        avoid=sorted((rule for rule in rules if rule.harmful), key=lambda rule: rule.points),
        with_unlabelled=pool_uses,
        caveats=language + caveats + on_rows,
    )
