"""Greetings, sign-offs, signatures and footers go; what only looks like them stays."""

import pytest

from smartreply.mail.email import Email

OWN = "The kiln is booked for Tuesday."
LEGAL = (
    "The contents of this email are confidential and meant only for the named addressee.\n"
    "If you have received it in error, please let us know and delete it."
)


def text(body: str) -> str:
    return Email(body, sender="Una Roe <una.roe@example.com>", to="Ivo Brandt <ivo@example.com>").text


@pytest.mark.parametrize(
    "above",
    [
        *("Hi Ivo,\n\n", "Hello all\n", "Dear Prof. Brandt,\n\n", "Good morning, Ivo!\n", "Ivo:\n", "Ivo\n\n"),
        *("Hi Ivo, ", "Hey! ", "Ivo - ", "Ivo, ", "Dear Sir or Madam,\n", "Dear Hiring Committee,\n", "Ivo and Pia,\n"),
        "Dear Mr and Mrs Brandt,\n\n",
        *("[EXTERNAL] ", "[CAUTION: External sender] ", "*** This email came from outside the college ***  "),
        "[EXTERNAL EMAIL]\n\nHi Ivo,\n",
        "WARNING: this message came from an external sender. Take care when opening\nlinks or attachments.\n\n",
        "CAUTION: This email is from outside the college.\nDo not open attachments unless you expected them.\n\n",
        "*** External email: use caution ***\n\n",
        "[EXTERNAL] Use caution with links.\n",
        "This is an external email. Report anything suspicious.\n\n",
        "You don't often get email from una.roe@example.com. Learn why this is important\n\n",
        "This Message Is From an External Sender\nThis message came from outside your organization.\n\n",
        "CAUTION: This email came from outside the college. Do not click links unless you know the sender. ",
        "CAUTION: This email came from outside the college, so be careful with links and attachments\n",
        "The kiln is\nZjQcmQRYFpfptBannerStart\nUntrusted\nZjQcmQRYFpfptBannerEnd\n\n",
        "\ufeff\u200b",
    ],
)
def test_what_stands_above_the_message_goes(above: str) -> None:
    assert text(above + OWN) == OWN


@pytest.mark.parametrize(
    "below",
    [
        *("  UR", " Una", " -una", "\nUna", "\n\nur", "\n\n- Una", "\n\nU.", "\n\nBest, Una", "\n\nThanks,\nUna"),
        *("\n\nCheers\nuna", "\n\nKind regards,", "\n\nWith best wishes,\n\nDr Una Roe", "\n\nZephyrine"),
        "\n\nThanks so much,\nPia",
        "\n\nUna Roe\nPotter in residence\nThe Old Mill, Wharf Lane\nOpen Monday to Friday, 9 to 5",
        "\n\nUna Roe (she/her) | Potter\nM +1 202 555 0101",
        "\n\nQuill Ostrander\nStudio Manager\nwww.example.com",
        "\n\nRegards,\nUna Roe\nMill Pottery Ltd.\nWe make things that last.\n+1 202 555 0101",
        "\n\n-- \nUna\nIt is easier to start a pot than to finish one.",
        "\n--\nMill Pottery\nWharf Lane",
        f"\n\nUna\n{'-' * 20}\nIt is easier to start a pot than to finish one.",
        *("\n\nSent from my iPhone", "\nSent from my Pixel, please excuse typos", "\n\nGet Outlook for Android"),
        *("\n\nSent from Yahoo Mail for iPhone", "\n\nSent with Proton Mail secure email.", " Sent from my iPad"),
        *("\n\nVon meinem iPhone gesendet", "\n\nLähetetty iPhonesta", "\n\niPhoneから送信", "\nᐧ"),
        *("\n\nSent on the go with Vodafone", "\n\nHappy connecting. Sent from my Sprint phone."),
        *("\n\n发自我的iPhone", "\n\nScarica Outlook per iOS", "\n\nCordialement - Best regards\nUna"),
        "\n\nSent from my Verizon Wireless 4G LTE Droid",
        "\n\nUna Roe reacted via Gmail\n<https://example.com/about>",
        *("\n\nS pozdravem / Best regards,\nUna", "\n\nKind regards | Ystävällisin terveisin\n\nUna Roe"),
        *("\n\nMet vriendelijke groet,\nKind regards,\nUna", "\n\nCordialement, Best regards,\nUna"),
        "\n\nDiese E-Mail ist vertraulich. Sind Sie nicht der richtige Empfänger, so löschen Sie sie bitte sofort.",
        f"\n\n{LEGAL}",
        f"\n\nBest,\nUna\n\n{'*' * 30}\nDISCLAIMER\n{LEGAL}\n{'*' * 30}",
        "\n\nIMPORTANT: This email and its attachments are confidential and intended solely for the addressee.",
        f"\n\n{LEGAL}\n\nMill Pottery Ltd is registered in England, number 0000.",
        "\n\nPlease consider the environment before printing this email.",
        f"\n{'_' * 47}\nPotters mailing list\npotters@example.org\nhttps://example.org/listinfo/potters",
        '\n\n-- \nYou received this message because you are subscribed to the "Potters" group.',
        "\n\nTo unsubscribe, write to potters-leave@example.org",
        f"\n\n{'-' * 60}\nClay at half price this week only!\nhttps://example.org/clay",
        "\n\n---\n a.txt | 2 +-\n\ndiff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-old\n+new",
    ],
)
def test_what_stands_below_the_message_goes(below: str) -> None:
    assert text(OWN + below) == OWN


