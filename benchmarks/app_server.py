"""The real app in a process of its own on loopback, and a browser to look at it with."""

import base64
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import httpx
import numpy as np
import psutil
from gradio_client import Client
from playwright.sync_api import Browser, Page, Playwright

START_SECONDS = 240


class App(NamedTuple):
    url: str
    process: psutil.Process
    scratch: Path  # its temporary folder, where uploads go

    def files(self) -> list[Path]:
        return [Path(folder, name) for folder, _, names in os.walk(self.scratch) for name in names]

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6

    def client(self) -> Client:
        return Client(self.url, verbose=False, analytics_enabled=False, download_files=False)


class Visitor:
    """Calls the functions that the page's own scripts call, without a browser."""

    def __init__(self, app: App) -> None:
        self.http = httpx.Client(base_url=app.url, timeout=START_SECONDS, trust_env=False)
        components = self.http.get("/config").json()["components"]
        self._owners = {n: c["id"] for c in components for n in c["props"].get("server_fns") or []}

    def call(self, function: str, **request: Any) -> dict[str, Any]:
        place = {"component_id": self._owners[function], "fn_name": function}
        body = place | {"session_hash": str(id(self)), "data": request}
        return self.http.post("/gradio_api/component_server", json=body).raise_for_status().json()

    def show(self, camera: str, seconds: float, image: np.ndarray) -> dict[str, Any]:
        picture = base64.b64encode(cv2.imencode(".jpg", image[..., ::-1])[1].tobytes()).decode()
        return self.call("see", camera=camera, time=seconds, picture=picture)


@contextmanager
def running_app(*arguments: str, **variables: str) -> Iterator[App]:
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
    with tempfile.TemporaryDirectory() as scratch:
        places = {"TMPDIR": scratch, "GRADIO_TEMP_DIR": scratch}
        address = {"GRADIO_SERVER_NAME": "127.0.0.1", "GRADIO_SERVER_PORT": str(port)}
        server = subprocess.Popen(
            [sys.executable, "-m", "signscribe", "app", *arguments],
            env=os.environ | places | address | variables,
            stdout=subprocess.DEVNULL,
        )
        try:
            _wait_for(server, port)
            yield App(f"http://127.0.0.1:{port}", psutil.Process(server.pid), Path(scratch))
        finally:
            server.terminate()
            server.wait()


def _wait_for(server: subprocess.Popen, port: int) -> None:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    raise RuntimeError("The app did not start")


def browser(playwright: Playwright, chromium: str, camera: Path | None = None) -> Browser:
    """`camera` is a `.y4m` file, which plays in a loop as the webcam."""
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    flags += [f"--use-file-for-fake-video-capture={camera}"] if camera else []
    return playwright.chromium.launch(executable_path=chromium, args=flags)


def open_tab(page: Page, title: str) -> None:
    page.get_by_role("tab", name=title).click()
