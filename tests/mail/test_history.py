"""Earlier mail goes, however a mail program marks it; what only looks like earlier mail stays."""

import pytest

from smartreply.mail.email import Email

OWN = "The kiln is booked for Tuesday."
OLD = "Has anyone reserved the kiln yet?"
IVO = "Ivo Brandt <ivo@example.com>"

UNMISTAKABLE = [
    f"On Mon, Jun 2, 2025 at 8:15 AM {IVO} wrote:",
    f"On Mon, Jun 2, 2025 at 8:15 AM {IVO}\nwrote:",
    "On Mon, Jun 2, 2025 at 8:15 AM Ivo Brandt (Ceramics and Glass Workshop) <\nivo@example.com> wrote:",
    "On Monday, 2 June 2025 at 08:15, Ivo Brandt from the Ceramics and Glass\nWorkshop <ivo@example.com>\nwrote:",
    "On 2 Jun 2025, at 08:15, Ivo Brandt wrote:",
    'On 6/2/25, 8:15 AM, "Ivo Brandt" <ivo@example.com<mailto:ivo@example.com>> wrote:',
    f"---- On Mon, 02 Jun 2025 08:15:00 +0200 {IVO} wrote ----",
    f"2025-06-02 8:15 GMT+02:00 {IVO}:",
    f"2025/6/2 {IVO}:",
    "-----On 06/02/2025 8:15 AM, Ivo Brandt wrote-----",
    f"On Mon, 2 Jun 2025 08:15:00 +0000 {IVO} wrote",
    "On 2 June 2025, Ivo Brandt wrote:",
    "Ivo Brandt wrote on 02/06/2025 08:15:",
    "---- Ivo Brandt wrote ----",
    f"-----{IVO} wrote: -----",
    "On 2 Jun 2025, at 08:15, Ivo Brandt <\nmailto:ivo@example.com\n\n> wrote:",
    "On Mon, Jun 2, 2025 at 8:15 AM\n\nIvo Brandt (\nmailto:ivo@example.com) wrote:",
    f"On 2 June 2025 at 08:15, {IVO}\n\nwrote:",
    "Am 02.06.2025 schrieb Ivo Brandt:",
    f"On 2 June 2025, {IVO} opined:",
    f"{IVO} sent on 2 June 2025:",
    f"On Jun 2, 2025,\nat 08:15,\n{IVO} wrote:",
    f"On Mon,\nJun 2, 2025 at 8:15 AM,\n{IVO} wrote:",
    f"On Mon, Jun 2, 2025 at 8:15 AM Ivo Brandt\n\n<\nmailto:{IVO}\n> wrote:",
    f"{IVO} writes:",
    "In a message dated 6/2/01 8:15:00 AM Central Daylight Time,\nivo@example.com writes:",
    f">>> {IVO} 06/02/01 08:15AM >>>",
    f"Am 02.06.2025 um 08:15 schrieb {IVO}:",
    f"Le lun. 2 juin 2025 à 08:15, {IVO} a\nécrit\xa0:",
    "El lun, 2 jun 2025 a las 8:15, Ivo Brandt (<ivo@example.com>)\nescribió:",
    f"Op ma 2 jun. 2025 om 08:15 schreef {IVO}:",
    f"Il giorno lun 2 giu 2025 alle ore 08:15 {IVO} ha\nscritto:",
    f"пн, 2 июн. 2025 г. в 08:15, {IVO}:",
    f"2025年6月2日(月) 8:15 {IVO}:",
    f"2025년 6월 2일 (월) 오전 8:15, {IVO}님이 작성:",
    '在 2025-06-02 08:15:00，"Ivo Brandt" <ivo@example.com> 写道：',
]
ONLY_ABOVE_QUOTES = [
    "Ivo wrote:",
    f"Quoting {IVO}:",
    f"* {IVO} [2025-06-02 08:15]:",
    f"2025/6/2 {IVO}",
    f"--- {IVO} wrote:",
    "On Monday, Ivo said:",
    "On Monday, Ivo Brandt mused:",
    "Ann Lee asked:",
    "Ann Lee mentioned on Monday:",
    "On 2 June 2025 Ivo Brandt had this to say:",
    "Στις Δευ 2 Ιουν 2025 στις 8:15 π.μ., ο/η Ivo Brandt <\nivo@example.com> έγραψε:",
    f"Pada Sen, 2 Jun 2025 pukul 08.15 {IVO}\nmenulis:",
]
BLOCKS = [
    f"From: {IVO}\nSent: Monday, June 2, 2025 8:15 AM\nTo: Una\nSubject: Kiln",
    "From: Brandt, Ivo\nSent: 02 June 2025 08:15\nTo: Una; Pia;\nRolf\nCc: Studio\nSubject: Kiln\nImportance: High",
    f"*From:* {IVO}\n*Sent:* Monday, June 2, 2025 8:15 AM\n*To:* Una\n*Subject:* Kiln",
    f"{'_' * 32}\nFrom: {IVO}\nDate: Monday, 2 June 2025 at 08:15\nTo: Una\nSubject: Kiln",
    "Date: Mon, 2 Jun 2025 08:15:00 +0200\nSubject: Kiln\nFrom: ivo@example.com\nTo: una@example.com",
    f"From: {IVO}\n\nSent: Monday, June 2, 2025 8:15 AM\n\nTo: Una\n\nSubject: Kiln",
    f"De : {IVO}\nEnvoyé : lundi 2 juin 2025 08:15\nÀ : Una\nObjet : Kiln",
    f"发件人：{IVO}\n发送时间：2025年6月2日 8:15\n收件人：Una\n主题：Kiln",
    f"Od: {IVO}\nWysłano: 2 czerwca 2025 08:15\nDo: Una\nTemat: Kiln",
    f"----- Original Message -----\nFrom: {IVO}\nTo: Una\nSent: Monday\nSubject: Kiln",
    "-----Ursprüngliche Nachricht-----\nVon: Ivo",
    f"Begin forwarded message:\n\nFrom: {IVO}\nSubject: Kiln",
    f"-------- Forwarded Message --------\nSubject: Kiln\nFrom: {IVO}",
    "---------------------- Forwarded by Una Roe/HQ/Acme on 06/02/2001 \n08:15 AM ---------------------------",
    "From: Ivo Brandt\nSent: \u200e2 \u200eJune \u200e2025 \u200e08:15\nTo: Una",
    "~~~ Write ABOVE to answer ~~~",
    "__ Only text above this line reaches the ticket __",
    "Please do not write below this line",
    "##- Bitte antworten Sie oberhalb dieser Zeile -##",
    "##- Please type your reply above this line -##",
    "Ivo Brandt@ACME\n06/02/2001 08:15 AM\nTo: Una Roe/HQ/Acme@Acme\ncc:  \nSubject: Kiln",
    f"{IVO}\nSent by: studio@example.com\n06/02/2001 08:15 AM\nPlease respond to Ivo\n"
    "\n\tTo: Una\n\tcc:\n\tSubject: Kiln",
    "\tAcme Corp.\n\n\tFrom:  Ivo Brandt          06/02/2001 08:15 AM\n\n\nTo: Una Roe/HQ@Acme\ncc:\n\nSubject: Kiln",
    f"\t{IVO}   06/02/01 08:15 AM     To:   Una     cc:      Subject:    Kiln",
    "          Ivo.Brandt\n          @example.com    To:   Una\n                          cc:\n"
    "          06/02/01        Subject:   Kiln",
]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("attribution", UNMISTAKABLE + ONLY_ABOVE_QUOTES)
def test_an_attribution_goes_with_its_quote(attribution: str, gap: str) -> None:
    assert Email(f"{OWN}{gap}{attribution}{gap}> {OLD}\n").text == OWN
    assert Email(f"{attribution}{gap}> {OLD}{gap}{OWN}\n").text == OWN


