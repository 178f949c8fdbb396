"""Who waits for whom. Large bodies take turns among themselves, and so do the requests of one profile."""

import os
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TypeVar
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, Semaphore, to_process, to_thread
from starlette.requests import Request

from smartreply.mail.limits import MAX_MESSAGE_BYTES, check_limit

LARGE_BYTES = 256 * 2**10
AT_ONCE = {LARGE_BYTES: 2, 16 * 2**20: 1}
"""How many bodies past each size are held at once."""
CORES = os.cpu_count() or 1
READERS = CORES + AT_ONCE[LARGE_BYTES]
"""Of one profile: enough that large messages leave room for small ones."""
T = TypeVar("T")


class Lanes:
    def __init__(self) -> None:
        self._turns = {size: Semaphore(count) for size, count in AT_ONCE.items()}
        self._reading = CapacityLimiter(CORES)
        # More threads than cores, since some may be waiting for a locked profile.
        self._threads = CapacityLimiter(READERS + 16)
        self._lanes: WeakValueDictionary[Hashable, CapacityLimiter] = WeakValueDictionary()

    @asynccontextmanager
    async def received(self, request: Request, read: Callable[[bytearray], T]) -> AsyncIterator[T]:
        """What `read` makes of the body. The rest of a large one stays with its sender until its turn has come."""
        check_limit(int(request.headers.get("content-length", 0)), MAX_MESSAGE_BYTES, "bytes")
        async with AsyncExitStack() as held:
            body = bytearray()
            async for chunk in request.stream():
                for bound, turn in self._turns.items():
                    if len(body) <= bound < len(body) + len(chunk):
                        await held.enter_async_context(turn)
                body += chunk
                check_limit(len(body), MAX_MESSAGE_BYTES, "bytes")
            if len(body) <= LARGE_BYTES:
                yield await to_thread.run_sync(read, body, limiter=self._reading)
            else:
                # A parser or a pattern keeps the interpreter's lock throughout, so a thread would stall the server.
                yield await to_process.run_sync(read, body)

    async def run(self, work: Callable[[], T], profile: str | None, writes: bool = False) -> T:
        """In a thread. A profile has one writer at a time, and its readers do not wait for that one."""
        async with self._lanes.setdefault((profile, writes), CapacityLimiter(1 if writes else READERS)):
            return await to_thread.run_sync(work, limiter=self._threads)
