"""The suggesters that a server answers with: one for each profile, and all renewed when the model changes."""

import re
import threading
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path

from smartreply.errors import SmartReplyError
from smartreply.mail.email import FieldError
from smartreply.suggester import Suggester
from smartreply.terminal import note

OPEN_PROFILES = 256
OPEN_BYTES = 96 * 2**20
"""Of their files together. In memory they take about twice that."""
# Lower case only, since some file systems would take "Ann" and "ann" for one user.
_NAME = re.compile(r"[a-z0-9][a-z0-9._@+-]{0,127}")


class Users:
    """Views of one model. Those last used are kept, since a view holds its profile in memory."""

    def __init__(self, shared: Suggester) -> None:
        self.shared = shared
        self._open: OrderedDict[Path, tuple[Suggester, int]] = OrderedDict()
        self._lock = threading.Lock()

    def view(self, file: Path) -> Suggester:
        kept = self._open.get(file)
        view, size = kept[0] if kept else self.shared.for_user(file, self.shared._me), _size(file)
        with self._lock:
            self._open.pop(file, None)
            while self._open and (
                len(self._open) >= OPEN_PROFILES or size + sum(held for _, held in self._open.values()) > OPEN_BYTES
            ):
                self._open.popitem(last=False)
            self._open[file] = view, size
        return view


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0


class Suggesters:
    def __init__(self, load: Callable[[], Suggester], model: Path, profiles: Path | None) -> None:
        self._load, self._model, self._profiles = load, model, profiles
        self._loading = threading.Lock()
        self._stamp = self._read_stamp()
        self._users = Users(load())

    def get(self, profile: str | None = None) -> Suggester:
        self._notice_change()
        return self._users.shared if profile is None else self._users.view(self._file(profile))

    def _file(self, profile: str) -> Path:
        if self._profiles is None:
            raise FieldError("profile", "needs a server that was started with --profiles DIR")
        if not _NAME.fullmatch(profile):
            raise FieldError("profile", "must be a-z or 0-9, then up to 127 of a-z, 0-9 and . _ @ + -")
        return self._profiles / f"{profile}.db"

    def _notice_change(self) -> None:
        """One request loads the new model, while the others go on with the old."""
        if self._read_stamp() != self._stamp and self._loading.acquire(blocking=False):
            try:
                self._stamp = self._read_stamp()
                self._users = Users(self._load())
                note("Loaded the changed model")
            except SmartReplyError as error:
                note(f"Keeping the old model: {error}")
            finally:
                self._loading.release()

    def _read_stamp(self) -> object:
        """Of every file: a copied model's manifest may arrive before its weights."""
        try:
            return [(file.name, file.stat().st_mtime_ns, file.stat().st_size) for file in self._model.iterdir()]
        except OSError:
            return None
