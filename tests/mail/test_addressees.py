import pytest

from smartreply import Email, Suggester
from smartreply.mail.addressees import asks_someone_else, sender_name

ROBIN, IVO = "Robin Ashby <robin@example.com>", "Ivo Ashby <ivo@example.com>"


@pytest.mark.parametrize(
    ("body", "is_copied", "expected"),
    [
        ("Hi Ivo,\n\nCan you order the tiles?", False, True),
        ("Good news on the tiles. Ivo, will you collect them?", False, True),
        ("Can you order the tiles?", True, True),
        ("Ivo has the tiles. Robin can you bring the grout?", False, False),
        ("Hi Ivo,\n\nTiles are in. @Robin could you pay?", True, False),
        ("Ivo and Robin, can you both come?", False, False),
        ("Can you ask Ivo about the tiles?", False, False),
        ("Could anyone lend me a drill?", True, False),
    ],
)
def test_who_is_asked(body, is_copied, expected):
    email = Email(body, to=[IVO] if is_copied else [IVO, ROBIN], cc=[ROBIN] if is_copied else [])
    assert asks_someone_else(email, {"robin@example.com"}) == expected


def test_it_takes_knowing_who_the_user_is(suggester):
    email = Email("Ivo, can you order the tiles?", to=[IVO, ROBIN])
    assert (suggester.suggest(email).status, Suggester.load(me=ROBIN).suggest(email).status) == ("ok", "not_for_me")


@pytest.mark.parametrize(
    ("sender", "body", "name"),
    [
        ("Noor Haddad <nhaddad@example.com>", "Hi", ["Noor", "Haddad"]),
        ("Katherine Roy <kr@example.com>", "See you.\n\nBest,\nKate", ["Kate"]),
        ("x7@example.com", "See you.\n\nBest,\nKR", []),
        ("Harbour Books Sales <sales@example.com>", "Hi", []),
        ("noor@example.com", "Hi", []),
    ],
)
def test_a_name_is_taken_only_where_the_mail_gives_one(sender, body, name):
    assert sender_name(Email(body, sender=sender)) == name
