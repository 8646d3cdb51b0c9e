"""Grades a class. Each result is stored as it comes, so an interrupted run resumes."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, replace
from multiprocessing.pool import ThreadPool
from pathlib import Path

from tqdm import tqdm

from helpers.course.execution.sandbox import NoSandbox, sandbox
from helpers.course.execution.session import Launcher, unconfined
from helpers.course.folder import Course, supporting_files
from helpers.course.inbox import open_submission, take_in, unfinished
from helpers.course.judge import Judge
from helpers.course.key import Key, edition_of, lay_out
from helpers.course.marking.gradebook import Gradebook
from helpers.course.platforms.roster import Student
from helpers.course.receipts import Receipt
from helpers.course.results import Result, basis, standings
from helpers.course.status import Status, Ungradable
from helpers.course.upgrade import open_records
from helpers.course.withdrawal import withdraw

MAX_WORKERS = 8
ROUTINE = (Status.GRADED, Status.NEEDS_MARKING, Status.MISSING)


def grade(
    course: Course,
    assignment: str,
    path: Path | None = None,
    *,
    sandboxed: bool = True,
    again: bool = False,
    wrong_file: tuple[str, str] | None = None,
) -> Iterator[str]:
    """Take in `path`, and grade whatever lacks a current result. Yields what to tell the user.

    `wrong_file` is a student's id and the name of a file to withdraw from them first.
    """
    editions = course.released(assignment)
    key, students = editions[-1], course.roster.students
    launch = _launcher(course, assignment, path, sandboxed)
    with open_records(course, editions) as gradebook:
        if wrong_file:
            yield from withdraw(course, assignment, *wrong_file)
        if path:
            yield from take_in(course, editions, path)
        elif unfinished(course, assignment).exists() or not (course.root / "submitted").exists():
            raise ValueError("give the zip or the folder that holds the submissions")
        entered = set(gradebook.hand_marks())

        def is_due(student: Student) -> bool:
            current = basis(course, key, student, Receipt.load(course, student, assignment))
            result = Result.load(course, student, assignment)
            stale = (result.basis, result.limits) != (current, asdict(course.limits))
            unentered = not (result.problem or student.folder in entered)
            return bool(current) and (again or stale or unentered)

        due = [student for student in students if is_due(student)]
        judges = {
            old.edition: Judge(key.for_handout(old), students, launch, course.limits)
            for old in editions
        }
        with ThreadPool(_workers(course)) as pool:
            graded = pool.imap_unordered(lambda s: (s, _result(course, editions, judges, s)), due)
            progress = tqdm(
                graded, f"Grading {assignment}", len(due), unit="notebook", disable=not due
            )
            with progress:
                for student, result in progress:
                    _store(course, gradebook, assignment, student, result)
        yield from _report(course, key, gradebook, len(due))


def _store(
    course: Course, gradebook: Gradebook, assignment: str, student: Student, new: Result
) -> None:
    """The result's file is written last, so a student counts as done only when all is stored."""
    old = Result.load(course, student, assignment)
    if new.marks:
        gradebook.enter(student, new.marks, {name: mark.seen for name, mark in old.marks.items()})
    # A failure keeps the old marks, unseen, to compare the next hand-in with.
    replace(new, marks=new.marks or old.marks).save(course, student, assignment)


def _report(course: Course, key: Key, gradebook: Gradebook, ran: int) -> Iterator[str]:
    counts: Counter[Status] = Counter()
    for found in standings(course, key, gradebook):
        counts[found.status] += 1
        if found.notes or found.status not in ROUTINE:
            yield f"{found.student.id}: {'; '.join([found.summary, *found.notes])}"
    filed = {path.parents[1].name for path in course.root.glob(f"submitted/*/{key.assignment}/*")}
    if unclaimed := sorted(filed - {student.folder for student in course.roster.students}):
        yield f"Work and marks are kept for ids no longer in roster.csv: {', '.join(unclaimed)}"
    tally = "; ".join(f"{status}: {count}" for status, count in counts.most_common())
    yield f"Ran {ran} notebook{'s' * (ran != 1)}. Of {counts.total()} on the roster, {tally}."
    step = "mark" if counts[Status.NEEDS_MARKING] else "export"
    yield f"Next: margin-book course {step} {key.assignment}"


def _launcher(course: Course, assignment: str, path: Path | None, sandboxed: bool) -> Launcher:
    files = supporting_files(course.handout(assignment))
    if not sandboxed:
        return unconfined(files)
    try:
        return sandbox([course.root, *([path] if path else [])], files)
    except NoSandbox as error:
        raise NoSandbox(
            f"there is no sandbox: {error}. Without one, a student's code could read and change "
            "your files, the marks included. Grade under Linux (WSL, a virtual machine or a "
            "container: see the guide for instructors), or accept that with --no-sandbox"
        ) from error


def _workers(course: Course) -> int:
    """One for each core, as far as memory allows."""
    most = min(MAX_WORKERS, os.cpu_count() or 1)
    if hasattr(os, "sched_getaffinity"):
        megabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
        most = min(most, len(os.sched_getaffinity(0)), megabytes // course.limits.megabytes)
    return max(most, 1)


def _result(
    course: Course, editions: list[Key], judges: dict[int, Judge], student: Student
) -> Result:
    key = editions[-1]
    receipt = Receipt.load(course, student, key.assignment)
    result = Result(basis(course, key, student, receipt), asdict(course.limits))
    try:
        notebook = open_submission(course.notebook(student, key.assignment).read_bytes(), key)
        theirs = edition_of(notebook, editions)
        verdicts = judges[theirs.edition](lay_out(notebook, editions), student, receipt.files)
    except Ungradable as error:
        return replace(result, problem=error.status, reason=error.reason)
    except (ValueError, RecursionError) as error:
        return replace(result, problem=Status.FAILED, reason=str(error))
    flags = verdicts.flags
    if new := sorted({i.name for i in key.items} - {i.name for i in theirs.items}):
        flags = [*flags, f"done on edition {theirs.edition}, which lacks {', '.join(new)}"]
    for name, work in verdicts.works.items():
        work.save(course.work(student, key.assignment, name, verdicts.marks[name].seen))
    return replace(result, marks=verdicts.marks, flags=flags)
