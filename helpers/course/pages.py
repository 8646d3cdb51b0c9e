"""The pages that `export` writes: each student's feedback, and the summary of the class."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from helpers.course.folder import Course
from helpers.course.judge import BORROWED, UNANSWERED, UNNAMED, UNREAD
from helpers.course.key import Key
from helpers.course.marking.markup import render, render_cells
from helpers.course.marking.work import Work
from helpers.course.platforms.imports import figure
from helpers.course.results import Line, Standing

MAX_MISTAKES = 10
NOT_LISTED = ("", BORROWED, UNANSWERED, UNNAMED, UNREAD)


class Pages:
    """Each stands alone in one file, and has no script."""

    def __init__(self, course: Course, key: Key) -> None:
        self.course, self.key = course, key
        self.templates = Environment(
            loader=PackageLoader("helpers.course"), autoescape=True, undefined=StrictUndefined
        )
        self.templates.filters |= {
            "markdown": lru_cache(maxsize=2048)(render),
            "cells": render_cells,
            "figure": figure,
            "section_name": section_name,
            "section_url": partial(section_url, course.book_url),
        }
        style = files("helpers.course.marking").joinpath("static/work.css").read_text("utf-8")
        self.templates.globals |= {"key": key, "work_style": Markup(style), "UNREAD": UNREAD}

    def feedback(self, standing: Standing) -> str:
        def work(line: Line) -> Work:
            student, assignment = standing.student, self.key.assignment
            return Work.load(self.course.work(student, assignment, line.item.name, line.mark.seen))

        return self.templates.get_template("feedback.html").render(standing=standing, work=work)

    def summary(self, standings: Sequence[Standing]) -> str:
        return self.templates.get_template("summary.html").render(_summary(self.key, standings))


def section_name(section: str) -> str:
    """How to find a section without a link.

    >>> section_name("02-tail-bound.html#where-it-fails")
    'chapter 2, “Where it fails”'
    """
    page, _, anchor = section.partition("#")
    chapter = re.match(r"(\d+)-", page)
    name = f"chapter {int(chapter[1])}" if chapter else page.removesuffix(".html")
    return f"{name}, “{anchor.replace('-', ' ').capitalize()}”" if anchor else name


def section_url(book_url: str, section: str) -> str:
    if re.match("https?://", section):  # a private question may point at the course's own notes
        return section
    return book_url and f"{book_url}/book/{section}"


def _summary(key: Key, standings: Sequence[Standing]) -> dict[str, Any]:
    graded = [found for found in standings if found.lines]
    scores = [found.score for found in standings if found.score is not None]
    mistakes: Counter[tuple[int, str]] = Counter()
    questions = []
    for place, item in enumerate(key.items):
        lines = [found.lines[place] for found in graded]
        marked = [line.score for line in lines if line.score is not None]
        lost = [line.mark.mistake for line in lines if (line.score or 0) < item.points]
        mistakes.update((place, name) for name in lost if name not in NOT_LISTED)
        questions.append(
            {
                "item": item,
                "mean": statistics.fmean(marked) if marked else None,
                "full": sum(score >= item.points for score in marked),
                "blank": lost.count(UNANSWERED),
                "waiting": len(lines) - len(marked),
            }
        )
    commonest = mistakes.most_common(MAX_MISTAKES)
    return {
        "statuses": Counter(found.status for found in standings).most_common(),
        "size": len(standings),
        "graded": len(graded),
        "scores": scores,
        "median": statistics.median(scores) if scores else None,
        "questions": questions,
        "mistakes": [(key.items[place], name, count) for (place, name), count in commonest],
        "attention": [found for found in standings if found.problem or found.notes],
    }
