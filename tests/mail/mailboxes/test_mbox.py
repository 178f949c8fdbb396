import io
import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smartreply.mail.mailboxes import mbox
from smartreply.mail.mailboxes.mbox import split_mbox

POSTMARKS = [
    b"From ann@example.com Mon Jan  5 10:00:00 2026",
    b"From 1789012345678901234@xxx Mon Jan 05 10:00:00 +0000 2026",
    b"From - Mon Jan 05 10:00:00 2026",
    b"From MAILER-DAEMON Mon, 05 Jan 2026 10:00:00 GMT",
    b"From ann@example.com",
    b"From ",
    b"From nobody",
    b"From ann@example.com 2026-01-05T10:00:00+01:00",
    b"From MAILER-DAEMON 2026-01-05 10:00:00 UTC",
    b"From root 05/01/2026 10:00 AM",
    b"From - Jan  5 10:00:00 2026",
    b"From ann lun. janv. 5 10:00:00 2026",
]
LINES = [b"", b"From here on", b">From me", b"From", b"Subject: no header", b"x" * 700, *POSTMARKS]
BODIES = st.lists(st.sampled_from(LINES) | st.binary(max_size=20).map(lambda line: re.sub(rb"[\r\n]", b"", line)))


def contents(data, **options):
    return [raw for _, raw in split_mbox(io.BytesIO(data), **options)]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    entries=st.lists(st.tuples(st.sampled_from(POSTMARKS), BODIES), min_size=1, max_size=6),
    newline=st.sampled_from([b"\n", b"\r\n"]),
    cuts=st.sets(st.integers(1, 4000), max_size=12),
    block=st.integers(7, 2000),
)
def test_any_ranges_and_blocks_give_back_the_messages_written(entries, newline, cuts, block):
    messages = [newline.join([b"Subject: hi", b"", *body, b""]) for _, body in entries]
    data = b"".join(
        postmark + newline + re.sub(rb"(?m)^(>*From )", rb">\1", message) + newline
        for (postmark, _), message in zip(entries, messages, strict=True)
    )
    ranges = pairwise([0, *sorted(cuts), 10**9])
    assert [raw for start, end in ranges for raw in contents(data, start=start, end=end, block_bytes=block)] == messages


def test_a_cut_at_any_byte_loses_and_doubles_nothing():
    data = b"".join(postmark + b"\nSubject: hi\n\nText\n\n" for postmark in POSTMARKS)
    for cut in range(1, len(data)):
        assert contents(data, end=cut) + contents(data, start=cut) == [b"Subject: hi\n\nText\n"] * len(POSTMARKS)


@pytest.mark.parametrize(
    "text",
    [
        b"From now on we meet on Mondays.\nAgenda: the budget",
        b"From 10:30 until noon\nWhere: room 4",
        b"From London\nTo: Paris",
        b"From tomorrow\nRoom: 4",
        b"From 2026-01-05\nTo: 2026-01-09",
        b"From week 12 we are closed.\nDate: to follow",
        b"From Mon Jan 5 10:00 I am away.\nCall me.",
    ],
)
def test_an_unescaped_from_line_stays_in_its_body(text):
    message = b"Subject: hi\n\nHello\n\n" + text + b"\n"
    assert contents(POSTMARKS[0] + b"\n" + message) == [message]


def test_a_message_past_the_limit_is_not_held_whole_and_the_next_is_read(monkeypatch):
    monkeypatch.setattr(mbox, "MAX_MESSAGE_BYTES", 10_000)
    data = b"From - \nSubject: big\n\n" + b"x" * 100_000 + b"\n\nFrom - \nSubject: small\n\nHi\n"
    big, small = contents(data, block_bytes=1_000)
    assert 10_000 < len(big) < 15_000
    assert small == b"Subject: small\n\nHi\n"
