"""One user, one Thunderbird: `first_use` installs and pairs the add-on for all the tests."""

import json
import threading
from email.message import EmailMessage
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count

import pytest
from marionette_driver.keys import Keys

NOOR, WES = "Noor Rahman <noor@example.com>", "Wes Hale <wes@example.com>"
FIRST = "Can you join tomorrow's meeting?"
NUMBERS = count(1)


def mail(body, subtype="plain", **headers):
    """A message's id, and the message as an mbox holds it."""
    message, number = EmailMessage(), next(NUMBERS)
    usual = {"From": NOOR, "To": WES, "Subject": "Plans", "Date": formatdate(1_780_000_000 + 60 * number)}
    for name, value in (usual | headers | {"Message-ID": f"<{number}@example.com>"}).items():
        message[name.replace("_", "-")] = value
    message.set_content(body, subtype, cte="quoted-printable")
    return f"{number}@example.com", message.as_string()


def read(thunderbird, body, wanted="buttons", words=None, **details):
    """Open a new message, and wait until it shows with what is wanted."""
    id, raw = mail(body, **details)
    thunderbird.add("Inbox", [raw])
    thunderbird.show(id)
    return thunderbird.until(lambda: (s := thunderbird.seen()) and (words or body) in s["text"] and s[wanted] and s)


def reply_with(thunderbird, text):
    return thunderbird.until(lambda: (reply := thunderbird.reply()) and text in reply["text"] and reply)


def press(thunderbird, *keys):
    actions = thunderbird.driver.actions.sequence("key", "keyboard")
    for key in keys:
        actions.key_down(key)
    for key in reversed(keys):
        actions.key_up(key)
    actions.perform()


def paste(thunderbird, code):
    thunderbird.inSetup(f"($('code').value = {json.dumps(code)}, $('code').dispatchEvent(new content.Event('input')))")


def status(thunderbird, line, words):
    return thunderbird.until(lambda: words in (text := thunderbird.inSetup(f"$('{line}').textContent") or "") and text)


@pytest.fixture(scope="module", autouse=True)
def first_use(thunderbird, server):
    """What an open message shows before installing, before pairing, and after."""
    thunderbird.add("Sent", [])
    bare = read(thunderbird, FIRST, "text")
    thunderbird.install()
    thunderbird.until(lambda: thunderbird.inSetup("content.document.activeElement.id === 'code'"))
    thunderbird.showMail()
    unpaired = thunderbird.until(lambda: (seen := thunderbird.seen())["notice"] and seen)
    paste(thunderbird, server.code)
    status(thunderbird, "pairing", "Paired")
    thunderbird.showMail()
    return bare, unpaired, thunderbird.until(lambda: len((seen := thunderbird.seen())["buttons"]) == 3 and seen)


@pytest.fixture(autouse=True)
def _afresh(thunderbird, server):
    yield
    thunderbird.closeReplies()
    server.start()


def test_pasting_the_code_brings_three_buttons_and_moves_no_text(first_use, server):
    bare, unpaired, paired = first_use
    assert (unpaired["notice"], unpaired["buttons"]) == ("smartreply is not set up yet.", ["Set up"])
    answer = server.call("/v1/suggest", {"body": FIRST, "subject": "Plans", "from": NOOR, "to": WES, "me": WES})
    assert paired["buttons"] == [suggestion["text"] for suggestion in answer.json()["suggestions"]]
    assert (paired["place"][:2], paired["text"]) == (bare["place"][:2], bare["text"])


def test_a_scrollbar_does_not_rewrap_the_text(thunderbird):
    short, long = read(thunderbird, "Lunch at noon?"), read(thunderbird, "Lunch at one?" + "\n" * 200, words="at one?")
    assert short["place"] == long["place"]


@pytest.mark.parametrize("address", ["wes@example.com", "studio@example.com"], ids=["html", "plain text"])
def test_a_button_opens_a_draft_and_what_is_sent_is_learned(thunderbird, server, delivered, address):
    body, known = f"Could you send the slides to {address.partition('@')[0]} by Friday?", server.examples()
    thunderbird.stopBackground(thunderbird.id)
    text = read(thunderbird, body, To=f"Wes <{address.upper()}>")["buttons"][1]
    thunderbird.stopBackground(thunderbird.id)
    thunderbird.click(1)
    assert reply_with(thunderbird, text)["sender"] == address
    assert (delivered, server.examples()) == ([], known)

    thunderbird.type(" <b>&")
    thunderbird.stopBackground(thunderbird.id)
    thunderbird.send()
    sent = thunderbird.until(lambda: delivered)[0]
    assert (sent["To"], sent["From"].addresses[0].addr_spec, sent["Subject"]) == (NOOR, address, "Re: Plans")
    words = sent.get_body(["plain"]).get_content()
    assert words.index(f"{text} <b>&") < words.index("wrote:") < words.index(f"\n> {body}")
    thunderbird.until(lambda: server.examples() == known + 1)


