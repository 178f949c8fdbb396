"""Raw message to suggestions on one core, in passes of the sentence encoder over 60 word pieces."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from sample import arguments, raw, sample
from threadpoolctl import threadpool_limits

from smartreply import Email, Suggester
from smartreply.model.encoder import load_encoder
from smartreply.profile.store import reading, writing

ROUNDS = 3
EXAMPLES = 10_000
REPLIES = ("Cheers!", "Will do.", "Sorry, I can't.", "Yes, that works for me.", "Let me check and get back to you.")
GERMAN = "Guten Tag, könnten Sie mir bitte bis Freitag die Rechnung für den letzten Monat schicken? Vielen Dank."


def milliseconds(call: Callable[[], object]) -> float:
    start = perf_counter()
    call()
    return 1000 * (perf_counter() - start)


def fill(profile: Path) -> None:
    """Repeat the examples, since recall costs the same whatever they hold."""
    with reading(profile) as store:
        examples, _ = store.examples(0)
    with writing(profile) as store:
        for number in range(len(examples), EXAMPLES):
            store.add(examples[number % len(examples)])


def main(folder: Path) -> None:
    given = arguments(__doc__)
    mails, encoder = sample(given.mail), load_encoder()
    plain, taught = Suggester.load(given.model), Suggester.load(given.model, profile=folder / "profile.db")
    times = defaultdict(list)
    for number, mail in enumerate(mails):
        times["learn"].append(milliseconds(partial(taught.learn, Email(mail["body"]), REPLIES[number % len(REPLIES)])))
    fill(folder / "profile.db")

    messages = [raw(mail) for mail in mails]
    answered = [message for message in messages if plain.suggest(message).suggestions]
    robot, foreign = raw({**mails[0], "headers": {"Auto-Submitted": "auto-generated"}}), raw({"body": GERMAN})
    pieces = encoder.pieces(" ".join(mail["body"] for mail in mails))[:58]
    # Everything takes turns with the encoder pass, so that a busy machine slows both alike.
    for message in answered * ROUNDS:
        times["encoder pass"].append(milliseconds(partial(encoder.states, pieces)))
        times["three suggestions"].append(milliseconds(partial(plain.suggest, message)))
        times[f"with {EXAMPLES:,} learned"].append(milliseconds(partial(taught.suggest, message)))
        times["ruled out by headers"].append(milliseconds(partial(plain.suggest, robot)))
        times["ruled out by language"].append(milliseconds(partial(plain.suggest, foreign)))

    unit = np.median(times["encoder pass"])
    print(f"{len(answered)} messages that get suggestions, {ROUNDS} rounds\n{'':24}{'median':>18}{'95th':>18}")
    for name, values in times.items():
        print(f"{name:24}" + "".join(f"{ms:8.2f} ms{ms / unit:5.1f} ×" for ms in np.percentile(values, [50, 95])))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, threadpool_limits(1):
        main(Path(scratch))
