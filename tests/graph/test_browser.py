"""The review page in Chromium, on the build of the sample mailbox, with the real commands."""

import json
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from smartreply import Suggester
from smartreply.model.folder import load_model
from smartreply_graph.curation import publish
from smartreply_graph.response_set import build_response_set

QUESTION = "Can you join tomorrow's meeting?"

expect.set_options(timeout=30_000)


@pytest.fixture
def work(built, tmp_path):
    return shutil.copytree(built, tmp_path / "work")


@pytest.fixture
def browser(work):
    command = [sys.executable, "-m", "smartreply", "review", work, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with sync_playwright() as playwright:
                chromium = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
                )
                yield chromium.new_context(base_url=server.stdout.readline().strip())
        finally:
            server.terminate()


def press(page, key, done, *, on=None, answer=None):
    if on:
        page.locator(f'[data-id="{on.id}"] .uses').click()
    page.keyboard.press(key)
    if answer:
        page.locator("#ask input").fill(answer)
        page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text(done)
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def test_decisions_made_in_two_tabs_hold_after_a_rebuild(browser, work, cli, samples):
    blocked, moved, spared = Suggester.load(work / "model").suggest(QUESTION, force=True).suggestions
    one, two = browser.new_page(), browser.new_page()
    requests, errors = [], []
    browser.on("request", lambda request: requests.append(request.url))
    browser.on("weberror", errors.append)
    one.goto(f"/intents/{blocked.intent}")
    two.goto(f"/intents/{spared.intent}")

    press(two, "b", "Blocked", on=spared)
    press(one, "b", "Blocked", on=blocked)
    press(two, "u", "Undone: blocked")
    expect(two.locator(f'[data-id="{spared.id}"] .status')).to_have_text("unreviewed")

    one.goto(f"/intents/{moved.intent}")
    press(one, "m", "Moved", on=moved, answer="ask_bring")
    one.goto("/intents/ask_bring")
    press(one, "M", "Merged", answer="ask_cost")
    expect(one.locator("h1")).to_have_text("ask_cost")
    press(one, "R", "Renamed", answer="money")
    press(one, "u", "Undone: renamed")
    expect(one.locator("h1")).to_have_text("ask_cost")
    two.get_by_role("button", name="Propagate again").click()
    expect(two.locator("#moved h2")).to_contain_text("moved")

    build_response_set(work / "preprocessed", work / "responses", seed=1)  # The build would find it up to date.
    cli("build", samples / "mailbox.mbox", "--out", work, "--until", "train", check=True)

    result = json.loads(cli("suggest", "--model", work / "model", "--force", "--json", "--text", QUESTION).stdout)
    assert blocked.id not in [suggestion["id"] for suggestion in result["suggestions"]]
    intents = {response.id: response.intent for response in load_model(work / "model").responses}
    assert (intents[moved.id], intents[spared.id]) == ("ask_cost", spared.intent)
    assert blocked.id not in intents and not {"ask_bring", "money"} & set(intents.values())

    one.goto("/try")
    one.get_by_label("Email").fill(QUESTION)
    one.get_by_label("Skip the gates").check()
    one.get_by_role("button", name="Suggest").click()
    expect(one.locator(".suggestions a")).to_have_text([suggestion["text"] for suggestion in result["suggestions"]])
    assert not errors and all(url.startswith("http://127.0.0.1:") for url in requests)


def test_only_approved_serves_imported_replies_with_new_words(work, cli, tmp_path):
    def suggested():
        return {one.text for one in Suggester.load(work / "model").suggest(QUESTION, force=True).suggestions}

    publish(work, only_approved=True)
    assert suggested() == set()
    (tmp_path / "saved.csv").write_text("text\nZounds, I shall perambulate thither.\n")
    cli("review", work, "--import", tmp_path / "saved.csv", check=True)
    assert suggested() == {"Zounds, I shall perambulate thither."}
