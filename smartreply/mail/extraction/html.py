"""HTML mail as the plain text that its mail program would have sent, with `>` before quoted lines."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartreply.mail.extraction.html_limits import check_html_limits

# Private-use characters carry the structure through the parser's flat text.
_EDGE, _BREAK, _OPEN, _CLOSE = "\uf8f0", "\uf8f1", "\uf8f2", "\uf8f3"
_EDGES = re.compile(f"{_EDGE}[{_EDGE} ]*+")
_QUOTE_EDGE = re.compile(f"([{_OPEN}{_CLOSE}])")

_UNSEEN = ["head", "style", "script", "title", "xml", "template", "select"]
_DROPPED = (
    '[style*="display:none"], [style*="display: none"], .gmail_signature, .moz-signature, #Signature, #signature,'
    " #ms-outlook-mobile-signature, .protonmail_signature_block"
)
_QUOTED = (
    "blockquote[type=cite], blockquote.gmail_quote, .gmail_quote > blockquote, .protonmail_quote > blockquote,"
    " .yahoo_quoted, .moz-cite-prefix + blockquote, blockquote#isReplyContent"
)
_SEPARATORS = {
    "div, tr, li, dt, dd, table, ul, ol, blockquote, pre, section, center, p.MsoNormal": _EDGE,
    "p:not(.MsoNormal), h1, h2, h3, h4, h5, h6, hr": f"{_EDGE}{_BREAK}",
    "td, th": " ",
}

# These change no text, and a parser copies each unclosed one into every later paragraph.
_FORMATTING = re.compile(r"</?(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])[^<>]*+>", re.I)


def html_to_text(html: str) -> str:
    html = _FORMATTING.sub("", html)
    check_html_limits(html)
    page = LexborHTMLParser(html)
    page.strip_tags(_UNSEEN)
    for node in reversed(page.css(_DROPPED)):
        # People type their message into the signature box, too.
        if "display" in (node.attributes.get("style") or "") or _has_text_before(node):
            node.decompose()
    for selector, before, after in [
        *((selector, separator, separator) for selector, separator in _SEPARATORS.items()),
        (_QUOTED, _OPEN, _CLOSE),
    ]:
        for node in page.css(selector):
            node.insert_before(before)
            node.insert_after(after)
    if outlook := page.css_first("#divRplyFwdMsg"):
        outlook.insert_before(f"-----Original Message-----{_BREAK}")
    for node in page.css("br"):
        node.insert_before(_BREAK)
    if page.css_first("pre"):
        for node in page.css("pre:not(pre pre)"):
            node.replace_with(node.text().replace("\n", _BREAK))
    return _layout(page.body.text() if page.body else "")


def _has_text_before(node: LexborNode | None) -> bool:
    """Looks back over a few nodes only; past them, the answer is yes."""
    for _ in range(20):
        if node is None:
            return False
        if node.prev and (node.prev.text() or "").strip():
            return True
        node = node.prev or node.parent
    return True


def _layout(flat: str) -> str:
    lines, depth = [], 0
    for piece in _QUOTE_EDGE.split(" ".join(flat.split())):
        if piece in (_OPEN, _CLOSE):
            depth += 1 if piece == _OPEN else -1
            continue
        # A break that ends a block adds no line, unless it is all that the block holds.
        piece = _EDGES.sub(_EDGE, piece).replace(_BREAK + _EDGE, _BREAK).replace(_EDGE, _BREAK)
        prefix = "> " * min(depth, 2)
        lines += [prefix + line.strip() for line in piece.strip(f"{_BREAK} ").split(_BREAK) if piece != _BREAK]
    return "\n".join(lines)
