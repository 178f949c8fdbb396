"""Mail that has no plain part."""

import pytest

from smartreply.mail.email import Email
from smartreply.mail.extraction.html import _parse
from smartreply.mail.limits import MAX_HTML_DEPTH, MAX_HTML_TAGS, LimitError

OWN = "The kiln is booked."
OLD = "Is the kiln free?"
WROTE = "On Mon, Jun 2, 2025 at 8:15 AM Ivo &lt;ivo@example.com&gt; wrote:"
BLOCK = "<b>From:</b> Ivo<br><b>Sent:</b> 2 June 2025 08:15<br><b>To:</b> Una<br><b>Subject:</b> Kiln"


@pytest.mark.parametrize(
    "below",
    [
        f'<div class="gmail_quote"><div>{WROTE}<br></div><blockquote class="gmail_quote">{OLD}</blockquote></div>',
        f'<div class="moz-cite-prefix">{WROTE}</div><blockquote type="cite"><pre>{OLD}\nIvo</pre></blockquote>',
        f'<blockquote type="cite"><div>{WROTE}</div><br><div>{OLD}</div></blockquote>',
        f'<div class="yahoo_quoted"><div>{WROTE}</div><div>{OLD}</div></div>',
        f"<div>{WROTE}</div><blockquote>{OLD}</blockquote>",
        f'<hr><div id="divRplyFwdMsg">{BLOCK}</div><div>{OLD}</div>',
        f'<hr><div id="divRplyFwdMsg"><b>Saatja:</b> Ivo</div><div>{OLD}</div>',
        f'<div style="border-top:solid"><p class="MsoNormal">{BLOCK}</p></div><p class="MsoNormal">{OLD}</p>',
        f"<table><tr><th>From:</th><td>ivo@example.com</td></tr><tr><th>To:</th><td>Una</td></tr></table>{OLD}",
        '<span class="gmail_signature_prefix">-- </span><br><div class="gmail_signature">We fire on Fridays.</div>',
        '<div name="messageSignatureSection">We fire on Fridays.</div>',
        '<div class="front-signature">We fire on Fridays.</div>',
        '<div id="Signature"><p>We fire on Fridays.</p></div>',
        '<style>p {color: red}</style><script>go()</script><!-- note --><div style="display:none">Preview</div>',
    ],
)
def test_quotes_signatures_and_unseen_text_go(below: str) -> None:
    assert Email(html=f"<div>{OWN}</div>{below}").text == OWN


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<p>Salt &amp; <b>so</b>da\n glaze,&nbsp;please.</p><p>Not ash.</p>",
            "Salt & soda glaze, please.\n\nNot ash.",
        ),
        ("<div>one<br></div><div>two</div><div><br></div><div>three<br>four</div>", "one\ntwo\n\nthree\nfour"),
        ("<pre>one\ntwo</pre>", "one\ntwo"),
        ("The sign says:<blockquote>Mind the step.</blockquote>Enough?", "The sign says:\nMind the step.\nEnough?"),
        ('Try this:<blockquote style="border-left:2px solid">Mind the step.</blockquote>', "Try this:\nMind the step."),
        ('<blockquote type="cite">Cone?</blockquote>Six.<blockquote type="cite">Hot?</blockquote>Yes.', "Six.\n\nYes."),
        (f'<div><br></div><div class="gmail_signature">{OWN}</div>', OWN),
        ("<frameset></frameset>", ""),
    ],
)
def test_own_text_keeps_its_lines(html: str, expected: str) -> None:
    assert Email(html=html).text == expected


def test_html_stands_in_for_a_blank_plain_part() -> None:
    assert Email(body=" \xa0\n", html=f"<p>{OWN}</p>").text == OWN


@pytest.mark.parametrize(
    "gone",
    [
        *("<s>{}</s>", "<STRIKE>{}</STRIKE>", "<del>{}</del>", '<span style="text-decoration: line-through">{}</span>'),
        *("<span hidden>{}</span>", '<font style="DISPLAY : none">{}</font>', "<b hidden><i>{}</i></b>"),
        *('<span style="visibility:hidden">{}</span>', '<span style="opacity: 0">{}</span>'),
    ],
)
def test_struck_out_and_hidden_words_go(gone: str) -> None:
    html = f'Does {gone.format("Tuesday or Wednesday")} <b style="opacity:0.9">Thursday</b> suit you?'
    assert Email(html=html).text == "Does Thursday suit you?"


@pytest.mark.parametrize(
    ("plain", "html"),
    [
        ("The kiln is free booked.", "The kiln is <s>free</s> booked."),
        (f"<div>{OWN}</div>", ""),
        ("The kiln is<br>booked.", OWN),
        ("The kiln is <b>booked</b>.", OWN),
        ("Your mail program cannot show HTML messages.", OWN),
    ],
)
def test_html_stands_in_for_a_plain_part_that_tells_less(plain: str, html: str) -> None:
    assert Email(plain, html=html).text == OWN


def test_a_plain_part_about_html_stays() -> None:
    plain = "Is <br> valid HTML in your browser?"
    assert Email(plain, html="Is &lt;br&gt; valid HTML in your browser? Other.").text == plain


def test_html_past_a_limit_does_not_spoil_the_plain_part() -> None:
    assert Email(OWN, html="<s>" * (MAX_HTML_DEPTH + 1)).text == OWN


def test_tags_left_open_are_not_copied_into_every_paragraph() -> None:
    html = "<p>" + "".join(f'<b id="{n}<">' for n in range(400)) + "<p>x" * 3
    assert len(_parse(html).css("*")) < 410


def test_too_many_tags_are_refused() -> None:
    with pytest.raises(LimitError, match="HTML tags"):
        _ = Email(html="<p>x" * (MAX_HTML_TAGS + 1)).text
