"""Each tab in a real browser, with real signing as its uploads and its camera."""

import json
import subprocess

from playwright.sync_api import expect

from benchmarks.app_server import open_tab
from signscribe.taught import TaughtSigns
from tests.app.conftest import MARKUP, WORDS

PAINTED = """canvas => canvas.getContext("2d")
    .getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).press("Enter")


def wait_for(page, selector, condition):
    page.wait_for_function(condition, arg=page.locator(selector).element_handle())


def upload(page, name, video):
    page.set_input_files(f"#{name}-upload input[type=file]", video)


def choose_words(page, words):
    page.get_by_label("Words to choose from").click()
    page.get_by_role("option", name="My own list").click()
    page.get_by_label("Your words").fill(words)


def test_uploads_are_recognised_and_previewed(app, visit, clips, ffmpeg, tmp_path):
    unplayable, notes = tmp_path / "old clip é.avi", tmp_path / "notes.mp4"
    subprocess.run(
        [ffmpeg, "-v", "error", "-i", clips["drink"], "-q:v", "2", unplayable], check=True
    )
    notes.write_text("no video")
    page = visit()
    for video, word in [(clips["book"], "book"), (unplayable, "drink")]:
        upload(page, "recognize", video)
        expect(page.locator("#recognize .headline")).to_have_text(word)
        expect(page.locator("#recognize li")).to_have_count(5)
        expect(page.locator("#recognize_view figure")).to_be_visible()
        wait_for(page, "#recognize_view figure video", "v => v.videoWidth && v.currentTime > 0")
        wait_for(page, "#recognize_view figure canvas", PAINTED)

    press(page, "drink")
    expect(page.locator("#dictionary .headline")).to_be_visible()
    expect(page.locator("#dictionary .headline")).to_have_text("drink")
    wait_for(page, "#dictionary .figure canvas", PAINTED)
    page.get_by_label("Word to look up").fill("milkk")
    press(page, "Show the sign")
    expect(page.locator("#dictionary")).to_contain_text("nearest: milk")

    open_tab(page, "Models")
    page.get_by_label("second").check()
    expect(page.locator("#card h1")).to_have_text("A second card")
    expect(page.locator("#card img")).to_have_count(0)
    open_tab(page, "Recognise")
    upload(page, "recognize", clips["book"])
    expect(page.locator("#recognize .headline")).to_have_text("BOOK")
    expect(page.locator("#recognize-upload")).to_contain_text("Click to Upload")
    upload(page, "recognize", notes)
    expect(page.locator("#recognize")).to_contain_text("notes.mp4 is not a video")
    expect(page.locator("#recognize-upload")).to_contain_text("Click to Upload")
    assert app.files() == []


def test_live_words_appear_in_order(app, visit):
    page = visit(*WORDS)
    choose_words(page, "book, drink, help, mother, yes, family")
    open_tab(page, "Live")
    press(page, "Start the camera")
    # The camera loops, so a machine that is too busy for one round gets another.
    in_order = f"log => log.textContent.replaceAll('?', '').includes('{''.join(WORDS)}')"
    wait_for(page, "#live .transcript", in_order)
    wait_for(page, "#live canvas", PAINTED)
    press(page, "Stop the camera")
    assert app.files() == []

    chips = page.locator("#live .transcript button")
    said = [word.rstrip("?") for word in chips.all_inner_texts()]
    press(page, "Undo")
    chips.first.press("Enter")
    other = page.locator("#live [data-part=alternatives] button").nth(1)
    correction = other.inner_text().split()[0]
    other.press("Enter")
    press(page, "Copy")
    expect(page.locator("#live")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").split() == [correction, *said[1:-1]]
    press(page, "Clear")
    expect(chips).to_have_count(0)


def test_captions_play_download_and_cancel(app, visit, three_signs, ffmpeg, tmp_path):
    long, unplayable = tmp_path / "long.mp4", tmp_path / "old.avi"
    loop = [ffmpeg, "-v", "error", "-stream_loop", "400", "-i", three_signs, "-c", "copy", long]
    subprocess.run(loop, check=True)
    subprocess.run([ffmpeg, "-v", "error", "-i", three_signs, "-q:v", "2", unplayable], check=True)
    page = visit()
    choose_words(page, "\n".join([*WORDS, "mother", "yes"]))
    open_tab(page, "Captions")
    upload(page, "transcribe", long)
    expect(page.locator("#captions")).to_contain_text("so far")
    press(page, "Cancel")
    expect(page.locator("#transcribe-upload")).to_contain_text("Click to Upload")
    expect(page.locator("#captions")).to_contain_text("Cancelled.")
    for video, source in [(three_signs, "blob:"), (unplayable, "data:")]:
        expect(page.locator("#transcribe-upload")).to_contain_text("Click to Upload")
        upload(page, "transcribe", video)
        ready = f"v => v.src.startsWith('{source}') && v.videoWidth && v.textTracks[0].cues.length"
        wait_for(page, "#captions video", ready)
        expect(page.locator("#captions li .link")).to_have_text(WORDS)
        cues = page.locator("#captions video").evaluate(
            "v => [...v.textTracks[0].cues].map(c => c.text)"
        )
        assert cues == WORDS
    with page.expect_download() as download:
        press(page, "Download SRT")
    assert download.value.path().read_text().splitlines()[2::4] == WORDS
    assert app.files() == []


def test_practice_and_a_taught_sign_stay_in_the_browser(visit, clips, tmp_path):
    page = visit("book")
    press(page, "Or record a sign with the camera")
    expect(page.locator("#recognize .headline")).to_have_text("book")

    open_tab(page, "Practice")
    press(page, "Start practising")
    expect(page.locator("#practice .verdict")).to_contain_text("was furthest off")
    press(page, "book")
    expect(page.locator("#practice")).to_contain_text("1 of 24 matched")

    open_tab(page, "My signs")
    page.get_by_label("What the sign means").fill(MARKUP)
    press(page, "Record this sign")
    expect(page.locator("#my_signs li strong")).to_have_text(MARKUP)
    with page.expect_download() as download:
        press(page, "Save to a file")
    assert list(TaughtSigns.load(download.value.path()).examples) == [MARKUP]

    page.reload()
    open_tab(page, "Practice")
    expect(page.locator("#practice")).to_contain_text("1 of 24 matched")
    open_tab(page, "My signs")
    page.once("dialog", lambda dialog: dialog.accept())
    page.locator("#my_signs li button").click()
    expect(page.locator("#my_signs li")).to_have_count(0)
    (tmp_path / "other.json").write_text(json.dumps({"signs": []}))
    page.set_input_files("#my_signs input[type=file]", tmp_path / "other.json")
    expect(page.locator("#my_signs")).to_contain_text("not a Signscribe signs file")
    page.set_input_files("#my_signs input[type=file]", download.value.path())
    expect(page.locator("#my_signs li")).to_have_count(1)

    open_tab(page, "Recognise")
    upload(page, "recognize", clips["book"])
    expect(page.locator("#recognize .ranking")).to_contain_text(MARKUP)
    assert page.evaluate("window.broken") is None

    page.set_viewport_size({"width": 360, "height": 740})
    for title in ["Recognise", "Live", "Dictionary", "Practice", "My signs", "Captions", "Models"]:
        page.evaluate("title => signscribe.openTab(title)", title)
        expect(page.get_by_role("tab", selected=True)).to_have_text(title)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
