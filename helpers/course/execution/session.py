"""Drives the runner through a notebook. Nothing that the runner says is trusted."""

import atexit
import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from helpers.course.execution.runner import MAX_MOMENTS
from helpers.course.storage import copy_files

RUNNER = Path(__file__).with_name("runner.py").resolve()
PACKAGE = RUNNER.parents[2]
ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the cap on memory
    "JOBLIB_MULTIPROCESSING": "0",
}
PIPES: dict[str, Any] = {
    "stdin": subprocess.PIPE,
    "stdout": subprocess.PIPE,
    "stderr": subprocess.PIPE,
    "start_new_session": True,  # so that Ctrl-C is not mistaken for a student's crash
}
MAX_REPLY_BYTES = 4_000_000
MAX_RUN_BYTES = 50_000_000
MAX_TEXT = 5000
MAX_RETRIES = 4
STEPS_PER_NOTEBOOK = 15
SECONDS_TO_START = 60

Process = subprocess.Popen[bytes]
Launcher = Callable[[bool], contextlib.AbstractContextManager[tuple[Process, list[str]]]]
"""Starts a runner, with or without `helpers`. Also gives the folders to import from."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 20
    """For one cell, or for all the calls of one function."""
    megabytes: int = 2048


@dataclass(frozen=True)
class Reply:
    value: Any = None
    error: str = ""
    message: str = ""
    missing: str = ""
    """The name that a NameError is about."""
    stopped: str = ""
    """Why the process had to be ended at this step."""
    output: str = ""
    result: str = ""
    figures: Sequence[str] = ()
    cases: Sequence["Reply"] = ()
    lacking: bool = False
    """True if the error is for want of a package, a file or a right that the student may have."""

    @classmethod
    def read(cls, raw: Any) -> "Reply":
        raw = raw if isinstance(raw, dict) else {}
        texts = ("error", "message", "missing", "stopped", "output", "result")
        figures, cases = (
            part if isinstance(part := raw.get(name), list) else [] for name in ("figures", "cases")
        )
        text: dict[str, Any] = {name: str(raw.get(name, ""))[:MAX_TEXT] for name in texts}
        return cls(
            raw.get("value"),
            figures=[*map(str, figures)],
            cases=[*map(cls.read, cases)],
            lacking=bool(raw.get("lacking")),
            **text,
        )

    @property
    def trouble(self) -> str:
        """What went wrong, to follow "The cell"; empty if nothing did."""
        raised = f"raised {self.error}: {self.message}".removesuffix(": ")
        return self.stopped or (raised if self.error else "")


@dataclass(frozen=True)
class Job:
    cells: Sequence[str]
    names: Sequence[str] = ()
    calls: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    figures: bool = False
    prelude: Sequence[str] = ()
    """Cells to run first, whose faults do not matter."""


@dataclass(frozen=True)
class Run:
    cells: list[Reply]
    values: dict[str, Reply]
    calls: dict[str, list[Reply]]
    """For each function, its calls at the end of the notebook and at any earlier moments."""
    wants_helpers: bool = False


class OverLimit(ValueError):
    """The notebook as a whole took too long, or sent back too much."""


class _Stopped(Exception):
    pass


def unconfined(files: Sequence[Path] = (), folder: Path | None = None) -> Launcher:
    """Runs code with all of the user's rights: in `folder`, or in a fresh one with `files`."""

    @contextlib.contextmanager
    def launch(helpers: bool) -> Iterator[tuple[Process, list[str]]]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            copy_files(files, Path(scratch))
            command, here = [sys.executable, "-P", str(RUNNER)], folder or Path(scratch)
            process = subprocess.Popen(command, cwd=here, env=os.environ | ENVIRONMENT, **PIPES)
            yield process, [str(PACKAGE.parent), str(here.resolve())]

    return launch


def run(job: Job, launch: Launcher, limits: Limits, helpers: bool = True) -> Run:
    """Run a notebook. Its functions are called where `helpers` is not to be had.

    A notebook that imports `helpers` is run once more, with it, for its other answers.
    """
    deadline = time.monotonic() + STEPS_PER_NOTEBOOK * limits.seconds
    alone = _Session(launch, limits, deadline, helpers=False).run(job)
    if not (helpers and alone.wants_helpers):
        return alone
    session = _Session(launch, limits, deadline, helpers=True)
    helped = session.run(replace(job, calls={}))
    return Run(helped.cells, helped.values, alone.calls)


