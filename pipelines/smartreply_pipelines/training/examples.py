"""Mail that has been read, with what each network should say about it."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from smartreply.mail.email import Email
from smartreply.message import Message, Signals, read
from smartreply.model.matching import NEAREST, Matcher, opener
from smartreply.model.reader import MOST_WINDOWS, Reader
from smartreply.model.responses import Response
from smartreply.text.tokens import normalize
from smartreply_pipelines.training.corpus import LabelledMail

SHORT_WORDS = 10
LONG_REPLY = 0.7
"""The trigger's label for mail that was answered at length: it often opens as a short reply would."""
EXACT_SHARE = 0.6
"""What a response keeps for itself when a reply opens with it word for word."""


class Example(NamedTuple):
    message: Message
    short: float
    """Whether a short reply does."""
    covered: float = 0.0
    """How like some response the reply is."""
    numbers: Any = np.zeros(NEAREST, np.int32)
    shares: Any = np.zeros(NEAREST, np.float32)
    """The responses that it is like, best first, and how it is shared among them."""
    opener: str = ""
    """The real reply's first sentence, anonymized."""
    is_exact: bool = False
    """Whether that is the first of the responses, word for word."""
    stands_for: float = 1.0
    """How many messages this one stands for, since unanswered mail is sampled."""


def real_examples(
    rows: Iterable[Mapping[str, Any]], reader: Reader, responses: Sequence[Response], wordings: Mapping[str, str]
) -> list[Example]:
    """`wordings` maps normalized wordings to response ids."""
    matcher, numbers = Matcher(responses), {response.id: number for number, response in enumerate(responses)}

    def example(row: Mapping[str, Any]) -> Example:
        windows = MOST_WINDOWS if row["split"] == "test" else 0  # They serve only the gates, which no build trains.
        email = Email(row["text"], row["subject"], thread=row["turns"])
        message = read(email, reader, Signals(*map(row.get, Signals._fields)), windows=windows)
        if row["reply"] is None:
            return Example(message, 0.0, stands_for=row["stands_for"])
        if row["split"] != "train":
            message.vector()  # Or else scoring would, on one core.
        sentence = opener(row["reply_anonymized"])
        like, shares, strength = matcher.match(sentence)
        if (exact := numbers.get(wordings.get(normalize(sentence), ""))) is not None:
            others = (1 - EXACT_SHARE) * shares[:-1] / shares[:-1].sum()
            like, shares, strength = np.r_[exact, like[:-1]], np.r_[EXACT_SHARE, others], 1.0
        short = 1.0 if row["reply_words"] <= SHORT_WORDS else LONG_REPLY
        return Example(message, short, strength, like, shares, sentence, exact is not None, row["stands_for"])

    return on_every_core(example, rows)


def labelled_examples(mails: Iterable[LabelledMail], reader: Reader, responses: Sequence[Response]) -> list[Example]:
    """Where a label names only intents, their plainest wordings are the replies."""
    numbers = {response.text: number for number, response in enumerate(responses)}
    plainest = {response.kind: response.text for response in reversed(responses)}

    def example(mail: LabelledMail) -> Example:
        message = replace(read(mail.email, reader, windows=0), tone="")
        if mail.silence:
            return Example(message, 0.0)
        like = [numbers[text] for text in mail.replies or map(plainest.__getitem__, mail.fits)]
        shares = (np.arange(NEAREST) < len(like)) / (np.arange(NEAREST) + 1.5)
        return Example(message, 1.0, 1.0, np.resize(like, NEAREST), shares / shares.sum())

    return on_every_core(example, (mail for mail in mails if mail.silence not in ("sensitive", "suspicious")))


def on_every_core(work: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))
