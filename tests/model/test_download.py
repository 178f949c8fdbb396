import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import constants, hf_hub_url

from smartreply import SmartReplyError
from smartreply.model.download import NETWORK, REVISION, TOKENIZER, download


@pytest.fixture
def hub(monkeypatch):
    """A mirror on loopback, which serves `files` and notes its `requests`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.partition(f"{REVISION}/")[2]
            server.requests.append((name, self.headers["Authorization"]))
            self.send_response(200 if name in server.files else 404)
            self.end_headers()
            self.wfile.write(server.files.get(name, b""))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests = {name: (download() / name).read_bytes() for name in (TOKENIZER, NETWORK)}, []
        address = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        assert hf_hub_url("a/b", "c").startswith("http://127.0.0.1:")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_each_file_is_one_request_without_the_users_token(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "invented")
    download(tmp_path)
    download(tmp_path)
    assert hub.requests == [(TOKENIZER, None), (NETWORK, None)]
    assert {name: (tmp_path / name).read_bytes() for name in hub.files} == hub.files


def test_a_damaged_file_is_replaced(hub, tmp_path):
    folder = shutil.copytree(download(), tmp_path / "encoder")
    (folder / NETWORK).write_bytes(hub.files[NETWORK][:-1] + b"?")
    assert (download(folder) / NETWORK).read_bytes() == hub.files[NETWORK]
    assert hub.requests == [(NETWORK, None)]


@pytest.mark.parametrize(("files", "cause"), [({TOKENIZER: b"<h1>Sign in to the Wi-Fi</h1>"}, "checksum"), ({}, "404")])
def test_a_wrong_download_is_not_kept(hub, tmp_path, files, cause):
    hub.files = files
    with pytest.raises(SmartReplyError, match=cause):
        download(tmp_path)
    assert not any(tmp_path.iterdir())
