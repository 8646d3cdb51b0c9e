"""Finds the handout's cells, and the student's own, in a notebook that may be rearranged."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from helpers.course.notebooks import SETUP, Cell

ID_LINE = re.compile(r"^STUDENT_ID\s*=.*$", re.MULTILINE)


class Slot(NamedTuple):
    """A cell of the handout: its name, its digest, and whether an answer goes in it."""

    name: str
    digest: str
    answer: bool


class Layout:
    """A student's cells, each placed at the handout's cell that it is or that it follows.

    `earlier` are the slots of the edition that the student had, whose text may differ.
    """

    def __init__(
        self, cells: Sequence[Cell], slots: Sequence[Slot], earlier: Sequence[Slot] = ()
    ) -> None:
        self.slots = slots
        self.place = {slot.name: place for place, slot in enumerate(slots)}
        names = {cell.name for cell in cells}
        printed = [*earlier, *slots]
        by_digest = {  # for cells that have lost their names
            slot.digest: self.place.get(slot.name)
            for slot in printed
            if not slot.answer and slot.name not in names
        }
        blanks = {slot.digest for slot in printed if slot.answer}
        untouched = {slot.digest for slot in printed}
        self.code: list[Cell] = []
        """What to run, in the student's order. An untouched stub would only undo an answer."""
        self.written: list[Cell] = []
        """All that the student added or changed, but for their id."""
        self.own: list[list[Cell]] = [[] for _ in slots]
        self.added: list[list[Cell]] = [[] for _ in slots]
        self.ending: list[Cell] = []
        """What the student added below all of the handout's cells."""
        self.present: set[str] = set()
        place = 0
        for cell in cells:
            found = self.place.get(cell.name, by_digest.get(cell.digest))
            if found is not None:
                place, self.ending = found, []
                self.present.add(slots[place].name)
            if not cell.source.strip() or cell.digest in blanks:
                continue
            if cell.kind == "code":
                self.code.append(cell)
            if cell.name == SETUP or cell.digest in untouched:
                continue
            if ID_LINE.sub("", cell.source).strip():
                self.written.append(cell)
                is_own = found is not None and (slots[place].answer or cell.kind == "code")
                (self.own if is_own else self.added)[place].append(cell)
                if found is None:
                    self.ending.append(cell)

    def answer(self, name: str) -> list[Cell]:
        """The answer cell, its copies, the cells added beside it, and any that define `name`."""
        place = self.place[name]
        before = self.added[place - 1] if place and not self.slots[place - 1].answer else []
        defines = re.compile(rf"^(def +{re.escape(name)}\b|{re.escape(name)} *=)", re.MULTILINE)
        apart = [c for c in self.written if c.kind == "code" and defines.search(c.source)]
        return _distinct([*before, *self.own[place], *self.added[place], *apart])

    def apart_from(self, names: Iterable[str]) -> list[Cell]:
        """The student's cells that stand at none of the answers named."""
        placed = [cell for name in names for cell in self.answer(name)]
        return [cell for cell in self.written if cell not in placed]

    def in_order(self, cells: Sequence[Cell]) -> list[Cell]:
        """Once each, and in the student's order."""
        return _distinct(cell for cell in self.written if cell in cells)


def _distinct(cells: Iterable[Cell]) -> list[Cell]:
    # Two pasted pictures often have the same name, so the text alone cannot tell cells apart.
    return list({(c.source, *c.attachments.values(), *c.outputs): c for c in cells}.values())
