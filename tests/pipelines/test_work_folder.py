import pytest

from smartreply import SmartReplyError
from smartreply_pipelines.work_folder import excluded


def test_an_excluded_person_stays_out_until_their_line_is_deleted(tmp_path):
    assert excluded(tmp_path, adding=["Bo <BO@example.com>"]) == ["bo@example.com"]
    assert excluded(tmp_path, adding=["ann@example.com"]) == excluded(tmp_path) == ["ann@example.com", "bo@example.com"]
    (tmp_path / "excluded.txt").write_text("\r\nBo@example.com\r\n", encoding="utf-16")
    assert excluded(tmp_path) == ["bo@example.com"]


def test_what_is_no_address_is_not_remembered(tmp_path):
    with pytest.raises(SmartReplyError, match="--exclude needs an email address"):
        excluded(tmp_path, adding=["Ann"])
    assert excluded(tmp_path) == []


def test_a_lost_list_does_not_take_people_back(tmp_path):
    (tmp_path / "preprocessed").mkdir()
    summary = '{"dropped": [{"reason": "from or to an excluded address"}]}'
    (tmp_path / "preprocessed" / "summary.json").write_text(summary)
    with pytest.raises(SmartReplyError, match="left people out"):
        excluded(tmp_path)
