import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


def require(present, reason):
    if not present:
        (pytest.fail if os.environ.get("SIGNSCRIBE_REQUIRE_ALL") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def corpora():
    folder = Path(os.environ.get("SIGNSCRIBE_TEST_DATA", ROOT.parent / "shared" / "data"))
    require(folder.is_dir(), "needs real ASL data: set SIGNSCRIBE_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def wlasl_clips(corpora):
    """A function from a gloss and a split to the paths of those WLASL100 clips."""
    entries = json.loads((corpora / "wlasl" / "WLASL_v0.3.json").read_text())[:100]
    instances = {entry["gloss"]: entry["instances"] for entry in entries}

    def clips(gloss, split="val"):
        ids = [row["video_id"] for row in instances[gloss] if row["split"] == split]
        return [corpora / "wlasl" / "videos" / f"{video_id}.mp4" for video_id in ids]

    return clips


@pytest.fixture(scope="session")
def ffmpeg():
    require(shutil.which("ffmpeg"), "needs the ffmpeg program on PATH")
    return shutil.which("ffmpeg")


@pytest.fixture(scope="session")
def chromium():
    require(shutil.which("chromium"), "needs chromium on PATH")
    return shutil.which("chromium")


@pytest.fixture(scope="session")
def recognizer():
    from signscribe import Recognizer

    return Recognizer.from_pretrained()


@pytest.fixture(scope="module")
def one_thread():
    """Threads change the order of sums, and optimizers enlarge such rounding."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_NUM_THREADS", "1")
        yield
    torch.set_num_threads(threads)


@pytest.fixture
def two_processes():
    """A function that runs a script under `accelerate launch`, as two CPU processes."""

    def launch(script, *flags):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        launcher = [sys.executable, "-m", "accelerate.commands.launch"]
        # Without --multi_gpu, Accelerate starts several CPU processes only through MPI.
        layout = (
            f"--multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 --main_process_port {port}"
        )
        environment = os.environ | {"ACCELERATE_USE_CPU": "1", "OMP_NUM_THREADS": "1"}
        command = [*launcher, *layout.split(), ROOT / script, *flags]
        subprocess.run(command, check=True, env=environment, timeout=600)

    return launch
