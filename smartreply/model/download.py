"""Fetching the pretrained encoder: one anonymous request a file, checked against a pinned hash."""

import hashlib
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from smartreply.errors import SmartReplyError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER, NETWORK = "tokenizer.json", "onnx/model_quantized.onnx"
SHA256 = {
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    NETWORK: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}


def download(folder: Path | None = None) -> Path:
    """Put the encoder's files into a folder, by default in the user's cache, unless they are there and whole."""
    folder = folder or user_cache_path("smartreply") / f"encoder-{REVISION[:12]}"
    for name, sha256 in SHA256.items():
        if not _is_whole(file := folder / name, sha256):
            content = _fetch(name)
            if hashlib.sha256(content).hexdigest() != sha256:
                raise _failure(f"{name} arrived with the wrong checksum")
            file.parent.mkdir(parents=True, exist_ok=True)
            # Several processes may be fetching at once.
            with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
                (partial := Path(scratch, file.name)).write_bytes(content)
                partial.replace(file)
    return folder


def _is_whole(file: Path, sha256: str) -> bool:
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() == sha256
    except FileNotFoundError:
        return False


def _fetch(name: str) -> bytes:
    """Not with the hub's client, which sends the user's token, reports its use and keeps a second copy."""
    import httpx2
    from huggingface_hub import constants, hf_hub_url

    if constants.HF_HUB_OFFLINE:
        raise _failure("HF_HUB_OFFLINE is set")
    try:
        answer = httpx2.get(hf_hub_url(REPOSITORY, name, revision=REVISION), follow_redirects=True, timeout=60)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise _failure(type(error).__name__) from error
    if not answer.is_success:
        raise _failure(f"HTTP status {answer.status_code}")
    return answer.content


def _failure(cause: str) -> SmartReplyError:
    return SmartReplyError(
        f"cannot fetch the sentence encoder {REPOSITORY} ({cause}). Run `smartreply download` when online, "
        "or `smartreply download --to FOLDER` elsewhere and set SMARTREPLY_ENCODER to a copy of FOLDER"
    )
