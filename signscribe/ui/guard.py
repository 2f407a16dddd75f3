"""Keeps the page and the server from contacting anybody else, whatever a visitor asks."""

import json
from typing import Any

from gradio_client.utils import is_http_url_like
from starlette.datastructures import MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_REQUEST_BYTES = 16 << 20  # of anything but an upload; a full signs file fits

# Gradio would fetch these URLs, or write a visit's state or a recording to disk.
CLOSED_ROUTES = ("/file=http", "/file/", "/proxy=", "/deep_link", "/process_recording")
CONTENT_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if any(f"/gradio_api{route}" in scope["path"] for route in CLOSED_ROUTES):
            return await PlainTextResponse("This app has no such page", 403)(scope, receive, send)

        unread: list[Message] = []
        if scope["method"] == "POST" and not is_upload(scope):
            body = await _read_body(receive)
            if refusal := _refusal(body):
                return await refusal(scope, receive, send)
            unread.append({"type": "http.request", "body": body})

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Content-Security-Policy", CONTENT_POLICY)
            await send(message)

        await self._app(scope, replay, send_with_policy)


def is_upload(scope: Scope) -> bool:
    return scope.get("method") == "POST" and scope["path"].endswith("/gradio_api/upload")


async def _read_body(receive: Receive) -> bytes:
    """Stops a little past the limit."""
    body, more = bytearray(), True
    while more and len(body) <= MAX_REQUEST_BYTES:
        message = await receive()
        body += message.get("body", b"")
        more = message.get("more_body", False)
    return bytes(body)


def _refusal(body: bytes) -> PlainTextResponse | None:
    if len(body) > MAX_REQUEST_BYTES:
        return PlainTextResponse(f"The request is over {MAX_REQUEST_BYTES >> 20} MB", 413)
    paths: list[Any] = []
    try:
        json.loads(body or b"{}", object_hook=lambda fields: paths.append(fields.get("path")))
    except ValueError, RecursionError:
        return PlainTextResponse("The request is not JSON", 400)
    if any(map(is_http_url_like, paths)):
        return PlainTextResponse("This app reads uploaded files only, and fetches no URL", 403)
    return None
