"""The console's web server: the page's files, the board over a WebSocket, and what a page asks."""

from __future__ import annotations

import asyncio
import errno
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

import uvicorn
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from tutee_core.console.access import Gate, token_for
from tutee_core.console.console import Console
from tutee_core.console.tasks import Edit
from tutee_core.errors import InputError, RequestError
from tutee_core.language.tokens import is_stop
from tutee_core.messages import Status

SOUND_RATE = 16_000
"""A page sends one channel of 16 bits at this rate, with the low byte first."""
LARGEST_LINE, LARGEST_RECORDING = 64_000, 30 * 2 * SOUND_RATE
"""In bytes."""
MOST_REQUESTS, PERIOD = 50, 10.0
"""From all pages together, in so many seconds. A stop is never refused."""
MOST_PAGES, PORTS_TRIED = 16, 20
PULSE = 1.0
"""Seconds between messages to a page when nothing changes, by which it knows the link is up."""


class _Line(BaseModel):
    text: str
    answers: str = ""


class _TooOftenError(Exception):
    pass


class Server:
    """It listens from the start, on a thread of its own. A taken port gives way to the next."""

    def __init__(self, console: Console, host: str, port: int) -> None:
        self._console, self._requests = console, deque[float](maxlen=MOST_REQUESTS)
        app = Starlette(
            routes=[
                Route("/stop", self._stop, methods=["POST"]),
                Route("/say", self._say, methods=["POST"], max_body_size=LARGEST_LINE),
                Route("/edit", self._edit, methods=["POST"], max_body_size=LARGEST_LINE),
                Route("/listen", self._listen, methods=["POST"], max_body_size=LARGEST_RECORDING),
                WebSocketRoute("/board", self._follow),
                WebSocketRoute("/{path:path}", WebSocket.close),
                Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
            ],
            middleware=[Middleware(Gate, host, token_for(host))],
            exception_handlers=dict.fromkeys(
                (RequestError, ValidationError, _TooOftenError, ClientDisconnect), _refuse
            ),
        )
        listener = _listen(host, port)
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        self.address = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"
        config = uvicorn.Config(
            app,
            log_config=None,
            log_level="error",  # Its lesser messages quote addresses, which may hold the token.
            access_log=False,
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            ws_max_size=1024,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join(3.0)

    async def _stop(self, _: Request) -> Response:
        return JSONResponse({"heard": self._console.stop()})

    async def _say(self, request: Request) -> Response:
        line = _Line.model_validate_json(await request.body())
        if is_stop(line.text[:10_000]):
            return JSONResponse({"heard": self._console.stop(line.text)})
        self._count()
        await run_in_threadpool(self._console.say, line.text, line.answers)
        return JSONResponse({})

    async def _edit(self, request: Request) -> Response:
        edit = Edit.model_validate_json(await request.body())
        self._count()
        await run_in_threadpool(self._console.edit, edit)
        return JSONResponse({})

    async def _listen(self, request: Request) -> Response:
        """It may be a stop, so only the recordings that are waiting count against it."""
        text, sent = await run_in_threadpool(self._console.listen, await request.body())
        return JSONResponse({"text": text, "sent": sent})

    async def _follow(self, page: WebSocket) -> None:
        await page.accept()
        board, changed, loop = self._console.board, asyncio.Event(), asyncio.get_running_loop()
        if board.readers >= MOST_PAGES:
            await page.close(1013, f"{MOST_PAGES} pages are open already, so close one.")
            return
        leaving = asyncio.ensure_future(page.receive())  # A page says nothing here until it goes.
        leaving.add_done_callback(lambda _: changed.set())
        with (
            board.reading(lambda: loop.call_soon_threadsafe(changed.set)) as news,
            suppress(WebSocketDisconnect),
        ):
            while not leaving.done():
                changed.clear()
                await page.send_text(news())
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), PULSE)
        leaving.cancel()

    def _count(self) -> None:
        now = time.monotonic()
        if len(self._requests) == MOST_REQUESTS and now - self._requests[0] < PERIOD:
            raise _TooOftenError
        self._requests.append(now)


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestError):
        status = 409 if error.outcome.status == Status.REFUSED else 503
        return PlainTextResponse(error.outcome.reason, status)
    if isinstance(error, _TooOftenError):
        reason = f"that is too fast; my limit is {MOST_REQUESTS} lines in {PERIOD:g} seconds"
        return PlainTextResponse(reason, 429, {"Retry-After": f"{PERIOD:g}"})
    return PlainTextResponse("that request is not one that the console's page makes", 400)


def _listen(host: str, first: int) -> socket.socket:
    ports = range(first, min(first + PORTS_TRIED, 2**16))
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            return socket.create_server((host, port), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(f"the console cannot listen on {host}: {error.strerror}") from None
    raise InputError(f"ports {first} to {ports[-1]} are all taken; give the console another")
