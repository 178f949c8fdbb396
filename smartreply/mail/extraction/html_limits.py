"""Refusing HTML before it is parsed: parsing takes time in proportion to tags × depth, and to attributes squared."""

import re

from smartreply.mail.limits import MAX_HTML_ATTRIBUTES, MAX_HTML_DEPTH, check_limit

_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(style|script|title|textarea|xmp|iframe|noembed|noframes)(?:[\s/][^>]{0,200})?>"
    r".*?(?:</\1|\Z)"
    r"""|(/?)([a-z][^\s/>]*+)((?>(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?){0,9999})))""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""[^\s/=]++(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|\S*+))?""")
_NEVER_NEST = frozenset(["br", "hr", "img", "meta", "link", "input", "area", "col", "wbr", "p", "td", "th", "tr"])
_END_AT_THE_NEXT = frozenset(["li", "dd", "dt", "option"])
_END_THEIR_CHILDREN = frozenset(["div", "table", "ul", "ol", "dl", "select"])
_SMALL_PAGE = 2**16
"""Too short to be slow, whatever its attributes."""


def check_html_limits(html: str) -> None:
    if len(html) < _SMALL_PAGE and html.count("<") <= MAX_HTML_DEPTH:
        return
    stack = [""]
    for _, closes, name, attributes in _TAG.findall(html.lower()):
        if len(attributes) > MAX_HTML_ATTRIBUTES:
            check_limit(len(_ATTRIBUTE.findall(attributes)), MAX_HTML_ATTRIBUTES, "attributes in an HTML tag")
        if not name or name in _NEVER_NEST:
            continue
        if closes:
            if stack[-1] == name or (name in _END_THEIR_CHILDREN and name in stack[-20:]):
                while stack.pop() != name:
                    pass
        elif stack[-1] != name or name not in _END_AT_THE_NEXT:
            stack.append(name)
            check_limit(len(stack) - 1, MAX_HTML_DEPTH, "nested HTML elements")
