"""Three earlier turns and ten candidates on one core, in passes of the sentence encoder over 60 word pieces."""

from collections import defaultdict
from functools import partial

import numpy as np
from latency import milliseconds
from sample import arguments, sample
from threadpoolctl import threadpool_limits

from smartreply import Email, Suggester
from smartreply.model.encoder import load_encoder

TURNS, CANDIDATES = 3, 10


def main() -> None:
    given = arguments(__doc__)
    suggester, encoder = Suggester.load(given.model), load_encoder()
    bodies = [*dict.fromkeys(mail["body"] for mail in sample(given.mail))]
    pieces, size, times = encoder.pieces(" ".join(bodies))[:58], 2 + TURNS + CANDIDATES, defaultdict(list)
    suggester.suggest("Lunch?", candidates=["Yes."], force=True)
    for start in range(0, len(bodies) - size + 1, size):
        first, second, *others = bodies[start : start + size]
        thread = [(body, number % 2 == 0) for number, body in enumerate(others[:TURNS])]
        times["encoder pass"].append(milliseconds(partial(encoder.states, pieces)))
        for name, body in ("every text new", first), ("only the message new", second):
            call = partial(suggester.suggest, Email(body, thread=thread), candidates=others[TURNS:], force=True)
            times[name].append(milliseconds(call))

    unit = np.median(times["encoder pass"])
    print(f"{len(times['encoder pass'])} threads\n{'':24}{'median':>18}{'95th':>18}")
    for name, values in times.items():
        print(f"{name:24}" + "".join(f"{ms:8.2f} ms{ms / unit:5.1f} ×" for ms in np.percentile(values, [50, 95])))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
