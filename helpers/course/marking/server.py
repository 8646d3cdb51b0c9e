"""Serves the marking page. Everything about the class is behind the token."""

import asyncio
import json
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tornado.web import Application, RequestHandler, StaticFileHandler

from helpers.course.marking.desk import Desk, Overtaken, Refused

STATIC = Path(__file__).with_name("static")
POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)


def application(desk: Desk, token: str) -> Application:
    shared = {"desk": desk, "token": token, "worker": ThreadPoolExecutor(1)}
    return Application(
        [
            (r"/api/class", _Class, shared),
            (r"/api/answers/(\w+)/([\w-]+)", _Answer, shared),
            (r"/api/notebooks/(\w+)", _Notebook, shared),
            (r"/api/files/(\w+)/(\w+)", _File, shared),
            (r"/(.*)", _Static, {"path": STATIC, "default_filename": "index.html"}),
        ],
        log_function=lambda handler: None,  # the addresses hold the token
    )


class _Guarded(RequestHandler):
    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", POLICY)
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-store")


class _Static(_Guarded, StaticFileHandler):
    pass


class _Api(_Guarded):
    """A token in each request, and no cookie: other ports of this computer would be sent that."""

    def initialize(self, desk: Desk, token: str, worker: ThreadPoolExecutor) -> None:
        self.desk, self.token, self.worker = desk, token, worker

    async def ask(self, method: Callable[..., Any], *arguments: Any) -> Any:
        """The desk works on one request at a time, outside the event loop, which it would block."""
        return await asyncio.wrap_future(self.worker.submit(method, *arguments))

    def prepare(self) -> None:
        if not secrets.compare_digest(
            self.get_query_argument("token", "").encode(), self.token.encode()
        ):
            self.set_status(403)
            self.finish({"error": "the token is wrong: open the address that `mark` printed"})

    def log_exception(self, kind: Any, error: Any, trace: Any) -> None:
        if not isinstance(error, ValueError | OSError):
            super().log_exception(kind, error, trace)

    def write_error(self, status_code: int, **details: Any) -> None:
        """The page tries again after any error but a refusal."""
        error = details.get("exc_info", [None, self._reason])[1]
        self.set_status(422 if isinstance(error, Refused) else status_code)
        self.finish({"error": str(error), "stored": isinstance(error, Overtaken) and error.stored})


class _Class(_Api):
    async def get(self) -> None:
        self.write(await self.ask(self.desk.overview))


class _Answer(_Api):
    async def get(self, alias: str, name: str) -> None:
        self.write(await self.ask(self.desk.answer, alias, name))

    async def put(self, alias: str, name: str) -> None:
        self.write(await self.ask(self.desk.save, alias, name, dict(json.loads(self.request.body))))


class _Notebook(_Api):
    async def get(self, alias: str) -> None:
        self.write(await self.ask(self.desk.whole_notebook, alias))


class _File(_Api):
    async def get(self, alias: str, digest: str) -> None:
        content, kind = await self.ask(self.desk.file, alias, digest)
        self.set_header("Content-Type", kind)
        self.write(content)
