"""Video as people bring it gives the same word as the clean clip."""

import subprocess

import pytest

WORD = "computer"
FAST = "-preset ultrafast"
FORMS = {
    "no duration.webm": "-c:v libvpx -b:v 1M -deadline realtime -live 1",
    "variable rate.mkv": r"-vf select=lt(mod(n\,7)\,4) -fps_mode vfr",
    "10 fps.mp4": "-r 10",
    "120 fps.mp4": "-r 120",
    "sideways 10-bit.MOV": "-vf transpose=1 -c:v libx265 -pix_fmt yuv420p10le",
    "portrait.mp4": f"-vf scale=720:720,pad=720:1280:0:300:gray {FAST}",
    "mirrored.mp4": "-vf hflip",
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

    return make


@pytest.mark.parametrize("name", FORMS)
def test_it_gives_the_same_word(recognizer, ordinary_videos, name):
    assert recognizer(ordinary_videos(name)).signs[0].gloss == WORD
