"""Floors under the shipped model, a little below what it scores on the bundled validation mail."""

from statistics import mean

import pytest

from smartreply.gates import first_closed


@pytest.fixture(scope="module")
def answered(suggester, validation):
    """Each mail, its status, and its suggestions when forced."""
    explained = ((mail, suggester.explain(mail.email, force=True)) for mail in validation)
    return [(mail, first_closed(one.gates), one.result.suggestions) for mail, one in explained]


@pytest.mark.parametrize(("kinds", "floor"), [(None, 0.7), (["contrasts"], 0.6), (["questions"], 0.8)])
def test_the_first_reply_fits(answered, kinds, floor):
    chosen = [(mail, offered) for mail, _, offered in answered if mail.fits and (not kinds or mail.kind in kinds)]
    assert mean(offered[0].intent in mail.fits for mail, offered in chosen) >= floor


@pytest.mark.parametrize(
    ("gate", "caught", "false_alarms"),
    [("sensitive", 0.85, 0.03), ("suspicious", 0.7, 0.01), ("automated", 0.8, 0.02), ("no_short_reply", 0.7, 0.04)],
)
def test_each_gate_stops_its_mail_and_little_else(answered, gate, caught, false_alarms):
    assert mean(status == gate for mail, status, _ in answered if mail.silence == gate) >= caught
    assert mean(status == gate for mail, status, _ in answered if mail.fits) <= false_alarms


def test_doubt_holds_back_little_and_mostly_what_would_not_fit(answered):
    fits = {"uncertain": [], None: []}
    for mail, status, offered in answered:
        if mail.fits and status in fits:
            fits[status].append(offered[0].intent in mail.fits)
    assert len(fits["uncertain"]) <= 0.25 * len(fits[None])
    assert mean(fits["uncertain"]) <= mean(fits[None]) - 0.15
