"""Reading labelled texts from tables as people save them, and writing tables back."""

from augguide.tables.augmented import augmented_table
from augguide.tables.corpus import Corpus, Reading
from augguide.tables.names import free_name
from augguide.tables.reader import read
from augguide.tables.source import Source, Upload
from augguide.tables.stream import Chunk, stream_texts
from augguide.tables.writer import TableWriter, check_output, write, write_bytes

__all__ = [
    "Chunk",
    "Corpus",
    "Reading",
    "Source",
    "TableWriter",
    "Upload",
    "augmented_table",
    "check_output",
    "free_name",
    "read",
    "stream_texts",
    "write",
    "write_bytes",
]
