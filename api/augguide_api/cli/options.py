"""The arguments and options that commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from augguide import AugguideError

File = Annotated[
    Path,
    Argument(
        help="A table of texts and labels: CSV, TSV, Excel, JSON Lines or Parquet; or an aspect file.", metavar="FILE"
    ),
]
Text = Annotated[str | None, Option(help="The text column: a header, or a position from 1.", metavar="COLUMN")]
Label = Annotated[str | None, Option(help="The label column: a header, or a position from 1.", metavar="COLUMN")]
Sheet = Annotated[str | None, Option(help="The workbook's sheet.", metavar="NAME")]
Language = Annotated[
    str | None,
    Option(help="The texts' language, such as es, pt or en. Detected if left out.", metavar="CODE"),
]
Formality = Annotated[str | None, Option(help="formal or informal. Measured if left out.", metavar="REGISTER")]
Unlabelled = Annotated[Path | None, Option(help="Unlabelled texts: a table, or one text a line.", metavar="FILE")]
Results = Annotated[Path | None, Option(help="A results table of your own, added to the shipped one.", metavar="FILE")]
Aspects = Annotated[bool, Option("--aspects", help="The evidence on sentences with aspects.")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, help="The same seed gives the same result.", metavar="N")]
Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
OutputFile = Annotated[
    Path, Option("--output", "-o", help="The file to write; its extension sets the format.", metavar="OUT")
]


def pairs(option: str, given: list[str] | None) -> dict[str, str]:
    """The values of a repeated `NAME=VALUE` option."""
    for entry in given or ():
        if "=" not in entry:
            raise AugguideError(f"{option} takes NAME=VALUE, and got '{entry}'.")
    return {name.strip(): value for name, _, value in (entry.partition("=") for entry in given or ())}
