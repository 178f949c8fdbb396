"""The message that a reply quotes."""

import pytest

from smartreply.mail.email import Email
from smartreply.mail.quotes import earlier_turns, quoted_original

OLD = "Is the kiln free?"
IVO = "Ivo Brandt <ivo@example.com>"
STAMP = "06/02/2001 08:15 AM"


@pytest.mark.parametrize(
    ("quote", "expected"),
    [
        (
            " -----Original Message-----\nFrom: \tBrandt, Ivo  \nSent:\tMonday, June 2, 2025 8:15 AM\n"
            f"To:\tRoe, Una\nCc:\tLund, Pia; Ek, Rolf\nSubject:\tKiln\n\n{OLD}",
            Email(OLD, "Kiln", "Brandt, Ivo", ["Roe, Una"], ["Lund, Pia", "Ek, Rolf"], "Monday, June 2, 2025 8:15 AM"),
        ),
        (
            f"From: Ivo Brandt [mailto:ivo@example.com]\nSent: 2 June 2025 08:15\nTo: Una\nSubject: Kiln\n{OLD}",
            Email(OLD, "Kiln", IVO, ["Una"], date="2 June 2025 08:15"),
        ),
        (
            f"Ivo Brandt@ACME\n{STAMP}\nTo: Una Roe/HQ@Acme, Pia \nLund/HQ@Acme\ncc:  \n\nSubject: Kiln  \n\n{OLD}",
            Email(OLD, "Kiln", "Ivo Brandt@ACME", ["Una Roe/HQ@Acme", "Pia Lund/HQ@Acme"], date=STAMP),
        ),
        (
            f"{IVO} on {STAMP}\nPlease respond to Ivo\nTo: una@example.com\ncc: Pia\nSubject: Kiln\n\n\n{OLD}",
            Email(OLD, "Kiln", IVO, ["una@example.com"], ["Pia"], STAMP),
        ),
        (
            f"\tFrom:  Ivo Brandt            {STAMP}\n\t\n\nTo: Una\ncc:\nSubject: Kiln\n\n{OLD}",
            Email(OLD, "Kiln", "Ivo Brandt", ["Una"], date=STAMP),
        ),
        (
            f"On Mon, Jun 2, 2025 at 8:15 AM Ivo Brandt <\nivo@example.com> wrote:\n\n> {OLD}",
            Email(OLD, sender=IVO, date="Mon, Jun 2, 2025 at 8:15 AM"),
        ),
        (f"> On 2 Jun 2025, at 08:15, {IVO} wrote:\n>\n> {OLD}", Email(OLD, sender=IVO, date="2 Jun 2025, at 08:15")),
        (f"{IVO} writes:\n> {OLD}", Email(OLD, sender=IVO)),
        (f">From: {IVO}\n>To: Una\n>Subject: Kiln\n>\n>{OLD}", Email(OLD, "Kiln", IVO, ["Una"])),
        (f"> {OLD}", Email(OLD)),
    ],
)
def test_the_quote_gives_body_and_headers(quote: str, expected: Email) -> None:
    assert quoted_original(Email(f"Yes.\n\n{quote}\n", "Re: Kiln")) == expected


def test_each_quote_leads_to_the_one_before() -> None:
    reply = Email("Noon.\n\nIvo wrote:\n> When?\n>\n> Una wrote:\n>> Let's fire it.")
    parent = quoted_original(reply)
    assert parent is not None and parent.text == "When?"
    assert quoted_original(parent) == Email("Let's fire it.", sender="Una")


def test_html_quotes_are_read() -> None:
    reply = Email(html=f'Yes.<div>Ivo wrote:</div><blockquote type="cite">{OLD}</blockquote>')
    assert quoted_original(reply) == Email(OLD, sender="Ivo")


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("FW: Kiln", f"See this.\n\n-----Original Message-----\nFrom: {IVO}\n\n{OLD}"),
        ("[potters] Fwd: Kiln", f"Ivo wrote:\n> {OLD}"),
        ("Re: Kiln", f"See this.\n---------- Forwarded by Una Roe/HQ on {STAMP} ----------\n\n{OLD}"),
        ("Kiln", f"The manual asks\n\n> {OLD}"),
        ("Re: Kiln", "Yes."),
    ],
)
def test_forwards_and_mail_without_history_have_no_original(subject: str, body: str) -> None:
    assert quoted_original(Email(body, subject)) is None


def outlook(sender: str, text: str) -> str:
    return f"\n\n{'_' * 32}\nFrom: {sender}\nSent: 2 June 2025 08:15\nTo: Studio\nSubject: Re: Kiln\n\n{text}"


TURNS = [("Pia", "It is dry."), ("Una", "Let's fire it."), ("Ivo", "When?")]


@pytest.mark.parametrize(
    "email",
    [
        Email("Noon.\n\nIvo wrote:\n> When?\n>\n> Una wrote:\n>> Let's fire it.\n>>\n>> Pia wrote:\n>>> It is dry."),
        Email("Noon." + "".join(outlook(*turn) for turn in TURNS[::-1])),
        Email("Noon." + outlook("Ivo", "When?\n\nUna wrote:\n> Let's fire it.\n> Pia wrote:\n>> It is dry.")),
        Email(html="Noon." + "".join("<p>{} wrote:<blockquote type=cite>{}".format(*turn) for turn in TURNS[::-1])),
    ],
)
def test_earlier_turns_come_oldest_first(email: Email) -> None:
    for most in range(5):
        assert [(turn.sender, turn.text) for turn in earlier_turns(email, most)] == TURNS[max(0, 3 - most) :]


def test_turns_need_no_attribution_in_a_reply() -> None:
    turns = earlier_turns(Email("Noon.\n\n> When?\n>\n>> Let's fire it.", "Re: Kiln"), 3)
    assert [(turn.sender, turn.text) for turn in turns] == [("", "Let's fire it."), ("", "When?")]


@pytest.mark.parametrize("email", [Email("Noon."), Email("See this." + outlook("Ivo", "When?"), "Fw: Kiln")])
def test_a_first_message_and_a_forward_have_no_earlier_turns(email: Email) -> None:
    assert earlier_turns(email, 3) == []
