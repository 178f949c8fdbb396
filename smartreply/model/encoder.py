"""The pretrained sentence encoder, all-MiniLM-L6-v2, on onnxruntime."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

# onnxruntime reads this as it is imported. Without it, it keeps a device id and queues events to send.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from onnxruntime import OrtValue
from tokenizers import Tokenizer

from smartreply.errors import SmartReplyError
from smartreply.model.download import NETWORK, TOKENIZER, download
from smartreply.model.layers import DIMENSION

MAX_PIECES = 126
START, END, VOCABULARY = 101, 102, 30_522


class Encoder:
    def __init__(self, folder: Path, fine_tuned: Mapping[str, np.ndarray] | None = None) -> None:
        """`fine_tuned` replaces tensors of the graph, by name, as it loads."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The session borrows these, so they must live as long as it does.
        self._tensors = {name: OrtValue.ortvalue_from_numpy(values) for name, values in (fine_tuned or {}).items()}
        for name, tensor in self._tensors.items():
            options.add_initializer(name, tensor)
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
        return list(self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids)

    def states(self, pieces: Sequence[int]) -> np.ndarray:
        """One pass over the first MAX_PIECES: a vector for each, and for the marks at the start and the end."""
        ids = np.array([[START, *pieces[:MAX_PIECES], END]], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, feed)[0][0]

    def encode(self, text: str) -> np.ndarray:
        """The unit vector of a text's first MAX_PIECES word pieces."""
        vector = self.states(self.pieces(text[: 20 * MAX_PIECES])).mean(axis=0)
        return vector / np.linalg.norm(vector)

    def encode_all(self, texts: Sequence[str]) -> np.ndarray:
        """Vectors [texts, DIMENSION]. One text a call, since an int8 vector depends on its batch mates."""
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return np.array(list(pool.map(self.encode, texts)), dtype=np.float32).reshape(-1, DIMENSION)


@cache
def load_encoder() -> Encoder:
    """The process's unchanged encoder. Its vectors are what users store, since they outlive every reader."""
    return Encoder(encoder_folder())


def encoder_folder() -> Path:
    """SMARTREPLY_ENCODER, or else the user's cache, filled on first use."""
    return Path(os.environ.get("SMARTREPLY_ENCODER") or download())
