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
        Email(subject="Automatic reply: Kiln"),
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
