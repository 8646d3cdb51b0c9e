"""Writes the marks, each student's feedback, and a summary of the class."""

import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from helpers.course import storage
from helpers.course.folder import Course
from helpers.course.inbox import unfinished
from helpers.course.key import Key
from helpers.course.pages import Pages
from helpers.course.platforms.imports import (
    FRESH_WORKSHEET,
    ImportFile,
    NoImportFile,
    Pairs,
    as_sheet,
    figure,
    import_file,
    is_own_worksheet,
    pair_up,
)
from helpers.course.platforms.roster import Roster, read_roster
from helpers.course.platforms.uploads import upload_name
from helpers.course.results import Standing, standings
from helpers.course.status import Status
from helpers.course.upgrade import open_records

STILL_TO_DO = {
    Status.NOT_GRADED: ("to grade again", "grade"),
    Status.NEEDS_MARKING: ("still to mark", "mark"),
}
NOTHING_TO_RETURN = (Status.MISSING, *STILL_TO_DO)


def export(
    course: Course, assignment: str, column: str = "", into: Path | None = None
) -> Iterator[str]:
    """Write export/<assignment>/. Yields what to tell the instructor."""
    editions = course.released(assignment)
    key, folder = editions[-1], course.root / "export" / assignment
    with open_records(course, editions) as gradebook:
        if unfinished(course, assignment).exists() or assignment not in course.handed_in():
            raise ValueError(
                f"{assignment} has not been graded to the end: "
                f"run `margin-book course grade {assignment} PATH`"
            )
        found = standings(course, key, gradebook)
    sheet = read_roster(into, course.id_column) if into else course.roster
    pairs = pair_up(sheet, course.roster, found)
    if not pairs:
        raise ValueError(f"no student in {into} is on this course's roster: is it the right file?")
    try:
        to_import = _import_file(course, key, sheet, pairs, column, into)
        storage.write(folder / "roster.csv", to_import.content)
        about_import = [*_about(to_import, key, pairs, found)]
    except NoImportFile as reason:
        (folder / "roster.csv").unlink(missing_ok=True)
        to_import, about_import = None, [f"There is no file to import, as {reason}."]

    storage.write(folder / "grades.csv", _grades_table(key, found))
    pages = Pages(course, key)
    numbers = {s.student.folder: row.platform_id for row, s in pairs}
    if not (to_import and sheet.platform == "moodle"):
        numbers = {s.student.folder: s.receipt.participant for s in found}
    unmatched = _write_feedback(folder, pages, sheet, found, numbers)
    storage.write(folder / "summary.html", pages.summary(found))

    scored = sum(s.score is not None for s in found)
    yield f"{scored} of {len(found)} students have a score. In {folder.relative_to(course.root)}:"
    yield "  grades.csv    every student's score and status"
    if to_import:
        yield f"  roster.csv    the scores to import, in the column {to_import.heading!r}"
    yield "  feedback/     a page for each student"
    yield "  feedback.zip  the finished pages, named for a bulk upload"
    yield "  summary.html  the commonest mistakes, and what needs your attention"
    yield from about_import
    if unmatched:
        yield (
            "Not in feedback.zip, as the platform holds no file of theirs to match: "
            f"{', '.join(unmatched)}. Send them their pages from feedback/."
        )
    for status, (what, step) in STILL_TO_DO.items():
        if count := sum(s.status == status for s in found):
            yield f"{count} {what}, and without a score: margin-book course {step} {assignment}"
    if not course.book_url:
        yield "Feedback names the book's sections. For links, set `book_url` in course.toml."


def _import_file(
    course: Course, key: Key, sheet: Roster, pairs: Pairs, column: str, into: Path | None
) -> ImportFile:
    if (
        sheet.platform == "moodle"
    ):  # whose worksheet belongs to one assignment, and does not say which
        is_own = is_own_worksheet(pairs)
        if column:
            raise ValueError("a Moodle worksheet has one column of grades: leave out --column")
        if into and is_own is False:
            raise ValueError(f"{into} is another assignment's worksheet: {FRESH_WORKSHEET}")
        if not (into or is_own or (is_own is None and course.handed_in() == {key.assignment})):
            raise NoImportFile(
                f"roster.csv may be another assignment's worksheet: {FRESH_WORKSHEET}"
            )
    return import_file(key, sheet, pairs, column)


def _about(file: ImportFile, key: Key, pairs: Pairs, found: Sequence[Standing]) -> Iterator[str]:
    if file.maximum != key.points:
        yield f"In roster.csv the scores are scaled to its maximum of {figure(file.maximum)}."
    yield from file.notes
    listed = {standing.student.folder for _, standing in pairs}
    if absent := [
        s.student.id for s in found if s.score is not None and s.student.folder not in listed
    ]:
        yield f"These have a score, but no row in the file given with --into: {', '.join(absent)}."


def _grades_table(key: Key, found: Sequence[Standing]) -> bytes:
    names = [item.name for item in key.items]
    rows = [["id", "name", "score", "status", "out_of", "notes", *names]]
    for s in found:
        parts = [figure(line.score) for line in s.lines] or [""] * len(names)
        about = [s.student.id, s.student.name, figure(s.score), s.summary, figure(key.points)]
        rows.append([*about, "; ".join(s.notes), *parts])
    return as_sheet(rows)


def _write_feedback(
    folder: Path, pages: Pages, sheet: Roster, found: Sequence[Standing], numbers: dict[str, str]
) -> list[str]:
    """Returns the ids of those whose finished page cannot go in the zip."""
    stale, unmatched = set(folder.glob("feedback/*.html")), []
    with (
        storage.drafting(folder / "feedback.zip") as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for standing in found:
            student, page = standing.student, pages.feedback(standing).encode(errors="replace")
            storage.write(path := folder / "feedback" / f"{student.folder}.html", page)
            stale.discard(path)
            if standing.status in NOTHING_TO_RETURN:
                continue
            number = numbers.get(student.folder, "")
            if name := upload_name(sheet.platform, pages.key.assignment, standing, number):
                archive.writestr(name, page)
            else:
                unmatched.append(student.id)
    for path in stale:
        path.unlink()
    return unmatched
