"""Copies a GGUF adapter, adding the string keys of a JSON file. It needs llama.cpp's gguf package on the path."""

import json
import sys
from pathlib import Path

import gguf
from gguf.scripts.gguf_new_metadata import MetadataDetails, copy_with_new_metadata


def label(source: Path, keys: dict[str, str], target: Path) -> None:
    reader = gguf.GGUFReader(source)
    writer = gguf.GGUFWriter(target, reader.fields[gguf.Keys.General.ARCHITECTURE].contents())
    added = {key: MetadataDetails(gguf.GGUFValueType.STRING, value) for key, value in keys.items()}
    copy_with_new_metadata(reader, writer, added, remove_metadata=[])


if __name__ == "__main__":
    label(Path(sys.argv[1]), json.loads(Path(sys.argv[2]).read_bytes()), Path(sys.argv[3]))
