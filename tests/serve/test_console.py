"""The console in Chromium, at a phone's size and by keyboard."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.serve.servers import served

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
TOKEN = "a-long-enough-secret"

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")
expect.set_options(timeout=60_000)


@pytest.fixture
def page():
    with served("--world", "hospital", "--pace", "0.3", token=TOKEN) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page, asked, faults = browser.new_page(viewport={"width": 375, "height": 667}), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", faults.append)
        page.goto(address)
        page.get_by_label("This server needs its token").fill(TOKEN)
        page.keyboard.press("Enter")
        yield page
        browser.close()
        assert faults == [] and all(address.rstrip("/") in url for url in asked)


def say(page, text):
    page.get_by_label("Tell the robot").fill(text)
    page.keyboard.press("Enter")


def test_a_shift_at_the_console(page):
    expect(page.locator("#rules")).to_contain_text("never give Mr Adeyemi the juice")
    say(page, "take the blanket to Dr Weiss")
    page.get_by_role("button", name="blue").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#jobs")).to_contain_text("running")
    page.keyboard.press("Escape")
    expect(page.locator("#state")).to_contain_text("Stopped")

    page.reload()
    expect(page.locator("#log")).to_contain_text("take the blanket to Dr Weiss")
    expect(page.locator("#jobs")).to_contain_text("paused")
    page.get_by_role("button", name="Go on").click()
    expect(page.get_by_role("button", name="Floor 2 (robot)")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#log")).to_contain_text("Done.")
    assert page.locator("#map").evaluate("map => map.decode().then(() => map.naturalWidth)") > 0

    say(page, "bring me the parcel")
    page.get_by_role("button", name="Cancel job 2").click()
    expect(page.locator("#jobs")).to_contain_text("cancelled")
    say(page, "<img src=x onerror=alert(1)>")
    expect(page.locator("#log")).to_contain_text("<img src=x")
    assert page.locator("#log img").count() == 0
    assert page.locator("html").evaluate("page => page.scrollWidth") <= 375
    expect(page.get_by_role("button", name="STOP")).to_be_in_viewport()
