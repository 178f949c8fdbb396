"""Floors under the shipped model, a little below what it scores on the bundled validation mail."""

from statistics import mean

import pytest

from smartreply.gates import first_closed


@pytest.fixture(scope="module")
def answered(suggester, validation):
    """Each mail, its status, and its suggestions when forced."""
    explained = ((mail, suggester.explain(mail.email, force=True)) for mail in validation)
    return [(mail, first_closed(one.gates), one.result.suggestions) for mail, one in explained]


@pytest.mark.parametrize(("kinds", "floor"), [(None, 0.76), (["contrasts"], 0.6), (["questions"], 0.86)])
def test_the_first_reply_fits(answered, kinds, floor):
    chosen = [(mail, offered) for mail, _, offered in answered if mail.fits and (not kinds or mail.kind in kinds)]
    assert mean(offered[0].intent in mail.fits for mail, offered in chosen) >= floor


@pytest.mark.parametrize(
    ("gate", "caught", "false_alarms"),
    [("sensitive", 0.76, 0.02), ("suspicious", 0.6, 0.01), ("automated", 0.85, 0.01), ("no_short_reply", 0.8, 0.02)],
)
def test_each_gate_stops_its_mail_and_little_else(answered, gate, caught, false_alarms):
    assert mean(status == gate for mail, status, _ in answered if mail.silence == gate) >= caught
    assert mean(status == gate for mail, status, _ in answered if mail.fits) <= false_alarms


def test_what_is_held_back_as_uncertain_is_a_minority_that_fits_far_less_often(answered):
    fits = {"uncertain": [], None: []}
    for mail, status, offered in answered:
        if mail.fits and status in fits:
            fits[status].append(offered[0].intent in mail.fits)
    assert len(fits["uncertain"]) <= 0.45 * len(fits[None])
    assert mean(fits["uncertain"]) <= mean(fits[None]) - 0.2
