"""HTML mail as the plain text that its mail program would have sent, with `>` before quoted lines."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartreply.mail.extraction.html_limits import check_html_limits
from smartreply.mail.limits import MAX_HTML_TAGS, check_limit

# Private-use characters carry the structure through the parser's flat text.
_EDGE, _BREAK, _OPEN, _CLOSE = "\uf8f0", "\uf8f1", "\uf8f2", "\uf8f3"
_EDGES = re.compile(f"{_EDGE}[{_EDGE} ]*+")
_QUOTE_EDGE = re.compile(f"([{_OPEN}{_CLOSE}])")

_UNSEEN = ["head", "style", "script", "title", "xml", "template", "x-select", "x-svg", "x-s", "x-strike", "del"]
_UNSEEN_STYLE = re.compile(
    r"display\s*+:\s*+none|visibility\s*+:\s*+hidden|opacity\s*+:\s*+0(?![.\d])|line-through", re.IGNORECASE
)
# Old iPhones put the message itself into a box of that name.
_SIGNATURES = "[class*=signature i], [name*=signature i], [id*=signature i]:not(#AppleMailSignature)"
_QUOTED = (
    "blockquote[type=cite], blockquote.gmail_quote, .gmail_quote > blockquote, .protonmail_quote > blockquote,"
    " .yahoo_quoted, .moz-cite-prefix + blockquote, blockquote#isReplyContent, .front-blockquote"
)
_DEEPEST_QUOTE = 10
_SEPARATORS = {
    "div, tr, li, dt, dd, table, ul, ol, blockquote, pre, section, center, p.MsoNormal": _EDGE,
    "p:not(.MsoNormal), h1, h2, h3, h4, h5, h6, hr": f"{_EDGE}{_BREAK}",
    "td, th": " ",
}

# A parser copies each of these that is left open into every later paragraph.
_COPIED = "a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
_FORMATTING = re.compile(rf"</?(?:{_COPIED})(?=[\s/>])[^<>]*+>", re.I)
_MAY_HIDE = re.compile(rf"<(?:s|strike)[\s>]|<(?:{_COPIED})\s[^<>]*(?:display|hidden|opacity|line-through)", re.I)
# Under another name, an element has no parsing rules of its own, and so no cost that the limits overlook.
_RENAMED = re.compile(rf"(</?)(?=(?:{_COPIED}|svg|math|select)[\s/>])", re.I)
_COLOUR = re.compile(r"(?<![\w-])color\s*+:\s*+([^;]++)", re.I)


def html_to_text(html: str) -> str:
    check_limit(html.count("<"), MAX_HTML_TAGS, "HTML tags")
    page = _parse(html if _MAY_HIDE.search(html) else _FORMATTING.sub("", html))
    for node in reversed(page.css("[hidden], [style]")):
        if "hidden" in node.attrs or _UNSEEN_STYLE.search(node.attrs.get("style") or ""):
            node.decompose()
    for node in reversed(page.css(_SIGNATURES)[:50]):
        # People type their message into the signature box, too.
        if _has_text_before(node):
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


def emphasized(html: str) -> list[tuple[str, str]]:
    """The style and the text of what is coloured or bold near the top of a page."""
    found = []
    for node in _parse(html[: 2**18]).css("x-font[color], [style*=color i]:not(x-a), x-b, x-strong")[:300]:
        colour = _COLOUR.search(node.attrs.get("style") or "")
        style = colour[1] if colour else node.attrs.get("color") or "bold"
        found.append((style, " ".join(node.text().split())))
    return found


def _parse(html: str) -> LexborHTMLParser:
    html = _RENAMED.sub(r"\1x-", html)
    check_html_limits(html)
    page = LexborHTMLParser(html)
    page.strip_tags(_UNSEEN)
    return page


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
        prefix = "> " * min(depth, _DEEPEST_QUOTE)
        lines += [prefix + line.strip() for line in piece.strip(f"{_BREAK} ").split(_BREAK) if piece != _BREAK]
    return "\n".join(lines)