@pytest.mark.parametrize("heading", UNMISTAKABLE + BLOCKS)
def test_history_without_quote_marks_goes(heading: str) -> None:
    assert Email(f"{OWN}\n\n{heading}\n\n{OLD}\n".replace("\n", "\r\n")).text == OWN


@pytest.mark.parametrize(
    "body",
    [
        "Here is the plan.\n\nFrom: the old mill\nTo: the harbour\nDate: 2 June 2025, 08:15\n\nDoes that suit?",
        "The room is ours.\n\nDate: 2 June 2025\nFrom: 09:00\nTo: 17:00\nSubject: glazing\n\nBring an apron.",
        "Please send this out.\n\nTo: all members\nSubject: Kiln repairs\n\nThe kiln is out of use.",
        "I asked the potter.\n\nOn Monday she wrote:\n\nThe glaze is food safe.\n\nSo we can sell them.",
        "On 2 June 2025 we fire the kiln, as the notice said:\n\nNo entry after six.",
        "Send the form by 2 June 2025 to office@example.com:\n\nIt has two pages.",
        "Forwarded message below is the one I meant.\n\nWhat do you make of it?",
        "| glaze | cone |\n| blue | 6 |",
        "On 2 June 2025 at 08:15 Ivo wrote: the kiln is cold.",
        "On 2 June 2025 at 08:15 the supplier wrote\nto say that it is late.",
        "The plan is set.\n\nOn 2 June 2025 at 14:00, Room B:\n\nGlazing for beginners.",
        "We need:\n>500 tiles by Friday\n>20 kg of clay",
        "--- see my answer above ---\n\nIt still holds.",
        "We need cone> 6 for this clay.",
    ],
)
def test_lookalikes_stay(body: str) -> None:
    assert Email(body).text == body


