"""The routes. Nothing here logs, so no mail text reaches a log."""

import hmac
import json
import os
from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, FastAPI, Request
from fastapi.responses import JSONResponse, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from smartreply.errors import SmartReplyError
from smartreply.lines import id_of, learned_line, read_json, result_line
from smartreply.mail.email import FieldError, email_from_json
from smartreply.mail.limits import MAX_MESSAGE_BYTES, LimitError, check_limit
from smartreply.server.schemas import LEARN, SUGGEST, Problem, Suggested
from smartreply.server.suggesters import Suggesters

LOOPBACK = ("localhost", "127.0.0.1", "::1")
Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def create_app(suggesters: Suggesters, token: str | None = None, host: str = "localhost") -> FastAPI:
    async def admit(request: Request, credentials: Credentials) -> None:
        if token:
            if not (credentials and hmac.compare_digest(credentials.credentials.encode(), token.encode())):
                raise HTTPException(401, "a valid bearer token is required", {"WWW-Authenticate": "Bearer"})
        # Without a token, a web page in the user's browser could otherwise read or teach a profile.
        elif "origin" in request.headers or request.url.hostname not in (*LOOPBACK, host):
            raise HTTPException(403, "without a token, only programs that address this server as localhost are served")

    # The interactive pages would load scripts from elsewhere.
    app = FastAPI(title="smartreply", version=version("smartreply"), docs_url=None, redoc_url=None)
    for kind in (SmartReplyError, HTTPException, ClientDisconnect):
        app.add_exception_handler(kind, _problem)
    guarded: dict[str, Any] = {"dependencies": [Depends(admit)], "responses": {"4XX": {"model": Problem}}}
    cores = CapacityLimiter(os.cpu_count() or 1)

    async def answer(request: Request, work: Callable[[bytes], dict[str, Any]]) -> Response:
        return _Json(await to_thread.run_sync(work, await _body(request), limiter=cores))

    @app.post("/v1/suggest", response_model=Suggested, openapi_extra=SUGGEST, **guarded)
    async def suggest(request: Request, profile: str | None = None, force: str = "false") -> Response:
        """Three replies, or the reason for silence. A raw message gives `profile` and `force` in the query."""

        def work(body: bytes) -> dict[str, Any]:
            is_raw = request.headers.get("content-type", "").lower().startswith("message/rfc822")
            fields = {} if is_raw else read_json(body)
            email = body if is_raw else email_from_json(fields)
            forced = fields.get("force", {"true": True, "false": False}.get(force, force))
            if not isinstance(forced, bool | None):
                raise FieldError("force", "must be true or false")
            suggester = suggesters.get(fields.get("profile", profile))
            return result_line(suggester.suggest(email, force=bool(forced)), id_of(fields))

        return await answer(request, work)

    @app.post("/v1/learn", openapi_extra=LEARN, **guarded)
    async def learn(request: Request, profile: str | None = None) -> Response:
        """Learn from the reply that the user sent."""

        def work(body: bytes) -> dict[str, Any]:
            fields = read_json(body)
            name = fields.get("profile", profile) if isinstance(fields, dict) else profile
            return learned_line(suggesters.get(name), fields)

        return await answer(request, work)

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    return app


class _Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        """In ASCII, since a caller's id may hold half a surrogate pair."""
        return json.dumps(content).encode()


async def _body(request: Request) -> bytes:
    check_limit(int(request.headers.get("content-length", 0)), MAX_MESSAGE_BYTES, "bytes")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        check_limit(len(body), MAX_MESSAGE_BYTES, "bytes")
    return bytes(body)


def _problem(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _Json({"error": error.detail, "field": None}, error.status_code, error.headers)
    status = 413 if isinstance(error, LimitError) else 422 if isinstance(error, FieldError) else 400
    return _Json({"error": str(error), "field": getattr(error, "field", None)}, status)
