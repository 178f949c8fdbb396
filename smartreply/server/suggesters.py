"""The suggesters that a server answers with: one for each profile, and all renewed when the model changes."""

import re
import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from smartreply.errors import SmartReplyError
from smartreply.mail.email import FieldError
from smartreply.suggester import Suggester
from smartreply.terminal import note

OPEN_PROFILES = 32
# Lower case only, since some file systems would take "Ann" and "ann" for one user.
_NAME = re.compile(r"[a-z0-9][a-z0-9._@+-]{0,127}")


class Suggesters:
    def __init__(self, load: Callable[[], Suggester], model: Path, profiles: Path | None) -> None:
        self._load, self._model, self._profiles = load, model, profiles
        self._loading = threading.Lock()
        self._stamp = self._read_stamp()
        self._by_profile = self._renewed()

    def get(self, profile: object = None) -> Suggester:
        if profile is not None:
            if self._profiles is None:
                raise FieldError("profile", "needs a server that was started with --profiles DIR")
            if not (isinstance(profile, str) and _NAME.fullmatch(profile)):
                raise FieldError("profile", "must be a-z or 0-9, then up to 127 of a-z, 0-9 and . _ @ + -")
        self._notice_change()
        return self._by_profile(profile)

    def _notice_change(self) -> None:
        """One request loads the new model, while the others go on with the old."""
        if self._read_stamp() != self._stamp and self._loading.acquire(blocking=False):
            try:
                self._stamp = self._read_stamp()
                self._by_profile = self._renewed()
                note("Loaded the changed model")
            except SmartReplyError as error:
                note(f"Keeping the old model: {error}")
            finally:
                self._loading.release()

    def _renewed(self) -> Callable[[str | None], Suggester]:
        shared = self._load()

        @lru_cache(OPEN_PROFILES)
        def by_profile(name: str | None) -> Suggester:
            return shared._with_profile(self._profiles / f"{name}.db") if name and self._profiles else shared

        return by_profile

    def _read_stamp(self) -> object:
        """Of every file: a copied model's manifest may arrive before its weights."""
        try:
            return [(file.name, file.stat().st_mtime_ns, file.stat().st_size) for file in self._model.iterdir()]
        except OSError:
            return None
