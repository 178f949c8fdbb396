"""What the sender wrote."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

HISTORY = re.compile(r"^[ >]*(?:-{2,40} ?(?:Original Message|Forwarded)|From: |On .{5,150}wrote:)", re.M)


@dataclass(frozen=True)
class Extraction:
    text: str


def extract(body: str, html: str, sender: str) -> Extraction:
    text = body if body.strip() else LexborHTMLParser(html).text(separator=" ")
    lines = HISTORY.split(text, maxsplit=1)[0].splitlines()
    return Extraction("\n".join(line for line in lines if not line.startswith(">")).strip())
