"""Killing a command at random moments, and running it again until it ends."""

import itertools
import multiprocessing
import random
import time

import pytest
from safetensors.torch import load_file

from tests.builders.media import files_in

PRELOADED = ["hub_datasets.folder", "hub_datasets.stitched"]
PRELOADED += [f"trainers.{name}" for name in ("landmarks", "videomae", "movinet", "translator")]


def run_for(seconds, main, options):
    """Whether it had to be killed."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        pytest.skip("needs POSIX")
    context = multiprocessing.get_context("forkserver")  # starts at once, so kills land in the work
    context.set_forkserver_preload(PRELOADED)
    process = context.Process(target=main, args=[options])
    process.start()
    process.join(seconds)
    process.kill()
    process.join()
    assert process.exitcode in (0, -9)
    return process.exitcode < 0


def survives_kills(main, options_for, folder, kills, result=files_in):
    """`options_for` takes an output folder. Each killed run must end with the same `result`."""
    run_for(None, id, None)
    started = time.monotonic()
    run_for(None, main, options_for(folder / "0" / "out"))
    length, moments = time.monotonic() - started, random.Random(0)
    for attempt in itertools.count(1):
        out = folder / str(attempt) / "out"
        while run_for(moments.uniform(0, length) if kills else None, main, options_for(out)):
            kills -= 1
            for weights in [*out.glob("*.safetensors"), *out.glob("checkpoint-*/*.safetensors")]:
                assert load_file(weights)
        assert result(out) == result(folder / "0" / "out")
        if not kills:
            return


def trained_files(folder):
    """The best model, its card and its report, and the last step's weights."""
    kept = [*folder.glob("[!.]*.*"), *folder.glob("checkpoint-*/state/model.safetensors")]
    assert any(path.parent.name == "state" for path in kept)
    return {
        str(path.relative_to(folder)): path.read_bytes().replace(bytes(folder), b"")
        for path in kept
    }
