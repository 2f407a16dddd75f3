"""Video as people bring it gives the same word as the clean clip."""

import base64
import json
import subprocess

import pytest
from gradio_client import handle_file

from benchmarks.app_server import running_app
from signscribe.cli import main
from signscribe.video import probe

WORD = "computer"
FAST = "-preset ultrafast"
FORMS = {
    "no duration.webm": "-c:v libvpx -b:v 1M -deadline realtime -live 1",
    "variable rate.mkv": r"-vf select=lt(mod(n\,7)\,4) -fps_mode vfr",
    "10 fps.mp4": "-r 10",
    "120 fps.mp4": "-r 120",
    "sideways 10-bit.MOV": "-vf transpose=1 -c:v libx265 -pix_fmt yuv420p10le",
    "portrait.mp4": f"-vf scale=720:720,pad=720:1280:0:300:gray {FAST}",
    "-mirrored é 手話.mp4": "-vf hflip",
    "4K.mp4": f"-vf fps=15,scale=2160:2160,pad=3840:2160:840:0:gray {FAST}",
    "wide shot.mp4": f"-vf scale=400:400,pad=1920:1080:1300:680:gray {FAST}",
    "close shot.mp4": f"-vf crop=224:168:16:16,scale=640:480 {FAST}",
    "odd size.mkv": "-vf scale=333:331 -pix_fmt yuv444p",
    "narrow pixels.mp4": "-vf scale=160:256,setsar=1.6",
    "dictionary.gif": "",
    "part 2.avi": "-c:v mpeg4 -q:v 3",
    "flash.flv": "-q:v 3",
    "camcorder.ts": "",
    "windows.wmv": "-q:v 3",
    "idle first.mp4": "-vf tpad=start_duration=6:start_mode=clone",
}


@pytest.fixture(scope="module")
def ordinary_videos(ffmpeg, wlasl_clips, tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")

    def convert(source, flags, name):
        command = [ffmpeg, "-v", "error", "-i", source, *flags.split(), folder / name]
        subprocess.run(command, check=True)
        return folder / name

    def make(name):
        path = convert(wlasl_clips(WORD)[0], FORMS[name], name)
        if name.startswith("sideways"):
            return convert(path, "-c copy -metadata:s:v rotate=90", f"flagged {name}")
        return path

    return {name: make(name) for name in FORMS}


@pytest.fixture(scope="module")
def client():
    with running_app() as app:
        client = app.client()
        yield client
        client.close()


@pytest.mark.parametrize("name", FORMS)
def test_it_gives_the_same_word_in_python(recognizer, ordinary_videos, name):
    assert recognizer(ordinary_videos[name]).signs[0].gloss == WORD


def test_it_gives_the_same_word_on_the_command_line(ordinary_videos, capsys):
    assert main(["recognize", "--json", *map(str, ordinary_videos.values())]) == 0
    answers = map(json.loads, capsys.readouterr().out.splitlines())
    assert [answer["signs"][0]["gloss"] for answer in answers] == [WORD] * len(FORMS)


@pytest.mark.parametrize("name", FORMS)
def test_it_gives_the_same_word_and_a_preview_in_the_app(client, ordinary_videos, name):
    answer = client.predict(handle_file(ordinary_videos[name]), api_name="/recognize")
    assert answer["signs"][0]["gloss"] == WORD
    assert probe(base64.b64decode(answer["preview"].partition(",")[2])).duration > 1
