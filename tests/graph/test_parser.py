import shutil

import pytest

from smartreply import SmartReplyError
from smartreply_graph import parser

pytestmark = pytest.mark.skipif(parser.find_spec(parser.MODEL), reason="an installed model is never fetched")


@pytest.fixture
def served(tmp_path, monkeypatch):
    """What a download brings, into an empty cache."""
    served = shutil.copytree(parser.download(), tmp_path / "served")

    async def fetch(target):
        shutil.copytree(served, target / "package")

    (tmp_path / "cache").mkdir()
    monkeypatch.setattr(parser, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setattr(parser, "_fetch", fetch)
    return served


def test_a_damaged_model_is_replaced(served):
    (parser.download() / "parser/model").write_bytes(b"")
    assert (parser.download() / "parser/model").read_bytes() == (served / "parser/model").read_bytes()


def test_an_altered_download_is_not_kept(served, tmp_path):
    (served / "config.cfg").write_text("[nlp]")
    with pytest.raises(SmartReplyError, match="checksum"):
        parser.download()
    assert not any(entry.is_dir() for entry in (tmp_path / "cache").iterdir())
