"""Several cores for a job on the default runner. Beam's own worker processes would open ports; joblib's use pipes."""

import os
import signal
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager
from threading import Thread
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed, parallel_config

from smartreply.errors import SmartReplyError

T = TypeVar("T")

MOST_PROCESSES = 8
"""The one process that reads the mail cannot feed more."""


def every_core() -> AbstractContextManager:
    """Within the block, `spread` uses other processes. A cluster's workers are not within it: they have a core each."""
    return parallel_config(
        "loky",
        n_jobs=min(cpu_count(), MOST_PROCESSES),
        max_nbytes=None,  # No temporary folder.
        idle_worker_timeout=10,
        initializer=_follow,
        initargs=(os.getpid(),),
    )


def spread(function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
    """As `map`: in order, and with few items in memory."""
    failures: list[Exception] = []

    def tasks() -> Iterator[Any]:
        # joblib draws these in a thread of its own. An error there races with the last result, and could be lost.
        try:
            yield from map(delayed(function), items)
        except Exception as error:
            failures.append(error)

    try:
        yield from Parallel(return_as="generator", batch_size=32)(tasks())
    except BrokenProcessPool as error:
        raise SmartReplyError("a worker process was killed, perhaps for lack of memory") from error
    if failures:
        raise failures[0]


def _follow(parent: int) -> None:
    """Ctrl-C is the parent's to handle, and a worker ends with its parent even if that is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()
