"""Dividing a build into parts, which run on all cores and outlive an interruption."""

import multiprocessing
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from tqdm.auto import tqdm

from hub_datasets.clip_files import ClipSettings, write_part
from hub_datasets.corpus import Example
from hub_datasets.writer import fingerprint
from signscribe.errors import SignscribeError

PART_CLIPS = 16

Parts = dict[Path, list[Example]]


def plan_parts(examples: Sequence[Example], work: Path, settings: ClipSettings) -> Parts:
    """A part's folder is named for all that it depends on, so a stale one is never taken up."""
    return {
        work / fingerprint([settings, [_identity(example) for example in part]]): part
        for part in _divide(examples)
    }


def run_parts(parts: Parts, settings: ClipSettings, workers: int) -> None:
    """Write the parts that are not there yet."""
    due = {folder: part for folder, part in parts.items() if not folder.is_dir()}
    total, left = (sum(map(len, chosen.values())) for chosen in (parts, due))
    workers = min(workers or os.cpu_count() or 1, len(due))
    with tqdm(
        total=total, initial=total - left, desc="Clips", disable=None if due else True
    ) as bar:
        if workers <= 1:
            for folder, part in due.items():
                write_part(folder, part, settings)
                bar.update(len(part))
            return
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _end_with_parent)
        try:
            jobs = {pool.submit(write_part, *job, settings): len(job[1]) for job in due.items()}
            for job in as_completed(jobs):
                job.result()
                bar.update(jobs[job])
        except BrokenProcessPool as error:
            raise SignscribeError(
                "A worker was killed, perhaps for lack of memory: run the same command with "
                "fewer --num_workers to go on"
            ) from error
        finally:
            pool.shutdown(cancel_futures=True)


def _divide(examples: Sequence[Example]) -> Iterator[list[Example]]:
    """A source's clips stay together and in order of time, so that it is decoded once."""
    place: dict[str, int] = {}
    for example in examples:
        place.setdefault(example.source, len(place))
    part: list[Example] = []
    clips = 0
    for example in sorted(examples, key=lambda e: (place[e.source], e.cut.start)):
        if example.path and clips == PART_CLIPS:
            yield part
            part, clips = [], 0
        part.append(example)
        clips += bool(example.path)
    if part:
        yield part


def _identity(example: Example) -> list[object]:
    file = example.path.stat() if example.path and example.path.exists() else None
    return [example, file and (file.st_size, file.st_mtime_ns)]


def _end_with_parent() -> None:
    """A killed build leaves no worker behind."""

    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
