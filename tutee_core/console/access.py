"""Who may reach the console: its own page, on this machine or with the token."""

from __future__ import annotations

import ipaddress
import os
import secrets
import socket
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tutee_core.errors import InputError

TOKEN = "TUTEE_CONSOLE_TOKEN"
"""The environment variable. A parameter could be read by anyone on the ROS network."""
SHORTEST_TOKEN = 16
_REMEMBERED = 30 * 86_400
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
        " require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def token_for(host: str) -> str:
    """On loopback, there need be none."""
    token = os.environ.get(TOKEN, "")
    if (token or not is_loopback(host)) and len(token) < SHORTEST_TOKEN:
        raise InputError(
            f"set {TOKEN} to a secret of {SHORTEST_TOKEN} characters or more"
            + f": the console needs one to listen on {host}" * (not token)
        )
    return token


class Gate:
    """Checks every request, WebSockets too, and gives every response the page's policy."""

    def __init__(self, app: ASGIApp, host: str, token: str) -> None:
        self._app, self._token = app, token
        machine = socket.gethostname().lower()
        self._names = {host.lower(), machine, f"{machine}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if not (response := self._instead(HTTPConnection(scope))):
            await self._app(scope, receive, with_headers)
        elif scope["type"] == "http":
            await response(scope, receive, with_headers)
        else:
            await send({"type": "websocket.close"})

    def _instead(self, request: HTTPConnection) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        only_reads = request.scope.get("method") in ("GET", "HEAD")
        if not self._is_ours(host):
            return PlainTextResponse("The console does not answer to that host name.", 403)
        if origin not in (f"http://{host}", f"https://{host}") and (origin or not only_reads):
            return PlainTextResponse("The console takes requests only from its own page.", 403)
        # A cookie is sent to every port of a machine, which may have several consoles.
        cookie = f"tutee-{request.scope['server'][1]}"
        if self._token and only_reads and self._fits(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)  # It takes the token out of the address bar.
            welcome.set_cookie(cookie, self._token, _REMEMBERED, httponly=True)
            return welcome
        if self._token and not self._fits(request.cookies.get(cookie, "")):
            reason = "This console needs a token. Open the whole address that Tutee printed."
            return PlainTextResponse(reason, 401)
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site could point a name of its own at this machine."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        return is_loopback(name) or bool(self._token and (name in self._names or _address(name)))

    def _fits(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), self._token.encode())


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
