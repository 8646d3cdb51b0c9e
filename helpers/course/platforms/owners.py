"""Finds whose a file is from its path. Where two students would fit, neither does."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from helpers.course.picker import plain_id
from helpers.course.platforms.roster import Platform, Roster, Student, squash

CANVAS = re.compile(
    r"(?P<name>.*?)_(?P<late>LATE_)?(?P<user>\d+)_"
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<entry>link|text)\.html)",
    re.IGNORECASE,
)
MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<user>\d+))?_assignsubmission_[a-z]*_?(?P<file>.*)")
BLACKBOARD = re.compile(r"(?P<head>.+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
DATES = re.compile(r"\b\d{4}(-\d\d){2,}\b|\b(19|20)\d\d\b|\b\d{3,4} ?[AP]M\b")
MIN_EMBEDDED_DIGITS = 4
"""A shorter number in a file's name is more likely the assignment's than a student's."""
NOT_A_NOTEBOOK = {"link": "a web link", "text": "a text entry"}


@dataclass(frozen=True)
class Claim:
    """What a path says of a file. With a `refusal` it is not graded, even if it has a student."""

    student: Student | None
    name: str
    """The file's name, less what the platform put before it."""
    refusal: str = ""
    attachment: int = 0
    participant: str = ""
    attempt: str = ""
    late: bool = False
    entry: str = ""
    """What it is, if the student typed it on the platform."""
    is_receipt: bool = False


