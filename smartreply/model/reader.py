"""The reader: one pass of the fine-tuned encoder says what fits a mail, what it risks and what it offers."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import safetensors

from smartreply.model.encoder import END, Encoder, encoder_folder
from smartreply.model.heads import LATENT, OPENS, OUTSIDE, PIECES, RISKS, Heads, fit_given, heads, latent_prior, window
from smartreply.model.layers import Layers, Weights, sigmoid, softmax
from smartreply.text.options import whole_options

FILE = Path(__file__).with_name("reader.safetensors")
GRAVE = ("sensitive", "suspicious")
"""One sentence anywhere in a mail can bring these, so they are also sought in its middle."""
OVERLAP, MOST_WINDOWS = 24, 8
STOPS = frozenset([999, 1012, 1029])
"""The word pieces ! . and ?"""
DRAWS = 16
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+|\S")


@dataclass(frozen=True)
class Reading:
    fit: Mapping[str, float]
    """The chance that each kind of reply is a sensible one. Several can be."""
    risks: Mapping[str, float]
    doubt: float
    """How far the fits differ among ways to read the mail: a Jensen-Shannon divergence, in nats."""
    options: Sequence[str]
    """The days, times or things that the sender offers, in their words."""
    state: np.ndarray = field(default_factory=lambda: np.zeros(0), compare=False, repr=False)
    """What the heads read: the mail's vector."""


class Reader:
    def __init__(self, tensors: Weights, kinds: Sequence[str], limits: Mapping[str, float]) -> None:
        """`limits` holds the fitted threshold of each gate that the reader feeds."""
        self.kinds, self.limits, self._layers = kinds, limits, Layers(tensors)
        self._encoder = Encoder(encoder_folder(), {k: v for k, v in tensors.items() if not k.startswith("head.")})
        # The same noise for every mail, so that answers repeat. RandomState's stream is frozen across releases.
        self._noise = np.random.RandomState(0).standard_normal((DRAWS, LATENT)).astype(np.float32)

    def gravity(self, text: str) -> float:
        """A guess at how grave a text is, from its gravest word piece. It takes no pass."""
        return float(self._layers.weights["head.gravity"][self._encoder.pieces(text)].max(initial=0))

    def read(self, subject: str, text: str, windows: int = MOST_WINDOWS) -> Reading:
        """`windows` is how many further passes a long text may take."""
        title, pieces = self._encoder.pieces(subject), self._encoder.pieces(text)
        lead, places = window(title, len(pieces))
        out = self._pass([*lead, *(pieces[place] for place in places)])
        risks = dict(zip(RISKS, sigmoid(out.risks[0]).tolist(), strict=True))
        for unread in self._gravest_unread(title[len(lead) - 1 :] and title, pieces, places)[:windows]:
            found = dict(zip(RISKS, sigmoid(self._pass([END, *unread]).risks[0]).tolist(), strict=True))
            risks |= {risk: max(risks[risk], found[risk]) for risk in GRAVE}
        tags = dict(zip(places, out.tags[0, 1 + len(lead) : -1].argmax(axis=1).tolist(), strict=True))
        fit = sigmoid(np.polyval(self._layers.weights["head.calibration"], out.fit[0]))
        by_kind = dict(zip(self.kinds, fit.tolist(), strict=True))
        return Reading(by_kind, risks, self._doubt(out), self._options(text, tags), out.pooled[0])

    def _pass(self, pieces: Sequence[int]) -> Heads:
        states = self._encoder.states(pieces)[None]
        shares = np.full((1, 1, states.shape[1]), 1 / states.shape[1], np.float32)
        return heads(self._layers, states, shares, len(self.kinds))

    def _gravest_unread(self, long_title: list[int], pieces: list[int], places: list[int]) -> list[list[int]]:
        """A weight for each word piece reads all that the pass left out, and picks the windows to pass over."""
        gaps = [(left + 1, right) for left, right in zip(places, places[1:], strict=False) if right > left + 1]
        unread = long_title + [
            piece for start, end in gaps for piece in pieces[start - OVERLAP // 2 : end + OVERLAP // 2]
        ]
        gravity = self._layers.weights["head.gravity"]
        return sorted(windows_over(unread), key=lambda pieces: -gravity[pieces].max())

    def _doubt(self, out: Heads) -> float:
        """After Wang et al. (2019): draw the latent several times, and see whether the answers agree."""
        mean, log_variance = latent_prior(self._layers, out.pooled)
        draws = softmax(fit_given(self._layers, out.fit, mean + self._noise * np.exp(log_variance / 2)))
        return float(_entropy(draws.mean(axis=0)) - _entropy(draws).mean())

    def _options(self, text: str, tags: Mapping[int, int]) -> list[str]:
        """The runs of words that the pointer marks. A word goes by its first piece."""
        if OPENS not in tags.values():
            return []
        words = list(_WORD.finditer(text))
        del words[PIECES:-PIECES]
        owners = [(word, not part) for word in words for part in range(len(self._encoder.pieces(word[0])))]
        spans: list[list[int]] = []
        last, is_open = max(tags), False
        for place, tag in tags.items():
            word, is_first = owners[(place if place < PIECES else place - last - 1) % len(owners)]
            if is_first and tag == OPENS:
                spans.append([*word.span()])
            is_open = tag == OPENS or (is_open and tag != OUTSIDE and place - 1 in tags) if is_first else is_open
            if is_open:
                spans[-1][1] = word.end()
        return whole_options(text, spans)


@cache
def load_reader() -> Reader:
    with safetensors.safe_open(FILE, "numpy") as file:
        about = json.loads(file.metadata()["smartreply"])
        return Reader({name: file.get_tensor(name) for name in file.offset_keys()}, about["kinds"], about["limits"])


def windows_over(pieces: list[int], size: int = PIECES - 1) -> Iterator[list[int]]:
    """They part at the end of a sentence, and overlap only where none is near."""
    start = 0
    while (end := start + size) < len(pieces):
        stop = next((at for at in range(end, end - OVERLAP, -1) if pieces[at - 1] in STOPS), None)
        yield pieces[start : stop or end]
        start = stop or end - OVERLAP
    if pieces:
        yield pieces[start:]


def _entropy(distributions: np.ndarray) -> np.ndarray:
    return -(distributions * np.log(distributions + 1e-12)).sum(axis=-1)
