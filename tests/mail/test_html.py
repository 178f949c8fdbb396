"""Mail that has no plain part."""

import pytest

from smartreply.mail.email import Email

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
