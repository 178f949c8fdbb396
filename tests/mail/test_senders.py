"""Who wrote a message: which people it names, and whether it was a person at all."""

import pytest

from smartreply.mail.addresses import address, display_name, split_mailboxes
from smartreply.mail.automated import is_automated, is_from_list
from smartreply.mail.email import Email
from smartreply.mail.names import known_names

GROUP = {"List-Id": "<help.example.com>", "List-Unsubscribe": "<mailto:leave@example.com>", "Precedence": "list"}


@pytest.mark.parametrize(
    "email",
    [
        Email(headers={"Auto-Submitted": "auto-replied"}),
        Email(headers={"X-Autoreply": "yes"}),
        Email(headers={"Return-Path": "<>"}),
        Email(headers={"Content-Type": "multipart/report; report-type=delivery-status"}),
        Email(headers={"List-Unsubscribe": "<https://example.com/leave>"}),
        Email(headers={"Precedence": "bulk"}),
        Email(headers=GROUP | {"List-Post": "NO"}),
        Email(sender="Shop <orders-noreply@example.com>"),
        Email(sender="MAILER-DAEMON@example.com"),
        Email(sender="security.alert@example.com"),
        Email(sender="ann.noreply@example.com"),
        Email(sender="noreply@example.com", headers={"Reply-To": "support@example.com"}),
        Email(sender="notifications@example.com", headers={"Reply-To": "reply+a1b2@example.com"}),
        Email(sender="Shop via Help <help@example.com>", headers=GROUP | {"X-Original-Sender": "noreply@example.org"}),
        Email(sender="Shop via Help <help@example.com>", headers=GROUP | {"Reply-To": "noreply@example.org"}),
        Email(subject="Automatic reply: Kiln"),
        Email(subject="OOO until Monday Re: Kiln"),
        Email(subject="On parental leave Re: Kiln"),
        Email("I will be out of the office starting 06/02/2025 and will not return until 06/09/2025."),
        Email(subject="Re: Kiln [Auto-reply]"),
        Email(subject="Una Roe is out of the office."),
        Email('Una Roe would like to recall the message, "Kiln".', "Recall: Kiln"),
        Email.parse(b"Content-Type: text/calendar; method=REPLY\n\n"),
        Email.parse(b"Content-Type: text/calendar\n\nBEGIN:VCALENDAR\nMETHOD:CANCEL\n"),
        Email.parse(b"Content-Type: text/vnd.google.email-reaction+json\n\n{}"),
    ],
)
def test_programs_are_known(email: Email) -> None:
    assert is_automated(email)


@pytest.mark.parametrize(
    "email",
    [
        Email(headers={"Auto-Submitted": "no"}),
        Email(headers={"List-Id": "<help.example.com>"}),
        Email(headers=GROUP),
        Email(headers={"Precedence": "bulk", "List-Post": "<mailto:potters@example.com>"}),
        Email(sender="support@example.com"),
        Email(sender="Bruno Reply <bruno.reply@example.com>"),
        Email(subject="Out of office next week, can you cover?"),
        Email(subject="Una is out of the office today, can you cover?"),
        Email(subject="Re: Out of office Re: Kiln"),
        Email(subject="Re: Kiln (out of office hours)"),
        Email("Are ours among the faulty ones?", "Recall: heaters"),
        Email(headers={"Auto-Submitted": "no (typed by hand)"}),
        Email(sender="ann.alert@example.com"),
        Email(sender="Web form <noreply@example.com>", headers={"Reply-To": "una@example.org"}),
        Email.parse(b"Content-Type: text/calendar; method=REQUEST\n\n"),
    ],
)
def test_people_are_not_taken_for_programs(email: Email) -> None:
    assert not is_automated(email)


def test_a_list_is_evidence() -> None:
    assert is_from_list(Email(headers=GROUP))
    assert not is_from_list(Email("Hello"))


def test_names_come_from_headers_greeting_and_sign_off() -> None:
    email = Email("Dear Dr Quill,\n\nIt is booked.\n\nBest,\nZephyr", "", "una.roe@example.com", "Ivo O'Dea <i@x.org>")
    assert known_names(email) == {"quill", "zephyr", "una", "roe", "ivo", "o'dea"}


def test_a_crowd_and_a_role_address_are_no_names() -> None:
    assert known_names(Email("Hi all,\n\nIt is booked.", sender="billing@example.com")) == set()


@pytest.mark.parametrize(
    ("mailbox", "name", "bare"),
    [
        ('"Roe, Una" <Una@Example.com>', "Roe, Una", "una@example.com"),
        ("una@example.com (Una Roe)", "Una Roe", "una@example.com"),
        ("Una Roe", "Una Roe", ""),
    ],
)
def test_a_mailbox_has_a_name_and_an_address(mailbox: str, name: str, bare: str) -> None:
    assert (display_name(mailbox), address(mailbox)) == (name, bare)


def test_recipients_are_parted_by_commas_or_semicolons() -> None:
    assert split_mailboxes('"Roe, Una" <u@example.com>, i@example.com') == (
        '"Roe, Una" <u@example.com>',
        "i@example.com",
    )
    assert split_mailboxes("Roe, Una; Brandt, Ivo") == ("Roe, Una", "Brandt, Ivo")


@pytest.mark.parametrize(
    "entries",
    [
        ('"Lee; Ann" <a@example.com>', "b@example.com"),
        ("a@example.com (Lee; Ann)", '"Roe, \\"U\\"" <u@example.com>'),
        ("Lee, Ann <a@example.com>", "Bob <b@example.com>"),
        ("Ann Lee", "Bob Roe <b@example.com>"),
    ],
)
@pytest.mark.parametrize("separator", [", ", "; "])
def test_a_name_s_own_punctuation_parts_nothing(entries: tuple[str, ...], separator: str) -> None:
    assert split_mailboxes(separator.join(entries)) == entries


def test_an_encoded_name_with_a_comma_is_one_person() -> None:
    email = Email.parse(b"To: =?utf-8?q?van_M=C3=BCller=2C_Ann?= <a@example.com>, b@example.com\n\nHello")
    assert email.to == ('"van Müller, Ann" <a@example.com>', "b@example.com")
