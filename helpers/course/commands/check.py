"""The student's test before handing in. It needs the plain install only, and knows no answers."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from helpers.course import handout
from helpers.course.answers import read_number, runnable, typed_id
from helpers.course.execution.session import Job, Limits, Reply, run, unconfined
from helpers.course.layout import Layout, Slot
from helpers.course.notebooks import MAX_BYTES, SETUP, read_notebook
from helpers.course.pictures import not_embedded
from helpers.course.storage import check_format
from helpers.questions.answers import NOT_A_NUMBER
from helpers.questions.results import flatten


def check(path: Path) -> Iterator[tuple[bool, str]]:
    """Run the notebook afresh, as the grader will. Yields each finding: is it fine, and what."""
    with path.open("rb") as file:
        try:
            notebook = read_notebook(file.read(MAX_BYTES + 1))
        except ValueError as error:
            raise ValueError(f"cannot read {path}: {error}") from error
    if notebook.stamp:
        check_format(notebook.stamp, path, handout.FORMAT)
    setup = next((cell.source for cell in notebook.cells if cell.name == SETUP), "")
    if not (table := handout.read_table(setup)):
        raise ValueError(
            f"{path} is not a handout, or has lost the cell that picks your numbers: "
            "copy that cell back from the handout"
        )
    layout = Layout(notebook.cells, [Slot(*slot) for slot in table["slots"]])
    job = Job(
        [runnable(cell, table["numbers"]) for cell in layout.code],
        ["STUDENT_ID", *table["numbers"]],
        {name: [example["arguments"]] for name, example in table["functions"].items()},
        prelude=[setup + handout.SILENT],
    )
    ran = run(job, unconfined(folder=path.parent), Limits())

    if student_id := typed_id(ran.values["STUDENT_ID"]):
        yield True, f"Your id is {student_id}. Check it: your numbers follow from it."
    else:
        yield False, 'Your id is missing. Type it in the first cell: STUDENT_ID = "..."'
    for name, title in table["titles"].items():
        if name in table["numbers"]:
            fault = _number_fault(ran.values[name].value)
        elif name in table["functions"]:
            faults = [_function_fault(r, table["functions"][name]["size"]) for r in ran.calls[name]]
            fault = faults[0] if all(faults) else ""
        elif name in table["written"] and layout.slots[layout.place[name]].answer:
            fault = "" if layout.answer(name) else "no answer yet."
        else:
            continue
        yield not fault, f"{title} ({name}): {fault or 'answered.'}"
    # An untouched stub is not run, so a cell that tries it out lacks its name.
    not_begun = {name for name in table["titles"] if not layout.answer(name)}
    for cell, reply in zip(layout.code, ran.cells, strict=True):
        if (
            reply.trouble
            and reply.error != "NotImplementedError"
            and reply.missing not in not_begun
        ):
            start = cell.source.strip().partition("\n")[0][:50]
            yield False, f"The cell that starts `{start}` {reply.trouble}"
    for cell in (cell for cell in layout.written if cell.kind == "markdown"):
        for link in not_embedded(cell.source, cell.attachments):
            yield (
                False,
                f"The picture {link:.80} is linked but not embedded, so your marker will not see "
                "it. Paste or drag the picture itself into the cell.",
            )


def _number_fault(value: Any) -> str:
    if value is None:
        return "no answer yet."
    try:
        read_number(value)
    except ValueError:
        return f"not a number. {NOT_A_NUMBER}"
    return ""


def _function_fault(reply: Reply, size: int) -> str:
    if reply.stopped:
        return f"it {reply.stopped}."
    if not reply.cases or reply.cases[0].error == "NotImplementedError":
        return "no answer yet."
    case = reply.cases[0]
    if case.error == "CalledHelpers":
        return "it calls `helpers`, so it would earn nothing. Write the steps yourself."
    if case.error:
        return f"on a trial input it {case.trouble}"
    if case.value is None:
        return "it returns nothing. Is a `return` missing?"
    if len(flatten(case.value) or ()) != size:
        return f"on a trial input it should return {size} number{'s' * (size != 1)}."
    return ""
