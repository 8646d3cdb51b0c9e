"""Reads a notebook that may be anything at all."""

import json
import keyword
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from helpers.course.pictures import as_text, lift_inline, picture_in
from helpers.course.storage import digest

MAX_BYTES = 20_000_000
MAX_CELLS = 2000
MAX_OUTPUT = 4000
MIN_WORD_PAIRS = 6
"""More than the comment in a stub has."""
SETUP = "setup"
STAMP = "# margin-book handout "


class Output(NamedTuple):
    kind: Literal["text", "error", "markdown", "picture"]
    content: str


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    name: str = ""
    """nbgrader's id for the cell or, failing that, Jupyter's."""
    attachments: dict[str, str] = field(default_factory=dict)
    """Each picture, as a data address."""
    outputs: tuple[Output, ...] = ()
    ran: bool = False
    """True if it was saved after it had run without an error."""

    @property
    def has_picture(self) -> bool:
        return any(output.kind == "picture" for output in self.outputs)

    @property
    def has_pasted_picture(self) -> bool:
        return self.kind != "code" and bool(lift_inline(self.source, self.attachments)[1])

    @property
    def is_for_reading(self) -> bool:
        """Prose, a plot, or code that is nothing but comments."""
        lines = map(str.strip, self.source.splitlines())
        is_comments = all(line.startswith("#") for line in lines if line)
        return self.kind != "code" or self.has_picture or is_comments

    @property
    def has_sentences(self) -> bool:
        """In a comment, a string or bare: in code, one of two words side by side is a keyword."""
        pairs = re.findall(r"\b(\w+) (?=(\w+))", self.source)
        return sum(not any(map(keyword.iskeyword, pair)) for pair in pairs) >= MIN_WORD_PAIRS

    @property
    def digest(self) -> str:
        return digest("".join(self.source.split()))


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    stamp: dict[str, Any]
    """Which handout it was made from. Empty if it does not say."""


def read_cell(raw: dict[str, Any]) -> Cell:
    name = raw.get("metadata", {}).get("nbgrader", {}).get("grade_id") or raw.get("id", "")
    source = "".join(raw.get("source") or "").replace("\r\n", "\n")
    if raw["cell_type"] not in ("code", "markdown", "raw"):
        raise ValueError("an unknown type of cell")
    if raw["cell_type"] == "code" and STAMP in source:
        name = SETUP
    pictures = {name: picture_in(bundle) for name, bundle in (raw.get("attachments") or {}).items()}
    outputs = tuple(_outputs(raw.get("outputs") or ()))
    ran = bool(raw.get("execution_count")) and all(output.kind != "error" for output in outputs)
    return Cell(str(raw["cell_type"]), source, str(name), pictures, outputs, ran)


def _outputs(saved: Sequence[dict[str, Any]]) -> Iterator[Output]:
    for output in saved:
        data = output.get("data") or {}
        rich = data.get("text/markdown") or data.get("text/latex") or data.get("text/html")
        if "ename" in output:
            yield Output("error", f"{output['ename']}: {output.get('evalue')}"[:MAX_OUTPUT])
        elif picture := picture_in(data):
            yield Output("picture", picture)
        elif rich:
            yield Output("markdown", as_text(rich))
        elif text := output.get("text") or data.get("text/plain"):
            yield Output("text", as_text(text)[:MAX_OUTPUT])


def read_notebook(content: bytes) -> Notebook:
    """The notebook in `content`, or a ValueError that says what the file is instead."""
    if len(content) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES // 10**6} MB: clear its outputs")
    for start, what in ((b"%PDF", "a PDF"), (b"PK", "a zip or an Office file"), (b"<", "HTML")):
        if content.startswith(start):
            raise ValueError(f"it is {what}, not a notebook")
    if not content.strip():
        raise ValueError("it is empty")
    try:
        raw = json.loads(content)
        cells = [read_cell(cell) for cell in raw["cells"]]
        stamp = dict(raw.get("metadata", {}).get("margin_book", {}))
    except (UnicodeDecodeError, json.JSONDecodeError) as error:
        raise ValueError(f"it is not valid JSON in UTF-8 ({error})") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("it is JSON, but not a Jupyter notebook") from error
    if len(cells) > MAX_CELLS:
        raise ValueError(f"it has more than {MAX_CELLS} cells")
    return Notebook(cells, _stamp_in(cells) or stamp)


def _stamp_in(cells: Sequence[Cell]) -> dict[str, Any]:
    """Some editors drop a notebook's metadata, so the setup cell repeats the stamp."""
    setup = next((cell.source for cell in cells if cell.name == SETUP), "")
    try:
        return dict(json.loads(setup.partition(STAMP)[2].partition("\n")[0]))
    except (ValueError, TypeError, RecursionError):
        return {}
