"""The app on loopback: time from upload to answer, and then many visitors at once.

python -m benchmarks.app_load DATASET [--visitors 8] [--uploads 200] [--cameras 2]

Validation clips are scaled to 720p and sent once, alone. Under load each must get the same words
and scores again, and each camera must get words. The exit status is 1 otherwise.
"""

import argparse
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gradio_client import Client, handle_file

from benchmarks.app_server import App, Visitor, running_app
from benchmarks.footage import FPS, examples, pictures, write_video
from benchmarks.tracker_speed import framed
from signscribe.tracking import TRACKING_FPS

UPLOAD_SECONDS = 300  # after which an upload has failed


class Reply(NamedTuple):
    signs: list[dict] | None  # None: it failed
    seconds: float  # until the words came; the preview follows
    place: int  # the furthest back in the queue that the visitor was told of


def upload(client: Client, video: Path) -> Reply:
    started, answered, place = time.perf_counter(), None, 0
    job = client.submit(handle_file(video), api_name="/recognize")
    while not job.done() and time.perf_counter() - started < UPLOAD_SECONDS:
        place = max(place, job.status().rank or 0)
        if job.outputs() and not answered:
            answered = time.perf_counter()
        time.sleep(0.01)
    problem = job.exception() if job.done() else "no answer in time"
    answer = {"error": repr(problem)} if problem else job.result()
    if "error" in answer:
        print(f"{video.name} failed: {answer['error']}", file=sys.stderr)
    return Reply(answer.get("signs"), (answered or time.perf_counter()) - started, place)


def stream(app: App, images: list[np.ndarray], stop: threading.Event) -> tuple[float, int]:
    """As the page does: the camera's newest picture, once the last is answered."""
    visitor, frames, words = Visitor(app), 0, 0
    camera, started = visitor.call("open_camera", purpose="transcript")["camera"], time.monotonic()
    while not stop.is_set():
        now = time.monotonic() - started
        image = framed(images[int(now * FPS) % len(images)], 640, 480)
        words += len(visitor.show(camera, now, image)["segments"])
        frames += 1
        stop.wait(started + now + 1 / TRACKING_FPS - time.monotonic())
    return frames / (time.monotonic() - started), words


def crowd(app: App, expected: dict[Path, Reply], flags: argparse.Namespace) -> bool:
    videos, stop, usage = list(expected), threading.Event(), []

    def visit(number: int) -> list[tuple[Path, Reply]]:
        client, replies = app.client(), []
        for turn in range(number, flags.uploads, flags.visitors):
            video = videos[turn % len(videos)]
            replies.append((video, upload(client, video)))
            usage.append((app.megabytes(), len(app.files())))
        client.close()
        return replies

    with ThreadPoolExecutor(flags.visitors + flags.cameras) as pool:
        films = [
            pictures(e.clip.video) for e in examples(flags.dataset, "validation", flags.cameras)
        ]
        cameras = [pool.submit(stream, app, film, stop) for film in films]
        try:
            replies = [pair for each in pool.map(visit, range(flags.visitors)) for pair in each]
        finally:
            stop.set()
    failed = sum(reply.signs is None for _, reply in replies)
    wrong = sum(reply.signs != expected[video].signs for video, reply in replies) - failed
    seconds, place = np.median([r.seconds for _, r in replies]), max(r.place for _, r in replies)
    print(f"{len(replies)} uploads from {flags.visitors} visitors: {failed} failed, {wrong} wrong")
    print(f"median wait {seconds:.1f} s, with up to {place} shown ahead in the queue")
    for rate, words in (camera.result() for camera in cameras):
        print(f"a camera: {rate:.1f} frames/s read, {words} words")
    quarters = [f"{part[:, 0].mean():.0f}" for part in np.array_split(np.array(usage), 4)]
    print(f"server memory by quarter, MB: {' '.join(quarters)}")
    print(
        f"files on disk: at most {max(files for _, files in usage)}, afterwards {len(app.files())}"
    )
    return not (failed or wrong or app.files()) and all(camera.result()[1] for camera in cameras)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    for name, default in {"visitors": 8, "uploads": 200, "cameras": 2, "clips": 13}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, running_app() as app:
        videos = [Path(folder) / f"{number}.mp4" for number in range(flags.clips)]
        for video, example in zip(
            videos, examples(flags.dataset, "validation", flags.clips), strict=True
        ):
            write_video(video, pictures(example.clip.video), (1280, 720))
        client = app.client()
        upload(client, videos[0])
        expected = {video: upload(client, video) for video in videos}
        client.close()
        seconds = np.median([reply.seconds for reply in expected.values()])
        print(f"Alone, upload to answer: {seconds:.2f} s (median of {len(videos)} clips at 720p)")
        held = crowd(app, expected, flags)
    sys.exit(not held)


if __name__ == "__main__":
    main()
