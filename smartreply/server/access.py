"""Who may call the server, and pairing with a mail client on the same machine."""

import hmac
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from filelock import FileLock

from smartreply.atomic import write_atomically

LOOPBACK = ("localhost", "127.0.0.1", "::1")
Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


@dataclass(frozen=True)
class Access:
    token: str | None = field(default=None, repr=False)
    host: str = "localhost"
    paired_port: int | None = None

    async def admit(self, request: Request, credentials: Credentials) -> None:
        if self.token:
            if not (credentials and hmac.compare_digest(credentials.credentials.encode(), self.token.encode())):
                raise HTTPException(401, "a valid bearer token is required", {"WWW-Authenticate": "Bearer"})
        # Without a token, a web page in the user's browser could otherwise read or teach a profile.
        elif "origin" in request.headers or request.url.hostname not in (*LOOPBACK, self.host):
            raise HTTPException(403, "without a token, only programs that address this server as localhost are served")

    @property
    def pairing_code(self) -> str:
        return f"{self.paired_port}-{self.token}"

    def proof(self, challenge: str) -> str:
        """Shows a client, before it sends mail, that this is its server and no other program that took the port."""
        if self.paired_port is None:
            raise HTTPException(404, "this server was not started with --pair")
        return hmac.digest(self.pairing_code.encode(), challenge.encode(), "sha256").hex()


def kept_token(file: Path) -> str:
    """Made on first use, so that a client stays paired over restarts."""
    with FileLock(f"{file}.lock"):
        if not (file.exists() and file.stat().st_size):
            write_atomically(file, secrets.token_hex(16).encode())
            file.chmod(0o600)
        return file.read_text().strip()