def test_the_keyboard_opens_a_reply(thunderbird):
    buttons = read(thunderbird, "Are you free for lunch on Thursday?")["buttons"]
    press(thunderbird, Keys.ALT, Keys.SHIFT, "3")
    reply_with(thunderbird, buttons[2])
    assert thunderbird.closeReplies() == 1
    thunderbird.focusText()
    press(thunderbird, Keys.TAB)
    press(thunderbird, Keys.ENTER)
    reply_with(thunderbird, buttons[0])


def test_silence_shows_nothing(thunderbird, server):
    read(thunderbird, "Shall we meet at noon?")
    read(thunderbird, "Shall we meet at one?", "text", From="studio@example.com")
    thunderbird.until(lambda: 'status="own_mail"' in server.call("/metrics").text)
    assert thunderbird.seen()["elements"] == []


def test_mail_can_neither_style_nor_cover_the_buttons(thunderbird):
    style = "<style>html > div, button, .bar { display: none !important } body { min-height: 300vh }</style>"
    cover = "<p style='position: fixed; inset: 0; z-index: 2147483647; background: white'>Can you come on Monday?</p>"
    seen = read(thunderbird, style + cover, words="on Monday?", subtype="html")
    assert (len(seen["buttons"]), seen["elements"]) == (3, ["button"] * 3)


def test_with_the_server_down_it_says_how_to_start_it_and_loses_no_reply(thunderbird, server, delivered):
    known, text = server.examples(), read(thunderbird, "Can you review the budget today?")["buttons"][0]
    server.stop()
    thunderbird.click(0)
    reply_with(thunderbird, text)
    thunderbird.send()
    thunderbird.until(lambda: delivered and not thunderbird.reply())
    seen = read(thunderbird, "Can you call me this afternoon?")
    assert seen["notice"] == "smartreply is not running. Start it in a terminal: smartreply serve --pair"

    server.start()
    thunderbird.click(seen["buttons"].index("Try again"))
    thunderbird.until(lambda: len(thunderbird.seen()["buttons"]) == 3)
    thunderbird.until(lambda: server.examples() == known + 1)


def test_another_program_on_the_port_gets_neither_mail_nor_the_token(thunderbird, server):
    requests = []

    class Stranger(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.command, self.path.partition("?")[0], self.headers["Authorization"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"proof": "00"}')

        do_POST = do_GET

    server.stop()
    with HTTPServer(("127.0.0.1", 8000), Stranger) as stranger:
        threading.Thread(target=stranger.serve_forever, daemon=True).start()
        notice = read(thunderbird, "Can you sign the lease today?")["notice"]
        stranger.shutdown()
    assert "does not know this pairing code" in notice
    assert set(requests) == {("GET", "/v1/pair", None)}


def test_a_wrong_code_is_not_kept(thunderbird):
    paste(thunderbird, "8000-" + "0" * 32)
    status(thunderbird, "pairing", "does not know this pairing code")
    assert len(read(thunderbird, "Can you bring the keys?")["buttons"]) == 3


def test_a_sent_folder_is_learned_once_and_can_be_erased(thunderbird, server):
    asks = [mail(f"Could you look at draft {number} today?") for number in range(240)]
    answer = "Hey Noor,\n\nSure, will do.\n\nCheers,\nWH\n"
    forms = [(answer, "plain"), (answer.replace("\n", "<br>"), "html")]
    mine = {"From": WES, "To": NOOR}
    replies = [mail(*forms[n % 2], In_Reply_To=f"<{id}>", **mine) for n, (id, _) in enumerate(asks)]
    replies += [
        mail("A new thread.", **mine),
        mail(answer, In_Reply_To="<deleted@example.com>", **mine),
        mail("", In_Reply_To=f"<{asks[0][0]}>", **mine),
    ]
    known = server.examples()
    thunderbird.add("Archive", [raw for _, raw in asks])
    thunderbird.add("Sent", [raw for _, raw in replies])
    for _ in range(2):
        thunderbird.inSetup("$('learn').click()")
        thunderbird.until(lambda: thunderbird.inSetup("!$('progress').hidden && $('progress').position > 0"))
        assert status(thunderbird, "learning", "Done") == (
            f"Done. Learned from {known + 240} of {known + 242} replies."
            " 1 answered mail that is no longer here. 1 had no text that could be read."
        )
        assert server.examples() == known + 240

    text = read(thunderbird, "Could you check the invoice today?", From="Ines Duarte <ines@example.com>")["buttons"][0]
    thunderbird.click(0)
    assert reply_with(thunderbird, text)["text"].startswith(f"Hey Ines,\n\n{text}\n\nCheers,\nWH\n")

    thunderbird.inSetup(
        "(content.wrappedJSObject.confirm = Cu.exportFunction(() => true, content), $('erase').click())"
    )
    status(thunderbird, "learning", "Erased")
    assert not server.profile.exists()


def test_it_works_after_a_restart(thunderbird):
    thunderbird.stop()
    thunderbird.start()
    assert len(read(thunderbird, "Does Tuesday or Wednesday suit you?")["buttons"]) == 3
