"""The files of a download: a zip, which is never unpacked, a folder, or one file."""

import contextlib
import re
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Any

MAX_ZIP_BYTES = 2_000_000_000
MAX_FILES = 50_000
MAX_FILE_BYTES = 100_000_000
LITTER = (".", "__MACOSX", "__pycache__", "~$", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    open: Callable[[], IO[Any]]
    time: float
    is_symlink: bool = False

    def read(self) -> bytes:
        """The content, or a ValueError that says why it is not to be had."""
        if self.is_symlink:  # it could lead to the solutions
            raise ValueError("it is a link, not a file")
        try:
            with self.open() as file:
                content = bytes(file.read(MAX_FILE_BYTES + 1))
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise OSError(f"cannot unpack {self.path} ({error}): download it again") from error
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES // 10**6} MB")
        return content

    @property
    def recency(self) -> tuple[object, ...]:
        """Times are as coarse as a zip's, so that copies tie and "hw1 (2)" follows "hw1 (1)"."""
        copy = re.search(r"(?:\((\d+)\)|-(\d+))$", self.path.stem)
        return self.time // 2, int(copy[1] or copy[2]) if copy else 0, self.path


@contextlib.contextmanager
def open_download(path: Path) -> Iterator[list[File]]:
    if path.is_dir():
        found = (p for p in path.rglob("*") if p.is_file() or p.is_symlink())
        yield _worth_reading(_on_disk(file, path) for file in found)
        return
    if not path.exists():
        raise ValueError(f"{path} does not exist: give the zip or the folder of submissions")
    if not zipfile.is_zipfile(path):
        if path.suffix.lower() != ".zip":
            yield [_on_disk(path, path.parent)]
            return
        raise ValueError(f"{path} is not a whole zip file: download it again, or give a folder")
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise ValueError(f"{path} is damaged ({error}): download it again") from error
    with archive:
        entries = archive.infolist()
        if sum(entry.file_size for entry in entries) > MAX_ZIP_BYTES:
            raise ValueError(
                f"{path} unpacks to more than {MAX_ZIP_BYTES // 10**9} GB: grade it in parts"
            )
        for entry in entries:
            parts = PureWindowsPath(entry.filename)  # splits at both kinds of slash
            if parts.anchor or ".." in parts.parts:
                raise ValueError(
                    f"{path} holds {entry.filename!r}, a path that leaves the folder: "
                    "remove that entry, or download the zip again"
                )
        yield _worth_reading(
            File(
                PurePosixPath(entry.filename.replace("\\", "/")),
                partial(archive.open, entry),
                time.mktime((*entry.date_time, 0, 0, -1)),
            )
            for entry in entries
            if not entry.is_dir()
        )


def _on_disk(path: Path, folder: Path) -> File:
    name = PurePosixPath(path.relative_to(folder).as_posix())
    return File(name, partial(path.open, "rb"), path.lstat().st_mtime, path.is_symlink())


def _worth_reading(files: Iterator[File]) -> list[File]:
    kept = []
    for count, file in enumerate(files):
        if count == MAX_FILES:
            raise ValueError(f"there are more than {MAX_FILES} files: give the submissions alone")
        if not any(part.startswith(LITTER) for part in file.path.parts):
            kept.append(file)
    return kept
