import json
import math
import shutil

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.app_server import Visitor, browser, running_app
from benchmarks.footage import joined, write_video
from signscribe.encoder import DEFAULT_MODEL

SLOW_CLOCK = "{ const now = performance.now.bind(performance); performance.now = () => now() / %d }"
PATIENCE = 90_000  # milliseconds; nothing here is about speed
WORDS = ["book", "drink", "help"]
MARKUP = '<img src="x" onerror="window.broken=1">'
CARD = f"---\nlicense: mit\n---\n# A second card\n{MARKUP}\n\n![chart](chart.png)\n"


@pytest.fixture(scope="package")
def app(tmp_path_factory):
    """The real app with two models. The second shouts its words, so that they can be told apart."""
    second = shutil.copytree(DEFAULT_MODEL, tmp_path_factory.mktemp("models") / "second")
    config = json.loads((second / "config.json").read_text())
    config["id2label"] = {index: word.upper() for index, word in config["id2label"].items()}
    (second / "config.json").write_text(json.dumps(config))
    (second / "README.md").write_text(CARD)
    with running_app(SIGNSCRIBE_MODEL=f"{DEFAULT_MODEL}, {second}") as running:
        yield running


@pytest.fixture
def visitor(app):
    return Visitor(app)


@pytest.fixture(scope="package")
def client(app):
    client = app.client()
    yield client
    client.close()


@pytest.fixture(scope="package")
def clips(wlasl_clips):
    return {word: wlasl_clips(word)[0] for word in WORDS}


@pytest.fixture(scope="package")
def three_signs(clips, tmp_path_factory):
    path = tmp_path_factory.mktemp("joined") / "three signs.mp4"
    write_video(path, joined(list(clips.values())), (256, 256))
    return path


@pytest.fixture(scope="package")
def driver():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture
def visit(app, driver, chromium, clips, tmp_path):
    """Opens the app in Chromium, whose camera signs the words given, over and over.

    No page may throw, or ask for anything from elsewhere.
    """
    browsers, faults, camera = [], [], tmp_path / "camera.y4m"

    def note(request):
        if not request.url.startswith((app.url, "blob:", "data:")):
            faults.append(request.url)

    def open_page(*signed):
        # A busy machine would drop most frames, so there the camera and the page's clock are
        # slowed alike. `benchmarks/live.py` is what measures speed.
        slowness = max(1, math.floor(1.5 * psutil.getloadavg()[0] / psutil.cpu_count()))
        if signed:
            write_video(camera, joined([clips[word] for word in signed], 0.6), (640, 480), slowness)
        browsers.append(browser(driver, chromium, camera if signed else None))
        page = browsers[-1].new_page(permissions=["clipboard-read", "clipboard-write"])
        page.add_init_script(SLOW_CLOCK % slowness)
        page.set_default_timeout(PATIENCE * slowness)
        expect.set_options(timeout=PATIENCE * slowness)
        page.on("request", note)
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(app.url)
        expect(page.get_by_role("button", name="Or record a sign")).to_be_visible()
        return page

    yield open_page
    for each in browsers:
        each.close()
    camera.unlink(missing_ok=True)
    assert not faults
