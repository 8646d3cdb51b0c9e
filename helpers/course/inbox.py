"""Files what was handed in, and decides which notebook counts. Nothing filed before is lost."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from helpers.course import storage
from helpers.course.folder import Course, data_files
from helpers.course.key import Key, lay_out
from helpers.course.notebooks import Notebook, read_notebook
from helpers.course.platforms.downloads import File, open_download
from helpers.course.platforms.owners import Claim, Directory
from helpers.course.platforms.roster import Student
from helpers.course.receipts import Receipt, Upload
from helpers.course.status import Status, Ungradable


def unfinished(course: Course, assignment: str) -> Path:
    """A file that exists while hand-ins are being copied: until then nobody counts as missing."""
    return course.records(assignment) / "unfinished"


def take_in(course: Course, editions: list[Key], path: Path) -> Iterator[str]:
    """Copy each student's work into the course. Yields what the instructor should know."""
    assignment = editions[-1].assignment
    directory = Directory(course.roster, assignment)
    if course.overlaps(path):
        raise ValueError(
            f"{path} holds the course's own files: give the submissions alone, or no path to "
            "grade what was taken in before"
        )
    handed_out = {storage.digest(p.read_bytes()) for p in data_files(course.handout(assignment))}
    with open_download(path) as files:
        handed: dict[str, list[tuple[File, Claim]]] = defaultdict(list)
        claims = directory.claims([f.path for f in files], path.resolve().name.removesuffix(".zip"))
        for file, claim in zip(files, claims, strict=True):
            if claim.student:
                handed[claim.student.folder].append((file, claim))
            if claim.refusal:
                yield (
                    f"Not graded: {file.path}: {claim.refusal}. To grade it as one student's, "
                    "put it in a folder named by their id."
                )
            elif not claim.student:
                yield f"Not graded: {file.path} matches no one student in roster.csv."
        if not handed:
            raise ValueError(
                f"no file in {path} belongs to a student on the roster: give a Canvas or Moodle "
                "zip, with that platform's list as roster.csv, or files or folders whose names "
                "hold the students' ids"
            )
        storage.write(unfinished(course, assignment), "")
        said: list[str] = []
        for student in course.roster.students:
            if student.folder in handed:
                tray = _Tray(course, editions, student, handed_out)
                said += tray.take(handed[student.folder], str(path.resolve()))
        unfinished(course, assignment).unlink()
        yield from said


def open_submission(content: bytes, key: Key) -> Notebook:
    """The notebook, if it is this assignment."""
    try:
        notebook = read_notebook(content)
    except ValueError as error:
        raise Ungradable(Status.UNREADABLE, str(error)) from error
    if stamp := notebook.stamp:
        if stamp.get("assignment") != key.assignment:
            raise Ungradable(Status.ANOTHER_ASSIGNMENT, f"it is {stamp.get('assignment')!s:.40}")
        if stamp.get("salt") != key.salt:
            raise Ungradable(Status.ANOTHER_ASSIGNMENT, f"it is another course's {key.assignment}")
        return notebook
    words = set(re.findall(r"[\w-]+", " ".join(f"{c.name} {c.source}" for c in notebook.cells)))
    if 2 * sum(item.name in words for item in key.items) <= len(key.items):
        raise Ungradable(Status.ANOTHER_ASSIGNMENT, "it was not made from the handout")
    return notebook


@dataclass(frozen=True)
class _Entry:
    """A file of this download: a notebook with its `answers`, or else its `problem`."""

    upload: Upload
    claim: Claim
    content: bytes
    answers: dict[str, list[str]]
    problem: Ungradable | None = None

    def adds_nothing_to(self, other: "_Entry") -> bool:
        return self.answers != other.answers and all(
            other.answers.get(name) == cells for name, cells in self.answers.items()
        )

    @property
    def is_work(self) -> bool:
        """Of a file that cannot be graded: might the marker find an answer in it?"""
        if self.claim.refusal or self.claim.is_receipt:
            return False
        if not self.upload.name.lower().endswith(".ipynb"):
            return True
        try:
            return not read_notebook(self.content).stamp
        except ValueError:
            return False


