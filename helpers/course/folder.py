"""The course folder: an ordinary nbgrader course, with a few more files beside it."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

from helpers.course import storage
from helpers.course.execution.session import Limits
from helpers.course.key import Key
from helpers.course.platforms.roster import Roster, Student, folder_name, read_roster

LOCK_SECONDS = 2


@dataclass(frozen=True)
class Course:
    root: Path
    book_url: str
    limits: Limits
    id_column: str = ""

    @classmethod
    def find(cls, start: Path = Path()) -> "Course":
        """The course that `start` is in."""
        start = start.resolve()
        root = next((p for p in (start, *start.parents) if (p / "course.toml").exists()), None)
        if root is None:
            raise ValueError(
                "this is not a course folder: change into one, or make one with "
                "`margin-book course init DIR --roster FILE`"
            )
        path = root / "course.toml"
        try:
            settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error
        storage.check_format(settings, path)
        limits = asdict(Limits())
        if unknown := settings.keys() - {"format", "book_url", "id_column", *limits}:
            raise ValueError(f"{path}: there is no setting {min(unknown)!r}. Check its spelling")
        seconds, megabytes = (settings.get(name, default) for name, default in limits.items())
        for name, value, least in (("seconds", seconds, 1), ("megabytes", megabytes, 512)):
            if not isinstance(value, int | float) or not least <= value <= 10**6:
                raise ValueError(f"{path}: `{name}` must be a number from {least} to a million")
        address = book_address(str(settings.get("book_url", "")))
        return cls(
            root, address, Limits(seconds, int(megabytes)), str(settings.get("id_column", ""))
        )

    @cached_property
    def roster(self) -> Roster:
        """The roster. Students whose id has changed keep their folder, and so their marks."""
        roster = read_roster(self.root / "roster.csv", self.id_column)
        folders = {path.name.casefold(): path.name for path in self.root.glob("submitted/*")}
        taken = {student.folder.casefold() for student in roster.students}

        numbers = Counter(name.lstrip("0") for name in taken)

        def unpadded(student: Student) -> list[str]:
            """The id as a spreadsheet would have left it, if that can be nobody else's."""
            number = student.folder.lstrip("0")
            return [number] if number.isdigit() and numbers[number] == 1 else []

        def settled(student: Student) -> Student:
            # A platform's own number could be another student's id, so it is no evidence.
            others = [folder_name(i) for i in student.ids if not i.isdigit()]
            if roster.platform == "canvas":
                others.append(student.platform_id)
            names = [student.folder.casefold(), *(name for name in others if name not in taken)]
            names += unpadded(student)
            known = (folders[name] for name in names if name in folders)
            return replace(student, folder=next(known, student.folder))

        return replace(roster, students=[settled(student) for student in roster.students])

    def overlaps(self, path: Path) -> bool:
        """True if `path` holds files that we named after students, and that are not their work."""
        path, ours = path.resolve(), (self.root / "records", self.root / "export")
        return any(path.is_relative_to(own) or own.is_relative_to(path) for own in ours)

    def source(self, assignment: str) -> Path:
        return self.root / "source" / _plain(assignment) / f"{assignment}.ipynb"

    def questions(self, assignment: str) -> Path:
        # Not under source/, all of which nbgrader hands to the students.
        return self.root / "questions" / f"{_plain(assignment)}.py"

    def handout(self, assignment: str) -> Path:
        return self.root / "release" / _plain(assignment) / f"{assignment}.ipynb"

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    def notebook(self, student: Student, assignment: str) -> Path:
        return self.root / "submitted" / student.folder / assignment / f"{assignment}.ipynb"

    def records(self, assignment: str) -> Path:
        return self.root / "records" / _plain(assignment)

    def handed_in(self) -> set[str]:
        """The assignments for which work has come in."""
        return {path.parent.name for path in self.root.glob("records/*/receipts")}

    def record(self, kind: str, student: Student, assignment: str) -> Path:
        """Where a student's "receipts" or "results" are noted."""
        return self.records(assignment) / kind / f"{student.folder}.json"

    def replaced(self, student: Student, assignment: str) -> Path:
        return self.records(assignment) / "replaced" / student.folder

    def attached(self, student: Student, assignment: str, digest: str) -> Path:
        return self.records(assignment) / "files" / student.folder / digest

    def withdrawn(self, student: Student, assignment: str, digest: str) -> Path:
        """While this folder holds its copy, a file is not taken in for the student again."""
        return self.records(assignment) / "withdrawn" / student.folder / digest

    def work(self, student: Student, assignment: str, name: str, fingerprint: str) -> Path:
        """By question too: one cell may be the answer to one, and lie elsewhere for another."""
        return self.records(assignment) / "work" / student.folder / f"{fingerprint}.{name}.json"

    @contextmanager
    def lock(self, assignment: str) -> Iterator[None]:
        """Keeps other commands from an assignment's records. It ends with the process."""
        from filelock import FileLock, Timeout  # not in the students' install

        self.records(assignment).mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.records(assignment) / "lock").acquire(LOCK_SECONDS)
        except Timeout:
            raise OSError(
                f"another margin-book command is working on {assignment}: wait for it to finish"
            ) from None
        with held:
            yield

    def key_file(self, assignment: str, edition: int) -> Path:
        return self.root / "keys" / _plain(assignment) / f"{edition}.json"

    def editions(self, assignment: str) -> list[Key]:
        """The key of each release of the assignment, oldest first."""
        paths = self.key_file(assignment, 0).parent.glob("[0-9]*.json")
        keys = [Key.from_data(storage.load(path)) for path in paths]
        return sorted(keys, key=lambda key: key.edition)

    def released(self, assignment: str) -> list[Key]:
        if editions := self.editions(assignment):
            return editions
        raise ValueError(
            f"{assignment} has not been released: run `margin-book course release {assignment}`"
        )


def supporting_files(notebook: Path) -> list[Path]:
    """The data files and folders that go with an assignment's notebook."""
    beside = notebook.parent.glob("[!._]*")
    return sorted(path for path in beside if path.suffix != ".ipynb")


def data_files(notebook: Path) -> list[Path]:
    """Every file in or among the supporting files."""
    found = (path for top in supporting_files(notebook) for path in (top, *top.rglob("*")))
    return sorted(path for path in found if path.is_file())


def _plain(assignment: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]*", assignment):
        raise ValueError(f"{assignment!r} is not an assignment's name: give one such as hw1")
    return assignment


def book_address(address: str) -> str:
    if address and not re.fullmatch(r"https?://[^\s/]+\S*", address):
        raise ValueError(f"the book's address {address!r} must start with https:// or http://")
    return re.sub(r"/(book/)?index\.html$", "", address).rstrip("/")
