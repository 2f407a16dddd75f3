"""The Live tab in Chromium, with joined validation clips as a 25 fps camera of 640 × 480.

python -m benchmarks.live DATASET [--seconds 600] [--visitors 1]

Each picture carries its number, so a word's delay is read from the picture that the camera shows
when the word appears. The browser shares the machine with the server, as on a laptop.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.app_server import browser, open_tab, running_app
from benchmarks.footage import FPS, Example, examples, pictures, write_video
from benchmarks.tracker_speed import framed

SIZE, BITS, CELL = (640, 480), 12, 8

WATCH = """([bits, cell]) => {
  Object.assign(window, { words: [], replies: [] });
  const pen = new OffscreenCanvas(bits * cell, cell).getContext("2d");
  const shown = () => {
    pen.drawImage(document.querySelector("#live video"), 0, 0);
    const lit = (bit) => pen.getImageData((bit + 0.5) * cell, cell / 2, 1, 1).data[0] > 127;
    return [...Array(bits).keys()].reduce((sum, bit) => sum + (lit(bit) << bit), 0);
  };
  new MutationObserver((changes) => changes.forEach(({ addedNodes }) => {
    if (addedNodes.length) words.push([performance.now() / 1000, shown()]);
    else words.pop();
  })).observe(document.querySelector("#live .transcript"), { childList: true });
  new PerformanceObserver((list) => list.getEntries().forEach(({ name, startTime, duration }) => {
    if (name.includes("component_server")) replies.push([startTime / 1000, duration]);
  })).observe({ type: "resource" });
}"""


def film(path: Path, chosen: list[Example]) -> np.ndarray:
    """Returns for each clip when its hands start to come down, and when they are down."""
    parts = [pictures(example.clip.video) for example in chosen]

    def numbered(number: int, image: np.ndarray) -> np.ndarray:
        image = framed(image, *SIZE)
        image[:CELL, : BITS * CELL] = (number >> np.arange(BITS) & 1).repeat(CELL)[:, None] * 255
        return image

    images = (image for part in parts for image in part)
    write_video(path, (numbered(*pair) for pair in enumerate(images)), SIZE)
    starts = np.cumsum([0] + [len(part) / FPS for part in parts[:-1]])
    return np.array([[e.core[1], e.span[1]] for e in chosen]) + starts[:, None]


def report(page: Page, ends: np.ndarray, seconds: float) -> None:
    words, replies = (np.array(page.evaluate(name)).reshape(-1, 2) for name in ("words", "replies"))
    delays = words[:, 1, None, None] / FPS - ends
    delays = delays[np.arange(len(words)), abs(delays[..., 1]).argmin(axis=1)] * 1000
    began, edge = replies[0, 0], min(60, seconds / 2)
    for name, start, end in [
        ("all", 0, seconds),
        ("start", 0, edge),
        ("end", seconds - edge, seconds),
    ]:
        said, sent = (
            (rows[:, 0] >= began + start) & (rows[:, 0] < began + end) for rows in (words, replies)
        )
        after_core, after_span = np.median(delays[said], axis=0)
        print(
            f"  {name}: {sent.sum() / (end - start):.1f} frames/s read, each answered in "
            f"{np.median(replies[sent, 1]):.0f} ms; {said.sum()} words, "
            f"{after_span:.0f} ms after the hands are down"
            f" and {after_core:.0f} ms after they start down (medians)"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--visitors", type=int, default=1)
    parser.add_argument("--clips", type=int, default=16)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, running_app() as app, sync_playwright() as driver:
        camera = Path(folder) / "camera.y4m"
        ends = film(camera, examples(flags.dataset, "validation", flags.clips))
        chromium = browser(driver, shutil.which("chromium"), camera)
        pages = [chromium.new_page() for _ in range(flags.visitors)]
        for page in pages:
            page.goto(app.url, timeout=0)
            open_tab(page, "Live")
            page.wait_for_selector("#live video", timeout=0)
            page.evaluate(WATCH, [BITS, CELL])
        for page in pages:
            page.get_by_role("button", name="Start the camera").click()
        memory = []
        for _ in range(10):
            pages[0].wait_for_timeout(flags.seconds * 100)
            memory.append(f"{app.megabytes():.0f}")
        print(f"The camera shows {flags.clips} signs in {ends.max():.0f} s, over and over")
        for number, page in enumerate(pages, 1):
            print(f"Visitor {number}")
            report(page, ends, flags.seconds)
        print(f"Server memory at each tenth, MB: {' '.join(memory)}; files: {len(app.files())}")


if __name__ == "__main__":
    main()
