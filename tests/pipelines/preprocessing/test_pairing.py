"""One run over mail that holds each case once."""

import pytest


def quoting(reply, name, text):
    return f"{reply}\n\n-----Original Message-----\nFrom: {name}\nTo: Robin\nSubject: x\n\n{text}"


@pytest.fixture(scope="module")
def result(shared_mail):
    add, inbox, sent = shared_mail.add, "robin/inbox", "robin/sent"
    budget = add(inbox, "ann", "robin", "Budget", "Is the budget final?", 1)
    add("robin/archive", "ann", "robin", "Budget", "Is the budget final?", 1)
    add("robin/archive", "cy", "robin", "Re: Budget", "I doubt it.", 1.1, In_Reply_To=budget)
    answer = add(sent, "robin", "ann", "Numbers", "It is final now.", 1.2, In_Reply_To=budget)
    add(inbox, "ann", "robin", "Re: Numbers", "Good to hear.", 1.3, References=f"{budget} {answer}")

    add(inbox, "bo", "robin", "Keys", "Could you bring the keys to the\nshed tomorrow?", 2)
    add(
        sent,
        "r.ashby",
        "bo",
        "RE: Keys",
        quoting("Will do.", "Bo", "Could you bring the keys\nto the shed tomorrow?"),
        3,
    )
    add(sent, "robin", "di", "RE: Lunch", quoting("Gladly.", "Di", "Lunch on Friday?"), 4)
    add(inbox, "eve", "robin", "RE: Van", quoting("It is free.", "Robin", "Is the van free?"), 5)

    add(inbox, "ann", "team", "Notes", "Here are the notes.", 6, Cc="robin@example.com")
    fair = add(inbox, "fay", "robin", "Fair", "The fair opens soon.", 7)
    add(sent, "robin", "ann", "Fwd: Fair", "Have a look.", 7.1, In_Reply_To=fair)
    add(sent, "robin", "fay", "Re: Fair", "I am away.", 7.2, In_Reply_To=fair, Auto_Submitted="auto-replied")
    add(inbox, "gus", "robin", "Roof", "Did you see the roof?", 8)
    add(sent, "robin", "gus", "Re: Roof", "I saw it.", 9)
    first = add(sent, "robin", "hal", "Paint", "Which paint do we need?", 10)
    add(sent, "robin", "hal", "Re: Paint", "Any news?", 11, In_Reply_To=first)

    add(inbox, "no-reply", "robin", "Receipt", "Your order has shipped.", 2)
    add(inbox, "jo", "robin", "Termin", "Können wir den Termin bitte auf nächste Woche verschieben?", 2)
    add("robin/junk", "kit", "robin", "Prize", "You have won.", 2)
    add(inbox, "lu", "robin", "Late", "This came after the last sent mail.", 40)
    add("max/inbox", "ann", "max", "Other", "Nobody knows if this was answered.", 2)
    (shared_mail.folder / "mail" / inbox / "broken.eml").write_bytes(b"\0\0")
    return shared_mail.run()


@pytest.fixture(scope="module")
def rows(result):
    return {row["text"]: row for row in result["examples"]}


def test_each_message_is_paired_unanswered_or_left_out(result):
    assert sorted((row["text"], row["reply"], row["origin"]) for row in result["examples"]) == [
        ("Could you bring the keys to the\nshed tomorrow?", "Will do.", "quote"),
        ("Good to hear.", None, "unanswered"),
        ("Here are the notes.", None, "unanswered"),
        ("I doubt it.", None, "unanswered"),
        ("Is the budget final?", "It is final now.", "headers"),
        ("Is the van free?", "It is free.", "quote"),
        ("It is final now.", "Good to hear.", "headers"),
        ("It is free.", None, "unanswered"),
        ("Lunch on Friday?", "Gladly.", "quote"),
        ("The fair opens soon.", None, "unanswered"),
    ]


def test_a_thread_holds_together_when_its_subject_changes(rows):
    thread = rows["Is the budget final?"]["thread"]
    assert {text for text, row in rows.items() if row["thread"] == thread} == {
        "Is the budget final?",
        "I doubt it.",
        "It is final now.",
        "Good to hear.",
    }


@pytest.mark.parametrize(
    ("text", "known_contact", "answered_before", "direct"),
    [
        ("Is the budget final?", False, False, True),
        ("Here are the notes.", True, True, False),
        ("Lunch on Friday?", False, False, True),
        ("Is the van free?", None, None, False),
    ],
)
def test_signals_come_from_the_owners_earlier_mail(rows, text, known_contact, answered_before, direct):
    row = rows[text]
    assert (row["known_contact"], row["answered_before"], row["direct"]) == (known_contact, answered_before, direct)


def test_the_summary_names_the_owner_and_counts_each_drop(result):
    summary = result["summary"]
    assert summary["owners"] == ["robin@example.com", "r.ashby@example.com"]
    assert summary["messages"] == 23
    assert {drop["reason"]: drop["count"] for drop in summary["dropped"]} == {
        "unreadable or past a limit": 1,
        "spam, trash, draft or chat": 1,
        "copy of another message": 1,
        "sent by a program": 2,
        "not English": 1,
        "perhaps answered, but no header or quote says so": 1,
        "sent mail that answers nothing at hand": 4,
        "unanswered, but the sent mail of that time is missing": 2,
    }
