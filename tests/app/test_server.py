"""What visitors can and cannot make the server do."""

import http.server
import threading
from pathlib import Path

import numpy as np
import pytest
from gradio_client import handle_file

from benchmarks.footage import FPS, pictures
from signscribe.encoder import DEFAULT_MODEL
from signscribe.live import NOBODY, TOO_DARK
from signscribe.ui.cameras import MAX_CAMERAS
from signscribe.ui.guard import MAX_REQUEST_BYTES
from tests.made_up import write_video

ROOM = np.full((120, 160, 3), 120, np.uint8)


@pytest.fixture
def room(tmp_path):
    return write_video(tmp_path / "room.mp4", [ROOM] * 5)


@pytest.fixture
def listener():
    """The URL of a server of our own, and the paths that it has been asked for."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/clip.mp4", asked
        server.shutdown()


def recognize(client, video, *choices):
    return client.predict(handle_file(video), *choices, api_name="/recognize")


def file_request(path):
    return {"data": [{"path": str(path), "meta": {"_type": "gradio.FileData"}}, None, None, "", ""]}


def test_an_empty_room_gets_a_reason_and_no_word(app, client, room):
    answer = recognize(client, room)
    assert (answer["signs"], answer["reason"]) == ([], "Nobody is in view.")
    assert app.files() == []


def test_the_default_app_does_not_load_pytorch(app):
    assert not [part.path for part in app.process.memory_maps() if "libtorch" in part.path]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ([str(DEFAULT_MODEL)], "not started with that model"),
        ([None, __file__], "no such list"),
        ([None, "own", "milk; Bok"], '"bok" (nearest: book'),
        ([None, "own", " "], "list is empty"),
        ([None, "all", "", __file__], "not a signs file"),
    ],
)
def test_choices_are_never_paths_and_bad_ones_are_explained(app, client, room, choices, message):
    assert message in recognize(client, room, *choices)["error"]
    assert app.files() == []


def test_a_playlist_dressed_as_a_video_opens_nothing(client, room, listener, tmp_path):
    url, asked = listener
    for text in [
        f"#EXTM3U\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n",
        f"ffconcat version 1.0\nfile {room}\n",
    ]:
        (tmp_path / "clip.mp4").write_text(text)
        assert "clip.mp4 is not a video" in recognize(client, tmp_path / "clip.mp4")["error"]
    assert asked == []


def test_the_server_fetches_no_url(visitor, listener):
    url, asked = listener
    refusal = visitor.http.post("/gradio_api/call/recognize", json=file_request(url))
    assert (refusal.status_code, "fetches no URL" in refusal.text) == (403, True)
    assert visitor.http.get(f"/gradio_api/file={url}").text == "This app has no such page"
    assert asked == []
    assert "default-src 'self'" in visitor.http.get("/").headers["content-security-policy"]


def test_a_file_that_was_not_uploaded_is_not_read_served_or_deleted(visitor, room):
    event = visitor.http.post("/gradio_api/call/recognize", json=file_request(room)).json()
    assert (
        "event: error" in visitor.http.get(f"/gradio_api/call/recognize/{event['event_id']}").text
    )
    assert visitor.http.get(f"/gradio_api/file={room}").status_code == 403
    assert room.exists()


def test_two_uploads_of_one_file_are_kept_apart(app, visitor, room):
    files = {"files": ("room.mp4", room.read_bytes())}
    paths = [visitor.http.post("/gradio_api/upload", files=files).json()[0] for _ in range(2)]
    assert len({Path(path).parent for path in paths}) == 2
    for path in paths:
        event = visitor.http.post("/gradio_api/call/recognize", json=file_request(path)).json()
        assert "Nobody" in visitor.http.get(f"/gradio_api/call/recognize/{event['event_id']}").text
    assert app.files() == []


def test_an_oversized_request_is_refused(visitor):
    body = b" " * (MAX_REQUEST_BYTES + 1)
    assert visitor.http.post("/gradio_api/component_server", content=body).status_code == 413


def test_two_cameras_at_once_each_get_their_own_words(visitor, clips):
    films = {word: pictures(clips[word]) for word in ("book", "drink")}
    cameras = {word: visitor.call("open_camera", purpose="transcript")["camera"] for word in films}
    said = {word: [] for word in films}
    for index in range(0, max(map(len, films.values())) + FPS, 2):
        for word, film in films.items():
            reply = visitor.show(cameras[word], index / FPS, film[min(index, len(film) - 1)])
            said[word] += [segment["gloss"] for segment in reply["segments"]]
    assert {word: words[-1] for word, words in said.items()} == {word: word for word in films}
    for camera in cameras.values():
        visitor.call("close", camera=camera)
        assert visitor.show(camera, 99, ROOM) == {"expired": True}


@pytest.mark.parametrize(("image", "hint"), [(ROOM, NOBODY), (ROOM // 10, TOO_DARK)])
def test_a_camera_gets_hints_and_plain_refusals(visitor, image, hint):
    camera = visitor.call("open_camera", purpose="teach")["camera"]
    replies = [visitor.show(camera, seconds, image) for seconds in (0, 1)]
    assert [(reply["hint"], reply["segments"]) for reply in replies] == [("", []), (hint, [])]
    assert "in order" in visitor.show(camera, 0.5, image)["error"]
    assert "at most 640" in visitor.show(camera, 2, np.zeros((8, 2000, 3), np.uint8))["error"]
    assert "JPEG" in visitor.call("see", camera=camera, time=3, picture="nonsense")["error"]
    assert "no sign yet" in visitor.call("teach", camera=camera, name="Bo")["error"]
    visitor.call("close", camera=camera)


def test_cameras_are_limited(visitor):
    replies = [visitor.call("open_camera") for _ in range(MAX_CAMERAS + 1)]
    assert "already on" in replies[-1]["error"]
    for reply in replies:
        visitor.call("close", camera=reply.get("camera"))