class Directory:
    def __init__(self, roster: Roster, assignment: str = "") -> None:
        self.platform, self.assignment = roster.platform, squash(assignment)
        self.index: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in roster.students:
            entries = {("id", plain_id(student.id)), ("id", plain_id(student.folder))}
            entries |= {("alias", alias) for alias in student.ids}
            entries |= {("platform", student.platform_id), ("name", _sorted_name(student.name))}
            for entry in entries:
                self.index[entry].append(student)

    def claims(self, paths: Sequence[PurePosixPath], label: str) -> list[Claim]:
        """Of a folder or zip. Its `label` may be an id, unless a file in it is somebody else's."""
        found, owner = [*map(self.claim, paths)], self._with_id(label)
        if not owner or any(c.student not in (None, owner) and not c.refusal for c in found):
            return found
        return [
            claim if claim.student and not claim.refusal else Claim(owner, str(path))
            for claim, path in zip(found, paths, strict=True)
        ]

    def claim(self, path: PurePosixPath) -> Claim:
        for place, part in enumerate(path.parts, 1):
            rest = "/".join(path.parts[place:])
            if moodle := MOODLE.fullmatch(part):
                return self._moodle(moodle, rest or moodle["file"])
            if student := self._with_id(part):
                return Claim(student, rest or part)
        if student := self._with_id(path.stem):
            return Claim(student, path.name)
        if blackboard := BLACKBOARD.fullmatch(path.name):
            head = blackboard["head"].split("_")  # the assignment's name, then the username
            owners = map(self._with_id, ("_".join(head[start:]) for start in range(len(head))))
            student, name = next(filter(None, owners), None), blackboard["file"]
            claim = Claim(student, name or "receipt.txt", attempt=blackboard["time"])
            return replace(claim, is_receipt=not name)
        if canvas := CANVAS.fullmatch(path.name):
            # A date can look like Canvas's two numbers. Those are never searched for an id.
            named = self._by_any_id(path.with_name(f"{canvas['name']}.ipynb")).student
            claim = self._canvas(canvas)
            if named and self.platform != "canvas" and named != claim.student:
                return Claim(named, path.name)
            return self._by_any_id(path) if self._is_home_made(canvas, claim) else claim
        if self.platform == "canvas" and path.name.startswith("anon_"):
            return Claim(
                None, path.name, "Canvas has hidden whose it is: turn off anonymous grading"
            )
        return self._by_any_id(path)

    def same_as(self, other: Student, platform: Platform) -> Student | None:
        """The student who is `other` in another list."""
        number = other.platform_id if platform == self.platform == "canvas" else ""
        ids = [alias for alias in other.ids if alias != other.platform_id] or other.ids
        # A platform's own number could be another student's id, so it is no evidence.
        aliases = (("alias", alias) for alias in ids if not alias.isdigit())
        return self._only(("platform", number), *(("id", alias) for alias in ids), *aliases)

    def _only(self, *entries: tuple[str, str]) -> Student | None:
        found = next((self.index[e] for e in entries if e[1] and e in self.index), [])
        return found[0] if len(found) == 1 else None

    def _with_id(self, text: str) -> Student | None:
        return self._only(("id", plain_id(text)), ("alias", plain_id(text)))

    def _canvas(self, name: re.Match[str]) -> Claim:
        student = self._only(("platform" if self.platform == "canvas" else "alias", name["user"]))
        entry = (name["entry"] or "").lower()
        claim = Claim(
            student,
            name["file"] or f"{entry}.html",
            attachment=int(name["attachment"] or 0),
            late=bool(name["late"]),
            entry=NOT_A_NOTEBOOK.get(entry, ""),
        )
        # A group's file has the group's name, and the number of one member.
        if student and not _could_name(name["name"], student):
            return replace(claim, refusal=_group_work(name["name"]))
        return claim

    def _is_home_made(self, name: re.Match[str], claim: Claim) -> bool:
        """True for a name such as hw1_1042_2027_final, which only has the shape of Canvas's."""
        if self.assignment and self.assignment in map(squash, name["name"].split("_")):
            return True
        is_dated = DATES.fullmatch(name["attachment"] or "")
        return bool(is_dated and claim.refusal) and self.platform != "canvas"

    def _moodle(self, folder: re.Match[str], file: str) -> Claim:
        name, user = folder["name"], folder["user"] or ""
        student = self._only(("platform", user)) if self.platform == "moodle" else None
        # A group's folder has the group's own number, which may also be some student's.
        if student and not (_is_named(name, student) or _is_blind(name, student)):
            student = None
        if student := student or self._only(("name", _sorted_name(name))):
            return Claim(student, file, participant=user)
        if ("name", _sorted_name(name)) in self.index:
            twins = "two students have that name: make this assignment's worksheet the roster"
            return Claim(None, file, twins)
        return Claim(None, file, _group_work(name))

    def _by_any_id(self, path: PurePosixPath) -> Claim:
        """Look for ids among the fields of a path, and then among its words."""
        text = "/".join([*path.parts[:-1], path.stem])
        fields = re.split(r"/|_| - ", text)
        words = re.split(r"[\s/_,;()\[\]-]+", DATES.sub(" ", text))
        # A word of letters alone could be part of somebody else's name.
        found = self._named_in([*fields, *(w for w in words if re.search(r"[\d@]", w))])
        if len(found) > 1:
            ids = " and ".join(student.id for student in found)
            doubt = f"its name holds the ids {ids}, so it could be either's, or group work"
            return Claim(None, path.name, doubt)
        return Claim(found[0] if found else None, path.name)

    def _named_in(self, texts: Iterable[str]) -> list[Student]:
        long_enough = (t for t in texts if not t.isdigit() or len(t) >= MIN_EMBEDDED_DIGITS)
        return list({s.folder: s for s in map(self._with_id, long_enough) if s}.values())


def _group_work(name: str) -> str:
    return (
        f"it is named after {name!r}, and not after one student on the roster. Group work is not "
        "graded, as each student has their own numbers"
    )


def _is_named(label: str, student: Student) -> bool:
    return bool(student.name) and _could_name(label, student)


def _is_blind(label: str, student: Student) -> bool:
    """Moodle calls everyone "Participant" while it hides their names."""
    return squash(label) == squash(re.sub(r"\d", "", student.row[0]))


def _words(name: str) -> list[str]:
    """Without accents, which a platform may drop from the name of a file."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return list(filter(None, map(squash, re.split(r"[\s,_-]+", plain))))


def _sorted_name(name: str) -> str:
    """The same for "Doe, Jo" as for "Jo Doe"."""
    return " ".join(sorted(_words(name)))


def _could_name(label: str, student: Student) -> bool:
    """True if `label` holds the student's whole name, or nothing but parts of it."""
    if not (label.isascii() or student.name.isascii()):
        return True  # a zip may not say how it spells such letters
    label, words = "".join(_words(label)), sorted(_words(student.name), key=len, reverse=True)
    return all(word in label for word in words) or not re.sub("|".join(words), "", label)
