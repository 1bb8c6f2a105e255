"""A pool of unlabelled texts."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

from augguide.corpus import Corpus
from augguide.errors import AugguideError
from augguide.files import Source, stream_texts
from augguide.locale import say
from augguide.progress import notices
from augguide.text.duplicates import duplicate_key

Pool = Source | list[str] | tuple[str, ...]
"""A table, a file with one text a line, or the texts themselves."""


def distinct(texts: Iterable[str], known: Iterable[str] = ()) -> list[str]:
    """The first of each set of duplicates, leaving out empty texts and duplicates of `known`."""
    first: dict[str, str | None] = dict.fromkeys(["", *map(duplicate_key, known)])
    for text in texts:
        first.setdefault(duplicate_key(text), text)
    return [text for text in first.values() if text is not None]


def sampling_key(text: str, seed: int) -> int:
    """Duplicates share it. The lowest keys are a sample that hardly changes between folds, so vectors are reused."""
    key = f"{seed} {duplicate_key(text)}".encode(errors="replace")
    return int.from_bytes(blake2b(key, digest_size=8).digest())


def read_pool(pool: Pool | None, *, like: Corpus) -> Sequence[str]:
    """The pool's texts with retweets and duplicates collapsed; none where no pool is given."""
    if pool is None:
        return ()
    if like.examples[0].sentence:
        raise AugguideError(say("Unlabelled texts have no aspects to learn from. Leave --unlabelled out."))
    if isinstance(pool, list | tuple):
        texts = list(pool)
    else:
        texts = [text for chunk in stream_texts(pool, prefer=like.reading.text_column) for text in chunk.texts]
    written = [text for text in texts if text.strip()]
    different = distinct(written)
    new = distinct(different, like.texts)
    if not new:
        raise AugguideError(
            say("Every unlabelled text is in the labelled file. Give --unlabelled a file of other texts.")
        )
    notices.info(
        say(
            "{count:,} of {other_count:,} unlabelled texts are usable: {count_3:,} retweets and duplicates were "
            "collapsed, {count_4:,} are labelled already, and {count_5:,} are empty.",
            count=len(new),
            other_count=len(texts),
            count_3=len(written) - len(different),
            count_4=len(different) - len(new),
            count_5=len(texts) - len(written),
        )
    )
    return new
