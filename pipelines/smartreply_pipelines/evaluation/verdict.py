"""Whether the user's mail helped, in plain words."""

import json
from pathlib import Path
from typing import Any

from smartreply.errors import SmartReplyError
from smartreply_pipelines.layout import HISTORY

NAMES = {"trigger": "trigger", "dual": "dual encoder", "lstm": "LSTM"}


def read_history(work: Path) -> dict[str, Any]:
    try:
        return json.loads((work / HISTORY).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise SmartReplyError(f"{work} holds no trained build; `smartreply build MAIL --out DIR` makes one") from error


def verdict(work: Path) -> str:
    history = read_history(work)
    blends = {NAMES[name]: network["blend"] for name, network in history["networks"].items()}
    if not any(blends.values()):
        return (
            f"Your mail ({history['pairs']:,} training pairs) was too little to help: it did not clearly beat the "
            "starter model on validation mail. The model keeps the starter's weights, and adds your frequent replies."
        )
    shares = ", ".join(f"{name} {share:.0%}" for name, share in blends.items())
    return f"Your mail ({history['pairs']:,} training pairs) helped. Its weight against the starter model: {shares}."
