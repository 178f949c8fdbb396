"""Trie beam search as the response set grows, beside scoring every response with the LSTM."""

from collections import defaultdict
from itertools import product
from time import perf_counter

import numpy as np
from sample import arguments, sample
from threadpoolctl import threadpool_limits

from smartreply import Email
from smartreply.message import read
from smartreply.model.features import padded
from smartreply.model.folder import load_model
from smartreply.model.reader import load_reader
from smartreply.model.vocabulary import BOUNDARY
from smartreply.scoring.beam_search import WIDTH, beam_search
from smartreply.scoring.networks import Networks, starter_networks
from smartreply.scoring.trie import Trie

SIZES = (1_000, 20_000)
MESSAGES = 30


def replies(spellings: list[list[int]]) -> list[tuple[int, ...]]:
    """The model's replies, and then the start of one joined to the end of another, so that the trie branches early."""
    joined = sorted({(*one[: len(one) // 2], *other[len(other) // 2 :]) for one, other in product(spellings, repeat=2)})
    order = np.random.default_rng(0).permutation(len(joined))
    return list(dict.fromkeys([*map(tuple, spellings), *(joined[number] for number in order)]))


def main() -> None:
    given = arguments(__doc__)
    preference = load_model(given.model).preference
    networks = Networks(preference) if preference else starter_networks()
    spelt = replies([one.words for one in networks.preference.responses if one.words])
    rows = np.array([padded([*words, BOUNDARY], 12) for words in spelt[: max(SIZES)]])
    tries = {size: Trie(spelt[:size]) for size in SIZES}
    beam, exhaustive, agreed = defaultdict(list), defaultdict(list), defaultdict(list)
    for mail in sample(given.mail)[:MESSAGES]:
        decoder = networks.decoder(networks.features(read(Email(mail["body"]), load_reader())))
        for size, trie in tries.items():
            start = perf_counter()
            found = beam_search(decoder, trie, [range(size)])
            middle = perf_counter()
            best = decoder.score(rows[:size]).max()
            beam[size].append(middle - start)
            exhaustive[size].append(perf_counter() - middle)
            agreed[size].append(max(found.values()) > best - 1e-3)

    print(f"Medians over {len(beam[SIZES[0]])} messages, at width {WIDTH}")
    for size in SIZES:
        quick, slow = 1000 * np.median(beam[size]), 1000 * np.median(exhaustive[size])
        print(
            f"{size:6,} responses: beam {quick:.2f} ms, {quick / 1000 / np.median(beam[SIZES[0]]):.2f} × the smallest; "
            f"exhaustive {slow:.0f} ms, {slow / quick:.0f} × the beam; same best {np.mean(agreed[size]):.0%}"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
