"""Keeps other web sites, open in the same browser, away from the studio."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port, so that an SSH tunnel works. A foreign name that resolves to this machine does not.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_REPLY_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


def _is_own(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host) or headers.get("origin") not in (None, f"http://{host}"):
        return False
    # Pictures and scripts are fetched with no Origin. A link may lead to the page itself.
    is_link = (scope["method"], scope["path"], headers.get("sec-fetch-dest")) == (
        "GET",
        "/",
        "document",
    )
    return is_link or headers.get("sec-fetch-site") in (None, "none", "same-origin")


class OwnPageOnly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_REPLY_HEADERS)
            await send(message)

        refusal = PlainTextResponse("The studio answers only its own page.", 403)
        await (self._app if _is_own(scope) else refusal)(scope, receive, send_guarded)
