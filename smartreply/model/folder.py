"""The model folder.

`model.json` names two safetensors files after their content. It is replaced last and in one step, so a reader
finds the old model or the new one, whenever the writer is killed.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from smartreply.atomic import write_atomically
from smartreply.errors import SmartReplyError
from smartreply.model.model import Calibration, Model
from smartreply.model.responses import Response
from smartreply.model.vocabulary import Vocabulary

FORMAT = 1
MANIFEST = "model.json"
STARTER = Path(__file__).parent / "starter"


def load_model(folder: Path) -> Model:
    if not (folder / MANIFEST).is_file():
        hint = f"; did you mean {folder / 'model'}?" if (folder / "model" / MANIFEST).is_file() else ""
        raise SmartReplyError(f"{folder} holds no model ({MANIFEST} is missing){hint}")
    try:
        while True:
            manifest = (folder / MANIFEST).read_bytes()
            try:
                return _read(folder, json.loads(manifest))
            except FileNotFoundError:
                if manifest == (folder / MANIFEST).read_bytes():  # Or else a writer was quicker than we were.
                    raise
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise SmartReplyError(f"the model in {folder} is damaged ({error}); build or copy it again") from error


def save_model(model: Model, folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    files = {
        "weights": _save_arrays(folder, model.weights),
        "responses": _save_arrays(folder, {"vectors": model.vectors, "genericness": model.genericness}),
    }
    content = {
        "files": files,
        "calibration": asdict(model.calibration),
        "responses": [{k: v for k, v in asdict(one).items() if k != "answered"} for one in model.responses],
        "blocked": sorted(model.blocked),
        "trained": model.trained,
        "labels": model.labels.words,
        "reply_words": model.reply_words.words,
        "words": model.words.words,
    }
    write_atomically(folder / MANIFEST, json.dumps({"format": FORMAT, "check": _check(content), **content}).encode())
    for file in folder.glob("*.safetensors"):
        if file.name not in files.values():
            file.unlink(missing_ok=True)


def replace_responses(
    model: Path, responses: Sequence[Response], blocked: Iterable[str], weights_from: Path | None = None
) -> None:
    """Serve another response set, without retraining. `weights_from` installs new networks in the same step."""
    save_model(load_model(weights_from or model).serving(responses, blocked), model)


def _read(folder: Path, manifest: dict[str, Any]) -> Model:
    if manifest["format"] > FORMAT:
        raise SmartReplyError(
            f"the model in {folder} has format {manifest['format']}, and this smartreply reads up to {FORMAT}; "
            "upgrade smartreply"
        )
    if manifest["check"] != _check({key: value for key, value in manifest.items() if key not in ("format", "check")}):
        raise ValueError(f"{MANIFEST} was changed")
    per_response = _load_arrays(folder / manifest["files"]["responses"])
    return Model(
        Vocabulary(manifest["words"]),
        Vocabulary(manifest["reply_words"]),
        Vocabulary(manifest["labels"]),
        manifest["trained"],
        _load_arrays(folder / manifest["files"]["weights"]),
        Calibration(**manifest["calibration"]),
        tuple(Response(**fields) for fields in manifest["responses"]),
        frozenset(manifest["blocked"]),
        per_response["vectors"],
        per_response["genericness"],
    )


def _save_arrays(folder: Path, arrays: Mapping[str, np.ndarray]) -> str:
    content = safetensors.numpy.save({name: np.ascontiguousarray(array, np.float16) for name, array in arrays.items()})
    file = folder / f"{_digest(content)}.safetensors"
    write_atomically(file, content)
    return file.name


def _load_arrays(file: Path) -> dict[str, np.ndarray]:
    content = file.read_bytes()
    if _digest(content) != file.stem:
        raise ValueError(f"{file.name} was changed or cut short")
    return {name: array.astype(np.float32) for name, array in safetensors.numpy.load(content).items()}


def _check(content: dict[str, Any]) -> str:
    return _digest(json.dumps(content, sort_keys=True).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