@dataclass
class _Session:
    """A step that hangs or crashes is noted, and the notebook starts afresh without it."""

    launch: Launcher
    limits: Limits
    deadline: float
    helpers: bool
    stopped: dict[str, str] = field(default_factory=dict)
    received: int = 0

    def run(self, job: Job) -> Run:
        while True:
            with contextlib.suppress(_Stopped), self._process() as process:
                return self._attempt(process, job)

    def _attempt(self, process: Process, job: Job) -> Run:
        for cell in job.prelude:
            self._step(process, "run_cell", cell, False)
        cells = [self._step(process, "run_cell", cell, job.figures) for cell in job.cells]
        # Cells may be out of order. Only what failed for want of a name runs again: the rest
        # would now meet names that later cells have rebound.
        for _ in range(MAX_RETRIES):
            missing = {place: str(c["missing"]) for place, c in enumerate(cells) if "missing" in c}
            survey = self._step(process, "survey", list(missing.values()))
            if not survey.get("defined"):
                break
            for place in missing:
                arguments = job.cells[place], job.figures, cells[place].get("failed")
                cells[place] = self._step(process, "run_cell", *arguments)
        values = {name: Reply.read(self._step(process, "read_value", name)) for name in job.names}
        calls = {name: list(self._calls(process, name, cases)) for name, cases in job.calls.items()}
        return Run([*map(Reply.read, cells)], values, calls, bool(survey.get("helpers")))

    def _calls(self, process: Process, name: str, cases: Sequence[Any]) -> Iterator[Reply]:
        for moment in range(MAX_MOMENTS):
            reply = self._step(process, "call", name, cases, moment)
            yield Reply.read(reply)
            if not reply.get("more"):
                return

    def _step(self, process: Process, action: str, *arguments: Any) -> dict[str, Any]:
        request = json.dumps([action, arguments])
        if request in self.stopped:
            return {"stopped": self.stopped[request]}
        if time.monotonic() > self.deadline:
            allowed = STEPS_PER_NOTEBOOK * self.limits.seconds
            raise OverLimit(f"the notebook was still running after {allowed:g} seconds")
        try:
            reply = _ask(process, request, self.limits.seconds)
        except _Stopped as stop:
            self.stopped[request] = str(stop)
            raise
        self.received += len(repr(reply))
        if self.received > MAX_RUN_BYTES:
            raise OverLimit(f"the notebook sent back more than {MAX_RUN_BYTES // 10**6} MB")
        return reply

    @contextlib.contextmanager
    def _process(self) -> Iterator[Process]:
        with self.launch(self.helpers) as (process, paths):
            _running.add(process)
            try:
                seconds = int(2 * STEPS_PER_NOTEBOOK * self.limits.seconds) + SECONDS_TO_START
                request = ["start", [paths, self.helpers, self.limits.megabytes, seconds]]
                try:
                    _ask(process, json.dumps(request), SECONDS_TO_START)
                except _Stopped:
                    _end(process)
                    said = process.communicate()[1].decode(errors="replace").strip()
                    raise OSError(f"Python did not start ({said[-300:]})") from None
                yield process
            finally:
                _end(process)
                _running.discard(process)
                with contextlib.suppress(OSError), process:  # closes the pipes, and waits
                    pass


def _ask(process: Process, request: str, seconds: float) -> dict[str, Any]:
    assert process.stdin
    assert process.stdout
    alarm = threading.Timer(seconds, _end, [process])
    alarm.daemon = True
    started = time.monotonic()
    alarm.start()
    try:
        process.stdin.write(request.encode() + b"\n")
        process.stdin.flush()
        line = process.stdout.readline(MAX_REPLY_BYTES)
        return dict(json.loads(line))
    except (OSError, ValueError, TypeError, RecursionError):
        if time.monotonic() - started >= seconds:
            raise _Stopped(f"timed out after {seconds:g} seconds") from None
        raise _Stopped("ran out of memory or crashed Python") from None
    finally:
        alarm.cancel()


def _end(process: Process) -> None:
    if process.returncode is None:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)


_running: set[Process] = set()


@atexit.register
def _end_all() -> None:
    for process in list(_running):
        _end(process)
