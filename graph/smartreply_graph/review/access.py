"""Who may use the page: the browser that was given its address, and no other account or site."""

import secrets
from collections.abc import Awaitable, Callable

from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse

from smartreply.server.app import NO_TELEMETRY

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def guarded(pages: FastAPI, secret: str) -> FastAPI:
    """The pages under /SECRET/. A cookie would not do, since a browser sends it to every port of the machine."""
    app = FastAPI(openapi_url=None, telemetry=NO_TELEMETRY)
    app.mount(f"/{secret}", pages)

    @app.middleware("http")
    async def guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        host = request.headers.get("host", "")
        if host.partition(":")[0] not in ("127.0.0.1", "localhost"):
            return PlainTextResponse("refused: foreign Host", 403)
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("refused: foreign Origin", 403)
        if not secrets.compare_digest(request.scope["path"][1:].partition("/")[0].encode(), secret.encode()):
            return PlainTextResponse("refused: open the whole address that `smartreply review` last printed", 403)
        response = await proceed(request)
        response.headers.update(_HEADERS)
        return response

    return app
