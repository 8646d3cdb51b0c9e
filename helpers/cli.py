"""The `margin-book` command. Each subcommand imports what it needs, so that all start quickly."""

import argparse
import io
import sys
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

COURSE_NEEDS = (
    *("filelock", "nbgrader", "nh3", "openpyxl", "py_mini_racer"),
    *("sphinx-mathjax-offline", "tqdm"),
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command. Returns the exit status."""
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console may lack the letters of a name
    try:
        return int(options.run(options))
    except (ValueError, OSError) as error:
        cause = str(error)
        if isinstance(error, OSError) and error.filename:
            cause = f"{error.filename}: {error.strerror}"
        print("margin-book:", _one_line(cause), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nmargin-book: interrupted. Run the same command to carry on.", file=sys.stderr)
        return 130


def _one_line(text: str) -> str:
    """A student's text may be in it, and must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _say(lines: Iterable[str]) -> int:
    for line in lines:
        print(_one_line(line), flush=True)
    return 0


def _copy(options: argparse.Namespace) -> int:
    from helpers.site.sources import copy_book

    written = copy_book(options.folder)
    return _say([f"Wrote {len(written)} files to {options.folder}."])


def _audit(options: argparse.Namespace) -> int:
    from helpers.report.command import audit_file

    source = options.file
    target = options.output or Path(f"{source.stem}.audit.html")
    if target.exists() and target.samefile(source):
        raise ValueError(f"{target} holds the scores: give --output another name")
    names = ("labels", "scores", "positive", "probabilities", "held_out", "worst", "scale")
    report, reading = audit_file(source, **{name: getattr(options, name) for name in names})

    from helpers.plots.report_page import report_page  # slow to import, so after any refusal

    page = report_page(report, f"Audit of {source.name}", reading)
    target.write_text(page, encoding="utf-8", errors="replace")
    errors = f"Errors: {report.errors:,} of {len(report.margins):,}."
    return _say([reading, f"{errors} Wrote {target}."])


def _check(options: argparse.Namespace) -> int:
    from helpers.course.commands.check import check

    findings = list(check(options.notebook))
    _say(f"{'ok ' if fine else 'FIX'}  {finding}" for fine, finding in findings)
    faults = sum(not fine for fine, _ in findings)
    verdict = f"{faults} to fix before you hand in." if faults else "Ready to hand in."
    _say(["", f"{verdict} This checks the form of your answers, not whether they are right."])
    return int(faults > 0)


def _course(options: argparse.Namespace) -> int:
    if lacking := [name for name in COURSE_NEEDS if find_spec(name) is None]:
        raise ValueError(
            f"the course commands need {', '.join(lacking)}: "
            'run `pip install ".[course]"` in a checkout of the book'
        )
    if options.step == "init":
        from helpers.course.commands.init import init

        lines = init(options.folder, options.roster, options.book_url, id_column=options.id_column)
        return _say(lines)
    from helpers.course.folder import Course

    course, assignment = Course.find(), options.assignment
    if options.step == "release":
        from helpers.course.commands.release import release

        return _say(release(course, assignment, options.update))
    if options.step == "grade":
        from helpers.course.commands.grade import grade

        lines = grade(
            course,
            assignment,
            options.path,
            sandboxed=not options.no_sandbox,
            again=options.again,
            wrong_file=options.withdraw,
        )
        return _say(lines)
    if options.step == "mark":
        from helpers.course.commands.mark import mark

        mark(course, assignment, options.port, browser=not options.no_browser)
        return 0
    from helpers.course.commands.export import export

    return _say(export(course, assignment, options.column, options.into))


def _add_audit(audit: argparse.ArgumentParser) -> None:
    audit.description = "Write the audit of a classifier's scores as one HTML file."
    audit.set_defaults(run=_audit, probabilities=None)
    add = audit.add_argument
    add("file", type=Path, metavar="FILE", help="a CSV file with a row for each example")
    add("-o", "--output", type=Path, metavar="PAGE", help="by default NAME.audit.html, here")
    add("--labels", metavar="COLUMN", help="the true labels: a heading, or a number from 1")
    add("--scores", metavar="COLUMN", help="the scores or probabilities, likewise")
    add("--positive", metavar="LABEL", help="the label that a high score stands for")
    kind = audit.add_mutually_exclusive_group()
    for flag, value, purpose in [
        ("--probabilities", True, "the scores run from 0 to 1, with the boundary at 0.5"),
        ("--signed", False, "the boundary is at 0"),
    ]:
        kind.add_argument(
            flag, dest="probabilities", action="store_const", const=value, help=purpose
        )
    add(
        "--held-out",
        action="store_true",
        help="the rows played no part in fitting or choosing the model: add confidence limits",
    )
    add("--worst", type=int, default=5, metavar="N", help="how many of the worst rows to list")
    add("--scale", type=float, metavar="X", help="of the exponential loss; by default 1")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="margin-book", description="The margin book's tools.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    copy = commands.add_parser("copy", help="write the book's notebooks into a folder of your own")
    copy.add_argument("folder", type=Path, metavar="DIR")
    copy.set_defaults(run=_copy)

    _add_audit(commands.add_parser("audit", help="report on a CSV file of labels and scores"))

    check = commands.add_parser("check", help="test your homework before you hand it in")
    check.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    check.set_defaults(run=_check)

    course = commands.add_parser("course", help="set, grade and return coursework")
    course.set_defaults(run=_course)
    steps = course.add_subparsers(required=True, dest="step", metavar="STEP")

    def step(name: str, purpose: str) -> argparse.ArgumentParser:
        command = steps.add_parser(name, help=purpose, description=purpose.capitalize() + ".")
        if name != "init":
            command.add_argument("assignment", help="such as hw1")
        return command

    init = step("init", "make a course folder; the other steps run inside it")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.add_argument(
        "--roster",
        type=Path,
        required=True,
        metavar="FILE",
        help="a class list, as CSV or .xlsx: your own, or a platform's",
    )
    init.add_argument(
        "--id-column", default="", metavar="NAME", help="the heading of the roster's column of ids"
    )
    init.add_argument(
        "--book-url",
        default="",
        metavar="URL",
        help="where students read the book, for links in feedback",
    )

    release = step("release", "make the handout, and freeze the answers")
    release.add_argument(
        "--update", action="store_true", help="release edits although grading has begun"
    )

    grade = step("grade", "run and mark the submissions")
    grade.add_argument(
        "path",
        type=Path,
        nargs="?",
        help="a platform's zip, or a folder or file in whose names are the students' ids; "
        "leave it out to grade what was taken in before",
    )
    grade.add_argument("--again", action="store_true", help="also rerun unchanged notebooks")
    grade.add_argument(
        "--withdraw",
        nargs=2,
        metavar=("ID", "FILE"),
        help="take back a file that was filed for the wrong student; a copy is kept",
    )
    grade.add_argument(
        "--no-sandbox", action="store_true", help="run students' code with all of your own rights"
    )

    mark = step("mark", "mark the written answers in a browser")
    mark.add_argument("--port", type=int, default=8888, help="the first port to try")
    mark.add_argument("--no-browser", action="store_true", help="only print the address")

    export = step("export", "write the marks, the feedback and a class summary")
    export.add_argument(
        "--column",
        default="",
        metavar="NAME",
        help="the gradebook's column to fill; the scores are scaled to its maximum",
    )
    export.add_argument(
        "--into",
        type=Path,
        metavar="FILE",
        help="a fresh gradebook or Moodle worksheet to fill, in place of the roster",
    )
    return parser


if __name__ == "__main__":
    sys.exit(main())
