from statistics import mean

import pytest

from smartreply import Email


def test_a_tone_changes_the_wording_and_not_the_intent(suggester, validation):
    mails = [mail.email for mail in validation if mail.fits][::15]
    formal, casual = (
        [suggester.suggest(mail, force=True, tone=tone).suggestions[0] for mail in mails]
        for tone in ("formal", "casual")
    )
    assert mean(one.text != other.text for one, other in zip(formal, casual, strict=True)) >= 0.8
    assert mean(one.intent == other.intent for one, other in zip(formal, casual, strict=True)) >= 0.95


@pytest.mark.parametrize(("greeting", "tone"), [("Dear Ms. Hale,", "formal"), ("hey,", "casual")])
def test_the_reply_follows_the_register_of_the_mail(suggester, greeting, tone):
    mail = Email(f"{greeting}\n\nDid you receive the documents?")
    assert suggester.suggest(mail) == suggester.suggest(mail, tone=tone) != suggester.suggest(mail, tone="warm")
