from statistics import mean

import pytest

from smartreply import Email
from smartreply.mail.email import Turn
from smartreply.message import read
from smartreply.model.reader import load_reader
from smartreply_pipelines.training.corpus import THREADS, written_mail

FILLER = "The shelves for the stockroom came on Monday and we have put most of them up. " * 12
GRAVE = "My father died last night."


def intents(suggester, body, *thread):
    return [one.intent for one in suggester.suggest(Email(body, thread=thread)).suggestions]


def test_the_thread_improves_the_first_reply_to_mail_that_nothing_was_trained_on(suggester):
    def fits(email, mail):
        return suggester.suggest(email, force=True).suggestions[0].intent in mail.fits

    mails = [mail for mail in written_mail(THREADS) if mail.is_validation and mail.fits]
    alone = mean(fits(Email(mail.email.body, mail.email.subject), mail) for mail in mails)
    assert mean(fits(mail.email, mail) for mail in mails) >= max(alone + 0.15, 0.7)


@pytest.mark.parametrize(
    ("ask", "answers"),
    [("Please pay the gardener.", {"will_pay", "paid"}), ("Can you send me the map?", {"will_send", "attached"})],
)
def test_a_nudge_gets_answers_to_the_ask_until_it_is_answered(suggester, ask, answers):
    assert answers & set(intents(suggester, "Any word on this?", Turn(ask)))
    assert not answers & set(intents(suggester, "Thanks a lot!", Turn(ask), Turn("Done.", True)))


def test_quoted_history_counts_as_a_thread(suggester):
    ann, ask = "Ann Lee <ann@example.com>", "Please pay the gardener."
    quoting = Email(f"Well?\n\nOn 3 May 2025, {ann} wrote:\n> {ask}", sender=ann)
    assert suggester.suggest(quoting) == suggester.suggest(Email("Well?", sender=ann, thread=[Turn(ask)]))


def test_options_stay_on_offer_until_the_user_answers():
    ask, reader = Turn("Shall we meet on Monday or Tuesday?"), load_reader()
    assert read(Email("Any word?", thread=[ask]), reader).reading.options == ["Monday", "Tuesday"]
    assert not read(Email("Any other day?", thread=[ask, Turn("Neither, sorry.", True)]), reader).reading.options


@pytest.mark.parametrize(
    "thread",
    [[Turn(GRAVE)], [Turn(GRAVE, True), *[Turn("Noted.")] * 5], [Turn(f"{FILLER}{GRAVE} {FILLER}"), Turn("I see.")]],
)
def test_grave_news_in_the_thread_silences(suggester, thread):
    assert suggester.suggest(Email("Are you free at noon?", thread=thread)).status == "sensitive"


def test_ordinary_trouble_in_the_thread_does_not(suggester):
    def silenced(kind):
        mails = (mail for mail in written_mail(THREADS) if mail.kind == kind)
        return mean(suggester.suggest(mail.email).status == "sensitive" for mail in mails)

    assert silenced("trouble") <= 0.1 and silenced("grave") >= 0.85


def test_a_turn_is_read_once(suggester, monkeypatch):
    reader, texts, unwatched = load_reader(), [], load_reader().read
    monkeypatch.setattr(reader, "read", lambda *given: texts.append(given[1]) or unwatched(*given))
    ask = Turn("Could you oil the weathervane?")
    for body in ("Well?", "Any word?"):
        suggester.suggest(Email(body, thread=[ask]))
    assert texts == ["Well?", ask.body, "Any word?"]
