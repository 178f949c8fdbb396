import pytest

from smartreply_pipelines.preprocessing.keys import epoch


@pytest.mark.parametrize(
    ("written", "time"), [("3:14 PM", "15:14"), ("12:05 AM", "00:05"), ("12:05:09 p.m.", "12:05:09")]
)
def test_a_twelve_hour_clock_is_read(written, time):
    assert epoch(f"Mon, 6 Jan 2025 {written}") == epoch(f"2025-01-06T{time}") is not None
