"""The suggesters that a server answers with: one for each user, and all renewed when the model changes."""

import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from smartreply.errors import SmartReplyError
from smartreply.mail.addresses import address
from smartreply.mail.email import FieldError
from smartreply.profile.store import erase
from smartreply.suggester import Suggester
from smartreply.terminal import note

OPEN_PROFILES = 256
OPEN_BYTES = 96 * 2**20
"""Of their files together. In memory they take about twice that."""
# Lower case only, since some file systems would take "Ann" and "ann" for one user.
_NAME = re.compile(r"[a-z0-9][a-z0-9._@+-]{0,127}")


class Views:
    """Of one model. Those last used are kept, since a view holds its profile in memory."""

    def __init__(self, shared: Suggester) -> None:
        self.shared = shared
        self._open: dict[Path | None, tuple[Suggester, int]] = {}
        self._lock = threading.Lock()

    def of(self, profile: Path | None) -> Suggester:
        kept = self._open.get(profile)
        view, size = kept[0] if kept else self.shared.for_user(profile), _size(profile)
        with self._lock:
            self._open.pop(profile, None)
            while self._open and (
                len(self._open) >= OPEN_PROFILES or size + sum(held for _, held in self._open.values()) > OPEN_BYTES
            ):
                del self._open[next(iter(self._open))]
            self._open[profile] = view, size
        return view

    def close(self, profile: Path) -> None:
        with self._lock:
            self._open.pop(profile, None)


def _size(file: Path | None) -> int:
    try:
        return file.stat().st_size if file else 0
    except OSError:
        return 0


class Suggesters:
    def __init__(
        self,
        load: Callable[[], Suggester],
        model: Path,
        profiles: Path | None,
        profile: Path | None = None,
        me: Sequence[str] = (),
    ) -> None:
        """`profile` and `me` serve the requests that give none."""
        self._load, self._model, self._profiles, self._profile, self._me = load, model, profiles, profile, me
        self._loading = threading.Lock()
        self._stamp = self._read_stamp()
        self._views = Views(load())
        self.get()  # A bad profile or address fails now, and not at the first request.

    @property
    def version(self) -> str:
        self._notice_change()
        return self._views.shared.version

    def get(self, profile: str | None = None, me: Sequence[str] | None = None) -> Suggester:
        self._notice_change()
        if me and not all(map(address, me)):
            raise FieldError("me", "must hold email addresses")
        file = self._file(profile)
        return self._views.of(file).for_user(file, self._me if me is None else me)

    def erase(self, profile: str | None) -> None:
        if (file := self._file(profile)) is None:
            raise FieldError("profile", "is missing, and the server has no --profile")
        if file.exists():
            erase(file)
        self._views.close(file)

    def _file(self, profile: str | None) -> Path | None:
        if profile is None:
            return self._profile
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
                self._views = Views(self._load())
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
