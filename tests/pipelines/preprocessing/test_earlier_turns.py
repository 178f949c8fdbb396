"""The earlier turns in the examples table."""

import pytest

from smartreply_pipelines.preprocessing import job, scan


def quoting(text, sender, earlier):
    return f"{text}\n\n-----Original Message-----\nFrom: {sender}\nTo: Someone\nSubject: x\n\n{earlier}"


@pytest.fixture(scope="module")
def turns(shared_mail):
    def converse(subject, *messages):
        parent = ""
        for number, (sender, text) in enumerate(messages):
            folder, to = ("robin/sent", "ann") if sender == "robin" else ("robin/inbox", "robin")
            parent = shared_mail.add(folder, sender, to, subject, text, 1 + number / 100, In_Reply_To=parent)

    converse("Van", ("ann", "The van is late."), ("robin", "Shall I call?"), ("ann", "Do call."), ("robin", "I will."))
    converse("Long", *((("ann", "robin")[number % 2], f"This is point {number}.") for number in range(10)))
    history = quoting("Is Monday good?", "Robin", quoting("We should meet.", "Ann", "Here is the plan."))
    converse("Re: Plan", ("robin", quoting("Good.", "Ann", quoting("Monday is fine.", "Robin", history))))
    converse("Re: Keys", ("ann", quoting("Any news?", "Ann", "Do you have the keys?")), ("robin", "I have them."))
    converse("Rash", ("bo", "It itches."), ("ann", quoting("Can you help?", "Bo", "It itches.")), ("robin", "I can."))
    converse("Re: Ill", ("ann", quoting("Will you cover?", "bo@example.com", "I am ill.")), ("robin", "I shall."))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scan, "SHARD_MESSAGES", 3)
        patch.setattr(job, "LOAD_FILES", 7)
        rows = shared_mail.run(exclude=["bo@example.com"])["examples"]
    return {row["text"]: [(turn["body"], turn["mine"]) for turn in row["turns"]] for row in rows}


def test_headers_give_the_newest_turns_from_any_shard_as_the_reader_sees_them(turns):
    assert turns["The van is late."] == []
    assert turns["Do call."] == [("The van is late.", False), ("Shall I call?", True)]
    assert turns["Shall I call?"] == [("The van is late.", True)]
    assert turns["This is point 8."] == [(f"This is point {number}.", number % 2 == 1) for number in range(2, 8)]


def test_quotes_give_the_turns_that_the_mail_lacks(turns):
    assert turns["Any news?"] == [("Do you have the keys?", False)]
    assert turns["Monday is fine."] == [
        ("Here is the plan.", False),
        ("We should meet.", True),
        ("Is Monday good?", True),
    ]


def test_an_excluded_person_is_in_no_turn(turns):
    assert turns["Can you help?"] == turns["Will you cover?"] == []
