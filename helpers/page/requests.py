"""The requests that the page's scripts can make, by way of `static/js/worker.js`."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy.ma  # noqa: F401  (np.unique imports it, which would delay the first cell to call that)

from helpers.page.audit_form import audit_text
from helpers.page.cells import run_cell
from helpers.playgrounds import KINDS


def answer(request: str, write: Callable[[str], object]) -> str:
    """The `result` of a request, or the `refusal` of its input. Both ways it is JSON.

    >>> answer('{"name": "run", "options": {"sources": ["x = 1"]}}', len)
    '{"result": {}}'
    """
    handlers: dict[str, Callable[..., object]] = {
        "run": partial(run_cell, write=write),
        "draw": _draw,
        "audit": audit_text,
    }
    message = json.loads(request)
    try:
        return json.dumps({"result": handlers[message["name"]](**message["options"])})
    except (ValueError, TypeError) as error:
        return json.dumps({"refusal": str(error)})


def _draw(kind: str, state: Mapping[str, Any]) -> object:
    return KINDS[kind].from_state(state).draw()
