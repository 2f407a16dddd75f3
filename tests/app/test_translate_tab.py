"""The Translate tab in a real browser, with the translator that ships."""

import re

from playwright.sync_api import expect

from benchmarks.app_server import open_tab


def test_an_upload_and_a_recording_are_translated(app, visit, three_signs):
    page = visit("drink")
    open_tab(page, "Translate")
    expect(page.get_by_text("does not understand fluent ASL").first).to_be_visible()
    page.set_input_files("#translate-upload input[type=file]", three_signs)
    sentence = page.locator("#translate .headline").first
    expect(sentence).to_have_text(re.compile("book|drink|help", re.IGNORECASE))
    expect(page.locator("#translate .chip")).to_have_count(3)

    page.get_by_role("button", name="Or record up to a minute").click()
    expect(page.locator("#translate")).to_contain_text("Recording")
    page.wait_for_timeout(6000)  # the sign, at least once
    page.get_by_role("button", name="Stop the camera").click()
    expect(sentence).to_have_text(re.compile("drink", re.IGNORECASE))
    assert not [file for file in app.files() if file.suffix in (".webm", ".mp4")]
