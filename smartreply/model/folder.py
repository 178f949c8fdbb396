"""The model folder.

`model.json` names safetensors files after their content. It is replaced last and in one step, so a reader finds the
old model or the new one, whenever the writer is killed.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from smartreply.atomic import write_atomically
from smartreply.errors import SmartReplyError
from smartreply.model.download import REPOSITORY, REVISION
from smartreply.model.format1 import from_format_1
from smartreply.model.kinds import with_kinds, with_vectors
from smartreply.model.layers import Weights
from smartreply.model.model import Calibration, Model, Preference, Trained
from smartreply.model.responses import Response, response_id
from smartreply.model.vocabulary import Vocabulary

FORMAT = 2
MANIFEST = "model.json"
STARTER = Path(__file__).parent / "starter"
ENCODER = f"{REPOSITORY}@{REVISION}"
_PACKED = ("vectors", "answered")


@cache
def load_starter() -> Model:
    return load_model(STARTER)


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


def as_stored(weights: Weights) -> dict[str, np.ndarray]:
    """Rounded as a model folder holds them, so that saving changes no answer."""
    return {name: values.astype(np.float16).astype(np.float32) for name, values in weights.items()}


def save_model(model: Model, folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    joined = {part: b"".join(getattr(response, part) for response in model.responses) for part in _PACKED}
    files = {"responses": _save_arrays(folder, {part: np.frombuffer(joined[part], "<f2") for part in _PACKED})}
    responses = [asdict(one) | {part: len(getattr(one, part)) for part in _PACKED} for one in model.responses]
    content: dict[str, Any] = {
        "encoder": ENCODER,
        "files": files,
        "responses": responses,
        "blocked": sorted(model.blocked),
    }
    if preference := model.preference:
        files["weights"] = _save_arrays(folder, preference.weights)
        content |= {"words": preference.words.words, "reply_words": preference.reply_words.words}
        content |= {"trained": preference.responses, "reads": preference.reads}
        content |= {"calibration": asdict(preference.calibration)}
    if model.ranker:
        files["ranker"] = _save_arrays(folder, model.ranker)
    write_atomically(folder / MANIFEST, json.dumps({"format": FORMAT, "check": _check(content), **content}).encode())
    for file in folder.glob("*.safetensors"):
        if file.name not in files.values():
            file.unlink(missing_ok=True)


def replace_responses(
    model: Path, responses: Sequence[Response], blocked: Iterable[str], weights_from: Path | None = None
) -> None:
    """Serve another response set, without retraining. `weights_from` installs new networks in the same step."""
    old, bundled = load_model(weights_from or model), load_starter().responses
    served = with_kinds(with_vectors(responses, [*bundled, *old.responses]), bundled, old.responses)
    save_model(replace(old, responses=served, blocked=frozenset(map(response_id, blocked))), model)


def _read(folder: Path, manifest: dict[str, Any]) -> Model:
    if manifest["format"] > FORMAT or manifest.get("encoder", ENCODER) != ENCODER:
        raise SmartReplyError(
            f"the model in {folder} has format {manifest['format']} and the encoder {manifest.get('encoder')}; "
            f"this smartreply reads up to format {FORMAT}, with {ENCODER}; upgrade smartreply"
        )
    if manifest["check"] != _check({key: value for key, value in manifest.items() if key not in ("format", "check")}):
        raise ValueError(f"{MANIFEST} was changed")
    arrays = {name: _load_arrays(folder / file) for name, file in manifest["files"].items()}
    weights, ranker = (
        {name: values.astype(np.float32) for name, values in arrays.get(part, {}).items()}
        for part in ("weights", "ranker")
    )
    if manifest["format"] == 1:
        responses, preference = from_format_1(manifest, weights, arrays["responses"], load_starter().responses)
        return Model(responses, frozenset(manifest["blocked"]), preference, manifest["check"])
    packs = {part: BytesIO(arrays["responses"][part].tobytes()) for part in _PACKED}
    responses = [
        Response(**one | {part: packs[part].read(one[part]) for part in _PACKED}) for one in manifest["responses"]
    ]
    model = Model(responses, frozenset(manifest["blocked"]), None, manifest["check"], ranker)
    if not weights:
        return model
    trained, calibration = [*map(Trained._make, manifest["trained"])], Calibration(**manifest["calibration"])
    words, reply_words = Vocabulary(manifest["words"]), Vocabulary(manifest["reply_words"])
    return replace(model, preference=Preference(trained, words, reply_words, manifest["reads"], weights, calibration))


def _save_arrays(folder: Path, arrays: Mapping[str, np.ndarray]) -> str:
    content = safetensors.numpy.save({name: np.ascontiguousarray(array, np.float16) for name, array in arrays.items()})
    file = folder / f"{_digest(content)}.safetensors"
    write_atomically(file, content)
    return file.name


def _load_arrays(file: Path) -> dict[str, np.ndarray]:
    content = file.read_bytes()
    if _digest(content) != file.stem:
        raise ValueError(f"{file.name} was changed or cut short")
    return safetensors.numpy.load(content)


def _check(content: Mapping[str, Any]) -> str:
    return _digest(json.dumps(content, sort_keys=True).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
