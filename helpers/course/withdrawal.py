"""Takes back a file that was filed for the wrong student. A copy is kept."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from helpers.course import storage
from helpers.course.folder import Course
from helpers.course.platforms.roster import Student
from helpers.course.receipts import Receipt, Upload
from helpers.course.status import Status


def withdraw(course: Course, assignment: str, student_id: str, name: str) -> Iterator[str]:
    """Put back whatever the file replaced. Yields what to tell the instructor."""
    student = _student(course, student_id)
    receipt = Receipt.load(course, student, assignment)
    on_file = [upload for upload in (*receipt.files, receipt.notebook) if upload]
    wrong = next((upload for upload in on_file if upload.name == name), None)
    if not wrong:
        names = ", ".join(repr(upload.name) for upload in on_file) or "nothing"
        raise ValueError(f"{student.id} has no file {name!r}. On file for them: {names}")
    is_notebook = wrong is receipt.notebook
    path = course.attached(student, assignment, wrong.digest)
    path = course.notebook(student, assignment) if is_notebook else path
    said = f"{student.id}: withdrew {name}"
    if path.is_file():
        copy = course.withdrawn(student, assignment, wrong.digest) / PurePosixPath(name).name
        storage.write(copy, path.read_bytes())
        said += f", which is kept as {copy.relative_to(course.root)}"

    mention = re.compile(rf" {re.escape(name)}([ ,]|$)")
    receipt = replace(
        receipt,
        files=[upload for upload in receipt.files if upload is not wrong],
        history=[u for u in receipt.history if (u.name, u.digest) != (name, wrong.digest)],
        notes=[note for note in receipt.notes if not mention.search(note)],
    )
    if is_notebook:
        earlier = _restore_notebook(course, student, assignment, receipt)
        receipt = replace(receipt, notebook=earlier, notes=[])
    elif earlier := _earlier_file(course, student, assignment, receipt, name):
        receipt = replace(receipt, files=[*receipt.files, earlier])
    if not receipt.notebook:
        receipt = replace(receipt, status=Status.UNREADABLE, reason="there is no notebook")
    (receipt if receipt.history or earlier else Receipt()).save(course, student, assignment)
    yield said
    if earlier:
        yield f"{student.id}: their earlier {earlier.name} counts again."


def _student(course: Course, typed: str) -> Student:
    known = [student for student in course.roster.students if student.goes_by(typed)]
    found = [student for student in known if student.id == typed] or known
    if len(found) != 1:
        raise ValueError(f"{typed!r} is not the id of one student in roster.csv")
    return found[0]


def _restore_notebook(
    course: Course, student: Student, assignment: str, receipt: Receipt
) -> Upload | None:
    target = course.notebook(student, assignment)
    shelf = course.replaced(student, assignment).glob("*.ipynb")
    last = max(shelf, key=lambda path: path.stat().st_mtime, default=None)
    if not last:
        target.unlink(missing_ok=True)
        return None
    last.replace(target)
    known = (upload for upload in reversed(receipt.history) if upload.digest == last.stem)
    return next(known, Upload(target.name, last.stem))


def _earlier_file(
    course: Course, student: Student, assignment: str, receipt: Receipt, name: str
) -> Upload | None:
    namesakes = (upload for upload in reversed(receipt.history) if upload.name == name)
    return next(
        (u for u in namesakes if course.attached(student, assignment, u.digest).is_file()), None
    )
