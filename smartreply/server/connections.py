"""Uvicorn, with a bound on connections and on how long a client may keep one waiting. It has neither by itself."""

import asyncio
import os
import socket
from time import monotonic
from typing import Any, cast

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

PATIENCE, PATIENCE_WHEN_FULL = 10.0, 0.5
"""The seconds that a client may fall behind."""
BYTES_A_SECOND = 16 * 2**10
"""A client that sends at this rate does not fall behind."""
MAX_CONNECTIONS = 1024


class Connection(H11Protocol):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._on_time_at = monotonic()

    def data_received(self, data: bytes) -> None:
        self._on_time_at = min(monotonic(), self._on_time_at + len(data) / BYTES_A_SECOND)
        super().data_received(data)

    def on_response_complete(self) -> None:
        self._on_time_at = monotonic()
        super().on_response_complete()

    def drop_if_behind(self, patience: float) -> None:
        is_answering = self.cycle and not (self.cycle.more_body or self.cycle.response_complete)
        if (is_answering or self.flow.read_paused) and not self.flow.write_paused:
            self._on_time_at = monotonic()  # The wait is ours.
        elif monotonic() - self._on_time_at > patience:
            self.transport.abort()


class Server(uvicorn.Server):
    """Clients beyond the bound wait in the queue of the listening socket."""

    def __init__(self, app: ASGIApp, listener: socket.socket) -> None:
        settings: dict[str, Any] = {"log_level": "error", "access_log": False, "timeout_graceful_shutdown": 30}
        super().__init__(uvicorn.Config(app, ws="none", loop="asyncio", proxy_headers=False, **settings))
        self._listener = listener
        # Profiles and the model need descriptors too.
        descriptors = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else 2 * MAX_CONNECTIONS
        self._room = min(MAX_CONNECTIONS, descriptors * 2 // 3)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup([])
        self._listener.setblocking(False)
        self._accepting = asyncio.create_task(self._accept())

    async def on_tick(self, counter: int) -> bool:
        patience = PATIENCE_WHEN_FULL if self._is_full() else PATIENCE
        for connection in list(self.server_state.connections):
            cast(Connection, connection).drop_if_behind(patience)
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._accepting.cancel()
        await asyncio.wait([self._accepting])
        await super().shutdown([self._listener])

    def _is_full(self) -> bool:
        return len(self.server_state.connections) >= self._room

    async def _accept(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            while self._is_full():
                await asyncio.sleep(0.05)
            try:
                client, _ = await loop.sock_accept(self._listener)
                await loop.connect_accepted_socket(lambda: Connection(self.config, self.server_state, {}), client)
            except OSError:  # The client has left, or the system is out of descriptors.
                await asyncio.sleep(0.05)
