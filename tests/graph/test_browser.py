"""The review page in Chromium, with the real commands."""

import json
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from smartreply.model.folder import load_model
from smartreply.model.responses import response_id
from smartreply_graph.curation import Curated, publish

RETURNS = "Returns are free within 30 days.\n\nPrint a label at https://example.com/returns."
ROUTER = ["Please restart the router.", "Please reboot the router.", "Please restart the modem."]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def work(proposing, tmp_path_factory):
    return shutil.copytree(proposing, tmp_path_factory.mktemp("browser") / "work")


@pytest.fixture(scope="module")
def running(work):
    command = [sys.executable, "-m", "smartreply", "review", work, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with sync_playwright() as playwright:
                chromium = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
                )
                yield chromium, server.stdout.readline().strip()
        finally:
            server.terminate()


@pytest.fixture
def tab(running, work, proposing):
    """Opens a page on a work folder without decisions. No script may fail, and no request may go elsewhere."""
    chromium, address = running
    (work / "decisions.json").unlink(missing_ok=True)
    for folder in ("model", "responses"):
        shutil.copytree(proposing / folder, work / folder, dirs_exist_ok=True, copy_function=shutil.copy)
    requests, errors = [], []
    with chromium.new_context(base_url=address) as context:
        context.on("request", lambda request: requests.append(request.url))
        context.on("weberror", lambda error: errors.append(error.error))

        def open_page(path):
            page = context.new_page()
            page.goto(path)
            return page

        yield open_page
    assert not errors and all(url.startswith(address) for url in requests)


def row(page, text):
    return page.locator(f'[data-id="{response_id(text)}"]')


def press(page, *keys):
    """Without waiting between the keys."""
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def answer(page, key, label, text, save="Enter"):
    page.keyboard.press(key)
    page.locator("#ask").get_by_label(label).fill(text)
    press(page, save)


def decided(work):
    return {reply.text: reply.status for reply in Curated.read(work).replies.values() if reply.status != "unreviewed"}


def offered(work):
    return {response.text for response in load_model(work / "model").responses}


def test_an_approved_answer_reaches_suggest_and_try_it(tab, work, cli):
    question = "These shoes don't fit. How can I return them?"
    publish(work, only_approved=True)
    assert RETURNS not in offered(work)
    page = tab("queue")
    expect(page.locator(".current")).to_contain_text("How do I send these boots back?")
    press(page, "a")
    expect(page.get_by_role("status")).to_have_text("Approved “Returns”")
    result = json.loads(cli("suggest", "--model", work / "model", "--force", "--json", "--text", question).stdout)
    texts = [suggestion["text"] for suggestion in result["suggestions"]]
    assert RETURNS in texts

    page.goto("try")
    page.get_by_label("Email").fill(question)
    page.get_by_label("Skip the gates").check()
    page.get_by_role("button", name="Suggest").click()
    expect(page.locator(".suggestions a")).to_have_text(texts)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("status")).to_have_text("Undone: approved “Returns”")
    expect(page.locator(".suggestions")).not_to_contain_text("Returns are free")
    page.get_by_label("Your addresses").fill("nobody")
    press(page, "Enter")
    expect(page.locator("#failure")).to_contain_text("not an email address")
    expect(page.locator("#explanation")).to_be_empty()


def test_one_key_approves_an_intent_but_not_its_blocked_wording(tab, work):
    page = tab("queue")
    press(page, "J", "j", "b", "K", "a")
    assert decided(work) == dict(zip(ROUTER, ["blocked", "approved", "approved"], strict=True))
    expect(row(page, "Looks fine to me.")).to_be_focused()
    press(page, "u")
    expect(page.locator(".group")).to_be_focused()


def test_the_rest_of_an_intent_is_decided_only_from_inside_it(tab, work):
    page = tab("queue")
    press(page, "J", "j", "j", "j", "a", "B")
    assert decided(work) == {ROUTER[2]: "approved"}
    press(page, "k", "B")
    assert decided(work) == dict(zip(ROUTER, ["blocked", "blocked", "approved"], strict=True))


def test_fast_keys_meet_the_rows_that_had_the_focus(tab, work):
    page = tab("queue?origin=mined")
    press(page, "j", "x", "j", "x", "j")
    expect(page.locator("#ticked")).to_have_text("2 ticked")
    press(page, "b", "a", "b", "a")  # The last key is past the end of the list.
    expected = dict(zip([*ROUTER, "Looks fine to me."], ["blocked", "blocked", "approved", "blocked"], strict=True))
    assert decided(work) == expected
    press(page, "k", "c", "k", "a", "u")
    assert decided(work) == {text: expected[text] for text in ROUTER}
    expect(row(page, "Looks fine to me.")).to_be_focused()
    expect(page.locator("#failure")).to_be_empty()