class _Tray:
    """One student's hand-ins for one assignment."""

    def __init__(
        self, course: Course, editions: list[Key], student: Student, handed_out: set[str]
    ) -> None:
        self.course, self.editions, self.student = course, editions, student
        self.handed_out, self.assignment = handed_out, editions[-1].assignment
        self.target = course.notebook(student, self.assignment)
        self.receipt = Receipt.load(course, student, self.assignment)

    def take(self, files: list[tuple[File, Claim]], origin: str) -> Iterator[str]:
        files.sort(key=lambda pair: (pair[1].attachment, pair[1].attempt, pair[0].recency))
        entries = []
        for entry in (self._read(file, claim, origin) for file, claim in files):
            kept = self.course.withdrawn(self.student, self.assignment, entry.upload.digest)
            if entry.upload.digest and any(kept.glob("*")):
                yield (
                    f"{self.student.id}: left out {entry.upload.name}, which you withdrew. To take "
                    f"it in after all, delete {kept.relative_to(self.course.root)} and grade again."
                )
            else:
                entries.append(entry)
        notebooks = [entry for entry in entries if not entry.problem]
        others = [e for e in entries if e.problem and e.upload.digest not in self.handed_out]
        if notebooks:
            yield from self._take_notebooks(notebooks)
        elif others and not self.target.exists():
            likeliest = max(reversed(others), key=lambda e: e.upload.name.endswith(".ipynb"))
            assert likeliest.problem
            status, reason = likeliest.problem.status, likeliest.problem.reason
            self.receipt = replace(self.receipt, status=status, reason=reason)
        for entry in others:
            assert entry.problem
            name, reason = entry.upload.name, entry.problem.reason
            if entry.is_work:
                self._attach(entry)
            if self.target.exists() and not (entry.claim.is_receipt or self._has_come(entry)):
                passed_on = f"passed {name} to the marker, without running it"
                self._note(passed_on if entry.is_work else f"set aside {name} ({reason})")
        history = list(dict.fromkeys([*self.receipt.history, *(e.upload for e in entries)]))
        self.target.parent.mkdir(parents=True, exist_ok=True)
        replace(self.receipt, history=history).save(self.course, self.student, self.assignment)

    def _read(self, file: File, claim: Claim, origin: str) -> _Entry:
        upload = Upload(claim.name, "", origin, file.time, claim.attachment, claim.participant)
        try:
            content = file.read()
        except ValueError as error:
            return _Entry(upload, claim, b"", {}, Ungradable(Status.UNREADABLE, str(error)))
        entry = _Entry(replace(upload, digest=storage.digest(content)), claim, content, {})
        if claim.refusal:
            return replace(entry, problem=Ungradable(Status.REFUSED, claim.refusal))
        if claim.entry:
            reason = f"it is {claim.entry}, not a notebook"
            return replace(entry, problem=Ungradable(Status.UNREADABLE, reason))
        try:
            layout = lay_out(open_submission(content, self.editions[-1]), self.editions)
        except Ungradable as problem:
            return replace(entry, problem=problem)
        found = {item.name: layout.answer(item.name) for item in self.editions[-1].items}
        placed = [cell for cells in found.values() for cell in cells]
        found[""] = [cell for cell in layout.written if cell not in placed]
        answers = {name: [c.source for c in cells] for name, cells in found.items() if cells}
        return replace(entry, answers=answers)

    def _take_notebooks(self, notebooks: list[_Entry]) -> Iterator[str]:
        """File the newest, leaving out any that is only an earlier stage of another."""
        chosen = [a for a in notebooks if not any(map(a.adds_nothing_to, notebooks))][-1]
        new, current = chosen.upload, self.receipt.notebook
        if not self.target.exists():
            self._file(chosen)
        elif current and new.digest == current.digest:  # and any mending of our copy stays
            latest = max(current, new, key=lambda upload: (upload.attachment, upload.time))
            self.receipt = replace(self.receipt, notebook=latest)
        elif why := self._why_not(chosen):
            if not self._has_come(chosen):
                self._note(f"set aside {new.name} ({why})")
            filed = self.target.relative_to(self.course.root)
            yield f"{self.student.id}: kept {filed}, and set aside {new.name}: {why}."
            return
        else:
            shelf = self._shelf(storage.digest(earlier := self.target.read_bytes()))
            storage.write(shelf, earlier)
            self._file(chosen)
            yield (
                f"{self.student.id}: {new.name} replaces the notebook filed before, which is now "
                f"{shelf.relative_to(self.course.root)}"
            )
        if chosen.claim.late:
            self._note("late")
        if others := [entry for entry in notebooks if entry is not chosen]:
            which = "newest" if chosen is notebooks[-1] else "fullest"
            names = ", ".join(entry.upload.name for entry in others)
            self._note(f"duplicate: graded the {which}, {new.name}, and not {names}")
        for entry in others:
            if entry.answers.keys() - chosen.answers.keys() - {""}:
                self._attach(entry)

    def _why_not(self, entry: _Entry) -> str:
        """Why a notebook should not replace the one on file; empty if it should."""
        if not entry.answers:
            return "it holds no answers"
        current, was_filed = self.receipt.notebook, self._shelf(entry.upload.digest).exists()
        if current and self._is_older(entry.upload, current, was_filed):
            return f"it is older than the {current.name} that is graded"
        return ""

    def _is_older(self, new: Upload, current: Upload, was_filed: bool) -> bool:
        """Tells an old download, given again, from an earlier version that is handed in again."""
        if new.attachment and current.attachment:
            return new.attachment < current.attachment
        if was_filed and new in self.receipt.history and new.origin != current.origin:
            return True
        if was_filed and new.participant and not current.participant:
            return True  # Moodle still holds what was since replaced by other means
        # Times from different computers cannot be compared closely, so new work gets the benefit.
        one_clock = bool(new.participant and current.participant)
        return (was_filed or one_clock) and new.time < current.time

    def _has_come(self, entry: _Entry) -> bool:
        mark = entry.upload.digest, entry.upload.attachment
        return any((upload.digest, upload.attachment) == mark for upload in self.receipt.history)

    def _file(self, entry: _Entry) -> None:
        storage.write(self.target, entry.content)
        self.receipt = replace(self.receipt, notebook=entry.upload, notes=[])

    def _attach(self, entry: _Entry) -> None:
        """Keep a file for the marker, in place of an older one of the same name."""
        new = entry.upload
        files = {upload.name: upload for upload in self.receipt.files}
        path = self.course.attached(self.student, self.assignment, new.digest)
        if new.name in files and self._is_older(new, files[new.name], path.exists()):
            return
        if new.digest:
            storage.write(path, entry.content)
        self.receipt = replace(self.receipt, files=list((files | {new.name: new}).values()))

    def _note(self, note: str) -> None:
        self.receipt = replace(self.receipt, notes=list(dict.fromkeys([*self.receipt.notes, note])))

    def _shelf(self, digest: str) -> Path:
        return self.course.replaced(self.student, self.assignment) / f"{digest}.ipynb"
