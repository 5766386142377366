"""Who may reach the server. It moves a robot, so another site's page never may, and a stranger needs the token."""

from __future__ import annotations

import hmac
import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 65_536
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Guard:
    """The `public` paths hold only the console's own files, which ask for the token."""

    def __init__(self, app: ASGIApp, token: str | None, public: frozenset[str]) -> None:
        self._app, self._token, self._public = app, token, public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        refusal, body = self._refusal(Headers(scope=scope), scope["path"]), b""
        while refusal is None:
            message = await receive()
            body += message.get("body", b"")
            if len(body) > MAX_BODY_BYTES:
                refusal = 413, f"the body is over the limit of {MAX_BODY_BYTES:,} bytes"
            elif not message.get("more_body"):
                break
        if refusal:
            await JSONResponse({"detail": refusal[1]}, refusal[0])(scope, receive, send)
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replayed() -> Message:
            return unread.pop() if unread else await receive()

        async def sealed(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await self._app(scope, replayed, sealed)

    def _refusal(self, headers: Headers, path: str) -> tuple[int, str] | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        try:
            name, is_foreign = urlsplit(f"//{host}").hostname or "", origin and urlsplit(origin).netloc != host
        except ValueError:
            return 400, "the Host or Origin header cannot be read"
        # A page can point a name of its own at 127.0.0.1, but then it has no token.
        if self._token is None and not is_loopback(name):
            return 403, "with no token, this server answers only to localhost"
        if path in self._public:
            return None
        if is_foreign or headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return 403, "requests from another site's page are refused"
        given = headers.get("authorization", "").encode()
        if self._token is not None and not hmac.compare_digest(given, f"Bearer {self._token}".encode()):
            return 401, "send the token, as `Authorization: Bearer TOKEN`"
        return None