@pytest.mark.parametrize(
    "body",
    [
        *("Thanks,", "Thanks!", "Cheers", "Hi Ivo!", "Thanks, Ivo.", "Yes, OK", "Will do.", "Done. FYI", "Best"),
        "Morning works best.",
        "Afternoon, if possible.",
        "Sure,\nthat works.",
        "Perfect,\n\nsee you at noon.",
        "Ivo, Pia and I will come.",
        "Ask our potter, Una",
        "Who fires the kiln?\n\nMe",
        "It is booked.\n\nThoughts",
        "It is booked. Go on",
        "Thanks.\n\nCould you also check the shelves?",
        "It arrived.\n\nThanks,\nbut the lid is missing.",
        "It arrived.\n\nThank you!\n\nOne more thing: the lid is chipped.",
        "It arrived.\n\nThanks!\n\nInvoice to follow.",
        "Best\nglaze so far, by a mile.",
        "These are coming:\n\nPia\nRolf\nUna",
        "These are coming:\n- Pia\n- Una",
        "Send it here:\n\nPia Lund\nStudio Manager\n+1 202 555 0102",
        "Bring these.\n\n-- clay\n-- wire\n-- sponge",
        "The kiln is fixed.\n\n--\n\nThe wheel still needs a new belt, sadly.",
        f"The kiln is fixed.\n\n{'-' * 50}\n\nCan you order a belt from www.example.com?",
        f"The kiln is fixed.\n\n{'=' * 50}\n\nThe new timetable is at https://example.com/times",
        "The photo was\nsent from my phone, so it may be blurred.",
        "Sent from my office yesterday, so it should arrive soon.",
        "This email is confidential, so please keep it to yourself until I have told the others.",
        "Please add Pia to the studio mailing list",
        "To unsubscribe from the newsletter, what should we click?",
        "We have moved.\nMill Pottery\n4 Wharf Road\n555-010-0101",
        "It arrived.\n\nThanks - great work",
        "It is the format that I forgot. CSV",
        "It is the country that I forgot.\n\nUK",
        "It broke.\n\nSent it back with the iPhone",
        "Which one broke?\n\nZoë’s iPhone",
        "Pick one.\n\nBest / cheapest, as you like.",
        "Warning: the kiln outside the studio is still hot.",
    ],
)
def test_lookalikes_stay(body: str) -> None:
    assert text(body) == body


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Thanks,\nUna", "Thanks,"),
        ("Hi Ivo,\n\nThank you!\n\nBest,\nUna", "Thank you!"),
        ("[EXTERNAL] Can you open the attachments?", "Can you open the attachments?"),
        (
            "Come here.\nMill Pottery\n4 Wharf Road\n555-010-0101\n\nUna Roe\n555-010-0102",
            "Come here.\nMill Pottery\n4 Wharf Road\n555-010-0101",
        ),
        ("Thanks. Una", "Thanks."),
        ("Thanks Ivo, that helps.  ur", "Thanks Ivo, that helps."),
        ("Hi Ivo, yes.\n\nUna", "yes."),
        ("Hi, done!\nUna", "done!"),
        ("Unsubscribe", "Unsubscribe"),
        ("Done.  Thanks, UR", "Done.  Thanks"),
        ("Done.\n\nUna\n\nPS: the key is on the hook.", "Done.\n\nPS: the key is on the hook."),
        ("Sent from my iPhone\n\n> Ready?\n\nYes.", "Yes."),
        ("Yes.\n\n> Ready?\n\n-- \nUna Roe\nPotter", "Yes."),
        ("Yes.\n\n> Ready?\n\nUna Roe\nPotter\n+1 202 555 0101", "Yes."),
    ],
)
def test_short_replies_come_out_clean(body: str, expected: str) -> None:
    assert text(body) == expected


def test_the_sender_may_speak_of_links_below_a_banner() -> None:
    own = "Please verify the links."
    assert text(f"CAUTION: This email came from outside the college.\n\n{own}") == own
