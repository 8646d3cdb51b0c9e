"""Versioned, all-or-nothing files."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

FORMAT = 3


def check_format(data: Mapping[str, Any], what: object, newest: int = FORMAT) -> None:
    """Refuse what a later release wrote, rather than misread it."""
    found = data.get("format")
    if not isinstance(found, int):
        raise ValueError(f"{what} has lost its format number: restore `format = {newest}`")
    if found > newest:
        raise ValueError(
            f"{what} is in format {found}, and this margin-book reads up to format {newest}: "
            "upgrade margin-book"
        )


def _as_bytes(content: bytes | str) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def digest(content: bytes | str) -> str:
    return hashlib.sha256(_as_bytes(content)).hexdigest()[:16]


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A draft to write, which replaces `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def write(path: Path, content: bytes | str) -> None:
    with drafting(path) as draft:
        draft.write_bytes(_as_bytes(content))


def save(path: Path, data: Mapping[str, Any]) -> None:
    write(path, json.dumps({"format": FORMAT, **data}))


def load(path: Path) -> dict[str, Any]:
    return load_with_format(path)[0]


def load_with_format(path: Path) -> tuple[dict[str, Any], int]:
    try:
        data: dict[str, Any] = json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is damaged ({error}): restore it from a backup") from error
    check_format(data, path)
    return data, data.pop("format")


def copy_files(paths: Iterable[Path], folder: Path) -> None:
    for path in paths:
        if path.is_dir():
            shutil.copytree(path, folder / path.name, dirs_exist_ok=True)
        else:
            shutil.copy2(path, folder / path.name)