def test_tab_and_a_double_click_decide_one_reply_each(tab, work):
    page = tab("queue?origin=mined")
    row(page, ROUTER[0]).locator("summary").focus()
    press(page, "Tab", "b")
    page.get_by_role("button", name="Block").dblclick()
    press(page)
    assert decided(work) == dict.fromkeys(ROUTER[1:], "blocked")


def test_a_ticked_reply_out_of_view_is_named_before_it_is_decided(tab, work):
    page = tab("queue?origin=all")
    press(page, "x", *"J" * 12, "b")
    expect(page.locator("#ask h2")).to_have_text("Block “Returns”?")
    press(page, "Escape")
    assert decided(work) == {}
    press(page, "b", "Enter")
    assert decided(work) == {RETURNS: "blocked"}


def test_a_stale_tab_overwrites_nothing(tab, work):
    one, two = tab("intents/restart_router"), tab("intents/restart_router")
    press(one, "b")
    press(two, "*", "a")
    expect(two.locator("#failure")).to_contain_text("“Please restart the router.” is now blocked")
    expect(row(two, ROUTER[0]).locator(".status")).to_have_text("blocked")
    assert decided(work) == {ROUTER[0]: "blocked"}

    row(two, ROUTER[1]).locator(".uses").click()
    answer(one, "r", "Text", "Please unplug the router.")
    answer(two, "r", "Text", "Please kick the router.")
    expect(two.locator("#ask .error")).to_contain_text("“Please unplug the router.” is now")
    expect(two.locator("#ask textarea")).to_have_value("Please kick the router.")
    assert Curated.read(work).reply(response_id(ROUTER[1])).text == "Please unplug the router."


def test_a_spreadsheet_from_before_keeps_the_page_s_decisions(tab, work, cli, tmp_path):
    sheet = tmp_path / "replies.csv"
    cli("review", work, "--export", sheet, check=True)
    page = tab("queue")
    press(page, "J", "J", "b")
    sheet.write_bytes(sheet.read_bytes().replace(b"unreviewed,answer", b"approved,answer"))
    assert cli("review", work, "--import", sheet, check=True).stderr == "approved 1: “Returns”\n"
    assert offered(work) & {RETURNS, "Looks fine to me."} == {RETURNS}
    press(page, "K", "K", "K", "b")
    expect(page.locator("#failure")).to_contain_text("is now approved")


def test_a_failed_save_is_shown_as_failed_and_so_is_a_failed_undo(tab, work):
    page = tab("queue")
    press(page, "a")
    manifest = work / "model" / "model.json"
    manifest.rename(work / "aside.json")
    press(page, "J", "b")
    expect(page.locator("#failure")).to_contain_text("Could not block “Looks fine to me.”")
    expect(row(page, "Looks fine to me.").locator(".status")).to_have_text("unreviewed")
    press(page, "u")
    expect(page.get_by_role("status")).to_contain_text("Nothing to undo: could not block")
    press(page, "u")
    expect(page.locator("#failure")).to_contain_text("Could not undo that you approved “Returns”")
    assert decided(work) == {RETURNS: "approved"}
    (work / "aside.json").rename(manifest)
    press(page, "u")
    assert decided(work) == {} and RETURNS not in offered(work)


def test_the_editor_keeps_paragraphs_and_a_refused_text(tab, work):
    page = tab("queue")
    page.set_viewport_size({"width": 390, "height": 800})
    page.keyboard.press("n")
    page.keyboard.type("Wi-Fi\nHello!\n\nThe password is tulip42.")
    press(page, "Control+Enter")
    expect(page.locator("#ask .error")).to_contain_text("cannot hold a password")
    expect(page.locator("#ask textarea")).to_have_value("Hello!\n\nThe password is tulip42.")
    text = f"Hello!\n\nSee https://example.com/{'wifi' * 30} for it."
    page.locator("#ask textarea").fill(text)
    press(page, "Control+Enter")
    expect(row(page, text)).to_be_focused()
    assert text in offered(work)
    for path in ("queue?origin=all&status=approved", "", "decisions"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_an_intent_is_renamed_merged_and_restored(tab, work):
    page = tab("intents/restart_router")
    for key, name in [("R", "modem"), ("R", "power"), ("M", "will_do")]:
        answer(page, key, "Intent", name)
        expect(page.locator("h1")).to_have_text(name)
    press(page, "u")
    expect(page.locator("h1")).to_have_text("power")
    page.get_by_role("button", name="A clear yes").click()
    expect(page.get_by_role("button", name="A clear yes")).to_have_attribute("aria-pressed", "true")
    press(page, "/", "Escape", "b")
    assert len(decided(work)) == 1
    page.goto("decisions")
    page.locator(".changes").get_by_role("button", name="Take back").click()
    expect(page.get_by_role("status")).to_have_text("Restored restart_router")
    page.get_by_role("button", name="Propagate again").click()
    expect(page.locator("#moved h2")).to_contain_text("moved")
