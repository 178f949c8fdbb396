def fill_later_splits(mail):
    for number in range(8):
        mail.exchange(f"late{number}", f"Is part {number} there?", "Only in later mail.", 100 + number)


def test_one_owner_vouches_for_no_sentence_and_no_secret_name_or_number_is_a_word(mail):
    for day, person in enumerate(["pa", "pb", "pc"]):
        mail.exchange(
            person, "Does the plan work?", "Sounds good to me. I will check." if day else "sounds good to me", day
        )
        mail.exchange("pa", f"Is box {day} packed?", "Only ever to one person.", day)
        mail.exchange(person, "What is the password?", "swordfish", day)
        mail.exchange(
            person,
            "How do I get in?",
            "Type tulipwood9 there. Then try marmalade twice, and wait for the light to turn green.",
            day,
        )
        mail.exchange(person, "Did you ask Zebulon?", "Ask Zebulon. Call 555-010-4477. Damn it.\nQuillon.", day)
    fill_later_splits(mail)
    result = mail.run()

    assert result["sentences"] == []
    vocabulary = {row["token"]: row["count"] for row in result["vocabulary"]}
    assert vocabulary["plan"] == 3
    assert vocabulary.keys().isdisjoint({"swordfish", "tulipwood9", "marmalade", "zebulon", "quillon", "4477", "damn"})


def test_several_mailboxes_yield_only_what_several_people_wrote_in_the_training_split(mail):
    for day, (owner, name) in enumerate([("oa", "Ann"), ("ob", "Joe"), ("oc", "Eva")]):
        mail.exchange("pa", f"Is box {day} packed?", f"Hi Pa, all of us write this, {name}.", day, owner)
        for person in ("pb", "pc", "pd"):
            mail.exchange(person, f"Is crate {day} packed?", "Only one of us writes this.", day, "oa")
        mail.exchange("pa", f"Is van {day} packed?", "Only in later mail.", 100 + day, owner)
    assert [(row["text"], row["senders"]) for row in mail.run()["sentences"]] == [("All of us write this.", 3)]
