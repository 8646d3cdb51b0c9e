"""All that a marker sees of one answer. A mark given by hand belongs to exactly this."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from helpers.course import storage
from helpers.course.execution.session import Reply
from helpers.course.key import Item, Key
from helpers.course.layout import Layout
from helpers.course.notebooks import Cell, Output
from helpers.course.pictures import picture_in
from helpers.course.receipts import Upload

ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")  # as in <Line2D at 0x7f3a>, which differs each run


@dataclass(frozen=True)
class Work:
    points: float
    cells: list[Cell] = field(default_factory=list)
    elsewhere: list[Cell] = field(default_factory=list)
    """Prose and pictures from other parts of the notebook, which may belong to this answer."""
    files: dict[str, str] = field(default_factory=dict)
    """The digest of each file that came with the notebook, by its name."""

    @property
    def is_blank(self) -> bool:
        return not (self.cells or self.elsewhere or self.files)

    def fingerprint(self, score: float | None, answer: str) -> str:
        """A digest of this work and of the grader's verdict on it."""
        cells = [
            [
                cell.kind,
                cell.source,
                sorted(cell.attachments.items()),
                [ADDRESS.sub("", output.content) for output in cell.outputs],
            ]
            for cell in (*self.cells, *self.elsewhere)
        ]
        verdict = [float(self.points), score if score is None else float(score), answer]
        return storage.digest(json.dumps([cells, sorted(self.files.values()), verdict]))

    def with_outputs(self, replies: Mapping[str, Reply]) -> "Work":
        """With the grader's outputs under each cell that was saved without any."""

        def filled(cell: Cell) -> Cell:
            reply = replies.get(cell.source) if cell.kind == "code" else None
            return replace(cell, outputs=_outputs(reply)) if reply and not cell.outputs else cell

        return replace(self, cells=[*map(filled, self.cells)])

    def save(self, path: Path) -> None:
        storage.save(path, asdict(self))

    @classmethod
    def load(cls, path: Path) -> "Work":
        in_format_2 = path.with_stem(path.name.partition(".")[0])
        data = storage.load(path if path.exists() else in_format_2)
        for cell in (*data["cells"], *data["elsewhere"]):
            cell["outputs"] = tuple(Output(*output) for output in cell["outputs"])
        cells, elsewhere = ([Cell(**c) for c in data[part]] for part in ("cells", "elsewhere"))
        return cls(data["points"], cells, elsewhere, data["files"])


def gather(item: Item, key: Key, layout: Layout, uploads: Sequence[Upload] = ()) -> Work:
    cells, files = layout.answer(item.name), {upload.name: upload.digest for upload in uploads}
    if item.kind == "test" or not layout.slots[layout.place[item.name]].answer:
        cells = layout.written  # nbgrader's tests and tasks have no answer cell of their own
    possible = _may_belong(item, key, layout, is_blank=not cells)
    elsewhere = [cell for cell in layout.in_order(possible) if cell not in cells]
    if item.kind != "written":
        # What counts here is what the code does for the grader, whatever it once showed.
        cells = [replace(cell, outputs=()) for cell in cells]
    return Work(item.points, cells, elsewhere, files)


def _may_belong(item: Item, key: Key, layout: Layout, is_blank: bool) -> list[Cell]:
    """Cells that could be part of an answer, although they do not stand at its question."""
    if item.kind != "written" and not is_blank:
        return []
    if item.kind == "written" and is_blank:  # it could be anywhere, and in a cell of any type
        proofs = [cell for other in key.of_kind("written") for cell in layout.answer(other.name)]
        return [c for c in layout.written if c in proofs or c.is_for_reading or c.has_sentences]
    # The notebook's end is nobody's place, and one photo may show several answers.
    strays = [*layout.ending, *layout.apart_from(other.name for other in key.items)]
    photos = [cell for cell in layout.written if cell.has_pasted_picture and is_blank]
    return [cell for cell in (*strays, *photos) if cell.is_for_reading]


def _outputs(reply: Reply) -> tuple[Output, ...]:
    outputs = [
        Output("text", "\n".join(filter(None, [reply.output.rstrip(), reply.result]))),
        Output("error", reply.trouble and f"For the grader, this cell {reply.trouble}"),
        *(Output("picture", picture_in({"image/png": figure})) for figure in reply.figures),
    ]
    return tuple(output for output in outputs if output.content)
