"""The pretrained sentence encoder, all-MiniLM-L6-v2, on onnxruntime."""

import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from smartreply.errors import SmartReplyError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER, NETWORK = FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
DIMENSION = 384
MAX_PIECES = 126
START, END = 101, 102


class Encoder:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._session = onnxruntime.InferenceSession(folder / NETWORK, options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a narrower class.
            raise SmartReplyError(
                f"{folder} holds no usable sentence encoder ({error}); `smartreply download --to FOLDER` makes one"
            ) from error
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()

    def pieces(self, text: str) -> list[int]:
        """The word pieces of a whole text."""
        return list(self._tokenizer.encode(text).ids)[1:-1]

    def states(self, pieces: Sequence[int]) -> np.ndarray:
        """One pass over the first MAX_PIECES: a vector for each, and for the marks at the start and the end."""
        ids = np.array([[START, *pieces[:MAX_PIECES], END]], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, feed)[0][0]

    def encode(self, text: str) -> np.ndarray:
        """The unit vector of a text's first MAX_PIECES word pieces."""
        return sentence_vector(self.states(self.pieces(text[: 20 * MAX_PIECES])))

    def encode_all(self, texts: Sequence[str]) -> np.ndarray:
        """Vectors [texts, DIMENSION]. One text a call, since an int8 vector depends on its batch mates."""
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return np.array(list(pool.map(self.encode, texts)), dtype=np.float32).reshape(-1, DIMENSION)


def sentence_vector(states: np.ndarray) -> np.ndarray:
    vector = states.mean(axis=0)
    return vector / np.linalg.norm(vector)


@cache
def load_encoder() -> Encoder:
    """The process's encoder: from SMARTREPLY_ENCODER, or else from the user's cache, fetched on first use."""
    if chosen := os.environ.get("SMARTREPLY_ENCODER"):
        return Encoder(Path(chosen))
    return Encoder(download())


def download(folder: Path | None = None) -> Path:
    """Put the encoder's files into a folder, by default in the user's cache, unless they are there."""
    from platformdirs import user_cache_path

    folder = folder or user_cache_path("smartreply") / f"encoder-{REVISION[:12]}"
    for name in FILES:
        if not (folder / name).exists():
            _fetch(name, folder / name)
    return folder


def _fetch(name: str, target: Path) -> None:
    from huggingface_hub import hf_hub_download

    try:
        fetched = hf_hub_download(REPOSITORY, name, revision=REVISION)
    except Exception as error:  # Whatever the network did, the remedy is the same.
        raise SmartReplyError(
            f"cannot fetch the sentence encoder {REPOSITORY} ({type(error).__name__}). Run `smartreply download` when "
            "online, or `smartreply download --to FOLDER` elsewhere and set SMARTREPLY_ENCODER to a copy of FOLDER"
        ) from error
    target.parent.mkdir(parents=True, exist_ok=True)
    Path(shutil.copyfile(fetched, f"{target}.{os.getpid()}")).replace(target)
