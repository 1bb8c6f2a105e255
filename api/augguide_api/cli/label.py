"""What `label` prints."""

from pathlib import Path

from augguide.locale import listed, say
from augguide.workflows.label import Labelling
from augguide_api.cli.terminal import columns, wrapped


def labelling_lines(done: Labelling, output: Path) -> list[str]:
    models = say(", {models} models in time order", models=done.models) if done.models > 1 else ""
    emoticons = listed([f"{rows:,} {name}" for name, rows in done.from_emoticons.items()])
    return [
        say("Wrote {rows:,} rows to {output}.", rows=done.rows, output=output),
        *columns((name, f"{rows:,}", f"{rows / done.rows:.0%}") for name, rows in done.counts()),
        "",
        wrapped(
            say(
                "Technique {technique}, classifier {classifier}{models}. {engine}",
                technique=done.technique,
                classifier=done.classifier,
                models=models,
                engine=done.engine,
            ).strip()
        ),
        *(
            [say("Emoticons gave first labels to {emoticons} texts, and were then removed.", emoticons=emoticons)]
            if emoticons
            else []
        ),
        say("{duplicates:,} retweets and duplicates were collapsed for learning.", duplicates=done.duplicates),
    ]
