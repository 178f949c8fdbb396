"""An Email from JSON, and from several threads."""

from threading import Event, Thread

import pytest

from smartreply.mail import email as module
from smartreply.mail.email import Email, FieldError, email_from_json
from smartreply.mail.extraction import Extraction
from smartreply.mail.limits import MAX_ENTRIES, LimitError


def test_sender_stands_for_from() -> None:
    assert email_from_json({"body": "Hi", "sender": "a@example.com"}).sender == "a@example.com"
    assert email_from_json({"body": "Hi", "sender": {"id": 1}, "from": "b@example.com"}).sender == "b@example.com"


@pytest.mark.parametrize(
    ("key", "meant"),
    [("profil", "profile"), ("Subject", "subject"), ("subjekt", "subject"), ("form", "from"), ("header", "headers")],
)
def test_a_misspelt_field_is_refused(key: str, meant: str) -> None:
    with pytest.raises(FieldError, match=f'"{key}" is not a field; did you mean "{meant}"'):
        email_from_json({"body": "Hi", key: "x"})
    assert email_from_json({"body": "Hi", key: "x", meant: None}) == Email("Hi")


def test_a_host_s_own_keys_are_ignored() -> None:
    keys = "id sent profile me force candidates threadId profile_id bcc data content contract gender text top"
    assert email_from_json(dict.fromkeys([*keys.split(), ""], 1) | {"body": "Hi"}) == Email("Hi")


@pytest.mark.parametrize("to", [["a@example.com"] * (MAX_ENTRIES + 1), "a@example.com," * (MAX_ENTRIES + 1)], ids=len)
def test_too_many_recipients_are_refused(to: str | list[str]) -> None:
    with pytest.raises(LimitError, match="people in to"):
        Email("Hi", to=to)


def test_one_message_does_not_wait_for_another(monkeypatch: pytest.MonkeyPatch) -> None:
    started, other_is_read = Event(), Event()

    def extract(body: str, *_: object) -> Extraction:
        if body == "large":
            started.set()
            return Extraction("went on" if other_is_read.wait(10) else "blocked the other")
        other_is_read.set()
        return Extraction(body)

    monkeypatch.setattr(module, "extract", extract)
    large = Email("large")
    thread = Thread(target=lambda: large.text)
    thread.start()
    started.wait()
    assert Email("small").text == "small"
    thread.join()
    assert large.text == "went on"