def test_inline_answers_stay() -> None:
    body = "Answers below.\n\nIvo wrote:\n> Which cone?\nSix.\n> Which shelf?\n>> Any.\n\nThe top one.\n\n> Bye"
    assert Email(body).text == "Answers below.\n\nSix.\n\nThe top one."


def test_own_words_that_lead_into_a_quote_stay() -> None:
    assert Email("This is the part that I doubt:\n> It never cracks.").text == "This is the part that I doubt:"


def test_answers_below_a_header_block_stay() -> None:
    assert Email(f"-----Original Message-----\nFrom: {IVO}\n\n> {OLD}\n\n{OWN}").text == OWN


def test_an_answer_below_an_unknown_kind_of_quote_stays() -> None:
    assert Email(f"{IVO} wrote:\n# {OLD}\n\n{OWN}").text.endswith(OWN)
    assert Email(f"From: {IVO}\nDate: Monday\n\n  | {OLD}\n\n{OWN}").text == OWN


def test_a_quoted_line_that_spilled_over_goes() -> None:
    body = f"> I would like to know whether anyone has reserved the big kiln for the\nwhole of\n> Tuesday.\n\n{OWN}"
    assert Email(body).text == OWN


def test_an_escaped_from_is_no_quote() -> None:
    assert Email("Go left.\n>From there it is a mile.").text == "Go left.\nFrom there it is a mile."


def test_lines_that_a_phone_ran_together_are_parted() -> None:
    body = f"{OWN}Sent from my Samsung Galaxy smartphone.-------- Original message --------From: {IVO} Date: {OLD}"
    assert Email(body).text == OWN


def test_a_forward_without_a_note_has_no_text() -> None:
    assert Email(f"Begin forwarded message:\n\n> From: {IVO}\n> Subject: Kiln\n>\n> {OLD}").text == ""


def test_quoted_printable_that_lost_its_header_is_decoded() -> None:
    body = "The caf=C3=A9 is=20\nopen, and I would appreciate it if somebody could book us the table by the wi=\nndow."
    assert Email(body).text.startswith("The café is\nopen")
    assert Email(body).text.endswith("by the window.")


@pytest.mark.parametrize("before", [" ", ""])
@pytest.mark.parametrize("after", [f"\n> {OLD}", f"> {OLD}", f" {OLD}", f"\n\n{OLD}"])
def test_an_attribution_is_parted_from_the_line_that_it_shares(before: str, after: str) -> None:
    assert Email(f"{OWN}{before}On Mon, Jun 2, 2025 at 8:15 AM {IVO} wrote:{after}").text == OWN


@pytest.mark.parametrize("own", ["10:30 works", "On 2 June 2025 I can come", "Write to me at una@example.com please"])
def test_a_line_right_above_an_attribution_stays(own: str) -> None:
    assert Email(f"{own}\nIvo Brandt from the workshop wrote:\n> {OLD}").text == own


@pytest.mark.parametrize("below", ["\n> Do look.", "", "\n\n"])
def test_the_rest_of_a_quoted_link_goes(below: str) -> None:
    assert Email(f"{OWN}\n\nIvo wrote:\n> It is at https://example.com/kiln?\nday=2&hour=8{below}").text == OWN


def test_a_stuffed_angle_bracket_is_no_quote() -> None:
    raw = b"Content-Type: text/plain; format=flowed\n\nWe need\n >half of it by Friday"
    assert Email.parse(raw).text.split() == ["We", "need", ">half", "of", "it", "by", "Friday"]


@pytest.mark.parametrize(
    "above",
    [
        "",
        "Una Roe (Mill), Jun 3, 2025, 09:14 GMT\n\n",
        "Your request (7) has been updated.\n-----\nUna\n3 Jun, 9:14 am\n\n",
    ],
)
def test_a_help_desk_s_mail_gives_its_newest_comment(above: str) -> None:
    older = f"{'-' * 30}\n\nIvo Brandt, Jun 2, 2025, 08:15 GMT\n\n{OLD}\n\n[AB12-CD]"
    assert Email(f"##- Please type your reply above this line -##\n\n{above}Hi Ivo,\n\n{OWN}\n\n{older}").text == OWN


def test_ciphertext_is_no_text() -> None:
    assert Email(f"{OWN}\n-----BEGIN PGP MESSAGE-----\n\nhQEMA8\n=Qx1z\n-----END PGP MESSAGE-----\n").text == OWN


@pytest.mark.parametrize("attribution", ["On 2 June 2025, Ivo Brandt wrote:", "Ivo wrote:", "On Monday Ivo wrote:"])
def test_an_answer_is_not_erased_with_the_attribution_after_it(attribution: str) -> None:
    assert Email(f"{OWN} {attribution}\n> {OLD}").text == OWN


def test_an_answer_is_not_erased_with_a_wrapped_attribution() -> None:
    assert Email(f"{OWN} On Mon, Jun 2, 2025 at 8:15 AM Ivo Brandt <\nivo@example.com> wrote:\n> {OLD}").text == OWN
