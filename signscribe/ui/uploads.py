"""An upload's life: a folder of its own, one reading, and then it is deleted."""

import asyncio
import json
import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.events import Dependency
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from signscribe.errors import SignscribeError
from signscribe.ui.guard import is_upload
from signscribe.ui.settings import Choice, Settings
from signscribe.ui.widgets import mailbox

MAX_UPLOAD_BYTES = 4 << 30
ABANDONED_SECONDS = 3600  # after which an upload that was never read is deleted
FOLDER_VARIABLE = "GRADIO_TEMP_DIR"
QUIETLY: dict[str, Any] = {"queue": False, "show_progress": "hidden", "api_visibility": "private"}

Messages = Iterator[dict[str, Any]]


@contextmanager
def upload_folder() -> Iterator[None]:
    """Gradio's own folder is shared by every app on the machine, and outlives them."""
    if parent := os.environ.get(FOLDER_VARIABLE):
        Path(parent).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="signscribe-", dir=parent or None) as folder:
        os.environ[FOLDER_VARIABLE] = str(Path(folder).resolve())
        yield


class PrivateUploads:
    """Gradio stores equal files at one path, so one visitor's deletion would hit another's."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not is_upload(scope):
            return await self._app(scope, receive, send)
        stored = False

        async def relocate(message: Message) -> None:
            nonlocal stored
            stored = stored or message.get("status") == 200
            if not stored:
                await send(message)
            elif message["type"] == "http.response.body":
                paths = [_move_aside(Path(path)) for path in json.loads(message["body"])]
                await JSONResponse(paths)(scope, receive, send)

        await self._app(scope, receive, relocate)


def _move_aside(shared: Path) -> str:
    folder = shared.parent.with_name(secrets.token_hex(16))
    folder.mkdir()
    asyncio.get_running_loop().call_later(ABANDONED_SECONDS, shutil.rmtree, folder, True)
    private = shared.replace(folder / shared.name)
    with suppress(OSError):
        shared.parent.rmdir()
    return str(private)


def discard(upload: dict[str, Any] | None) -> None:
    """Gradio has already checked that the path lies among the uploads."""
    if upload:
        with suppress(OSError):
            Path(upload["path"]).unlink()
            Path(upload["path"]).parent.rmdir()


def upload_box(
    name: str, label: str, settings: Settings, answer: Callable[[Path, Choice], Messages]
) -> tuple[gr.File, Dependency]:
    """A place to drop a video. What `answer` yields reaches the page's listeners for `name`."""
    box = gr.File(label=label, elem_id=f"{name}-upload", elem_classes="upload", height=170)
    outbox = mailbox(name)

    def respond(
        video: dict[str, Any] | None,
        model: str | None = None,
        word_list: str | None = None,
        own_words: str | None = None,
        signs: str | None = None,
    ) -> Messages:
        try:
            if not video:
                raise SignscribeError("Choose a video first")
            choice = settings.choose(model, word_list, own_words, signs)
            yield from answer(Path(video["path"]), choice)
        except SignscribeError as error:
            yield {"error": str(error)}
        finally:
            discard(video)

    event = box.upload(
        respond,
        [box, *settings.inputs],
        outbox,
        js=f"(video) => signscribe.submit('{name}', video)",
        api_name=name,
        preprocess=False,  # which would leave an empty file behind at each call
        show_progress_on=box,
        concurrency_id=name,
        trigger_mode="multiple",  # or an upload that follows a cancelled one would be ignored
    )
    # Gradio keeps each visit's last outputs in memory.
    event.success(lambda: None, None, outbox, **QUIETLY)
    event.failure(None, js=f"() => signscribe.fail('{name}')")
    # Only now, so that the end of one upload cannot be taken for the end of the next.
    event.then(None, None, box, js="() => null")
    box.clear(None, js=f"() => signscribe.cancel('{name}')", cancels=event)
    return box, event
