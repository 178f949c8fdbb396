"""The routes. Nothing here logs, so no mail text reaches a log."""

import json
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from typing import Annotated, Any

from anyio import BrokenWorkerProcess
from fastapi import Depends, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic.json_schema import models_json_schema
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from smartreply.errors import SmartReplyError
from smartreply.lines import result_line
from smartreply.mail.email import FieldError
from smartreply.mail.limits import LimitError
from smartreply.server.access import Access
from smartreply.server.answers import Learned, Problem, Suggested
from smartreply.server.lanes import Lanes
from smartreply.server.metrics import Metrics, measured
from smartreply.server.schemas import Learn, Options, Suggest, Whose, field_error, read_request
from smartreply.server.suggesters import Suggesters

RAW = "message/rfc822"
SCHEMA = "#/components/schemas/{model}"
# FastAPI would hand requests and their errors to any OpenTelemetry collector that the environment names.
NO_TELEMETRY: Any = dict.fromkeys(("tracing", "metrics", "logs", "auto_configure"), False)


def create_app(suggesters: Suggesters, access: Access) -> FastAPI:
    # The interactive pages would load scripts from elsewhere.
    app = FastAPI(
        title="smartreply", version=version("smartreply"), docs_url=None, redoc_url=None, telemetry=NO_TELEMETRY
    )
    lanes, metrics = Lanes(), Metrics()
    app.add_middleware(measured, metrics)
    for kind in (SmartReplyError, HTTPException, RequestValidationError, ClientDisconnect, BrokenWorkerProcess):
        app.add_exception_handler(kind, _problem)
    problems: Any = {"4XX": {"model": Problem}}
    guarded: dict[str, Any] = {"dependencies": [Depends(access.admit)], "responses": problems}

    @app.post("/v1/suggest", response_model=Suggested, openapi_extra=_body(Suggest, RAW), **guarded)
    async def suggest(request: Request, query: Annotated[Options, Query()]) -> Response:
        """Three replies, or the reason for silence. A raw message gives its options in the query."""

        def work() -> Response:
            options = asked.options
            result = suggesters.get(options.profile, options.me).suggest(
                asked.email, force=bool(options.force), tone=options.tone, candidates=asked.candidates
            )
            metrics.suggested(options.profile, asked.email, result)
            return _Json(result_line(result, asked.id))

        is_raw = request.headers.get("content-type", "").lower().startswith(RAW)
        async with lanes.received(request, partial(read_request, Suggest, query, is_raw)) as asked:
            return await lanes.run(work, asked.options.profile)

    @app.post("/v1/learn", response_model=Learned, openapi_extra=_body(Learn), **guarded)
    async def learn(request: Request, query: Annotated[Options, Query()]) -> Response:
        """Learn from the reply that the user sent."""

        def work() -> Response:
            assert asked.sent is not None
            suggesters.get(asked.options.profile, asked.options.me).learn(asked.email, asked.sent, asked.id)
            metrics.learned(asked.options.profile, asked.email, asked.sent)
            return _Json(asdict(Learned(asked.id)))

        async with lanes.received(request, partial(read_request, Learn, query, False)) as asked:
            return await lanes.run(work, asked.options.profile, writes=True)

    @app.delete("/v1/profile", **guarded)
    async def erase(query: Annotated[Whose, Query()]) -> dict[str, str]:
        """Overwrite what a profile holds, and delete its file. Erasing a profile that does not exist is no error."""
        await lanes.run(partial(suggesters.erase, query.profile), query.profile, writes=True)
        return {"status": "erased"}

    @app.get("/v1/pair", responses=problems)
    async def pair(challenge: str) -> dict[str, str]:
        """Under `--pair`: the HMAC-SHA256 of the challenge, keyed with the pairing code."""
        return {"proof": access.proof(challenge)}

    @app.get("/metrics", response_class=PlainTextResponse, **guarded)
    async def prometheus() -> Response:
        """Counts and times, in the text format of Prometheus."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    @app.get("/healthz")
    def healthz() -> dict[str, str]:
        """`model` changes whenever the model that answers does."""
        return {"status": "ok", "model": suggesters.version}

    _, bodies = models_json_schema([(Suggest, "validation"), (Learn, "validation")], ref_template=SCHEMA)
    app.openapi()["components"]["schemas"] |= bodies["$defs"]
    return app


def _body(kind: type[Suggest], *raw_types: str) -> dict[str, Any]:
    """The routes read their bodies themselves, since FastAPI would read one of any size, and in the event loop."""
    content = {"application/json": {"schema": {"$ref": SCHEMA.format(model=kind.__name__)}}}
    content |= dict.fromkeys(raw_types, {"schema": {"type": "string", "format": "binary"}})
    return {"requestBody": {"required": True, "content": content}}


class _Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        """In ASCII, since a caller's id may hold half a surrogate pair."""
        return json.dumps(content).encode()


async def _problem(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _Json(asdict(Problem(error.detail)), error.status_code, error.headers)
    if isinstance(error, BrokenWorkerProcess):
        return _Json(asdict(Problem("the process that reads large messages was stopped; try again")), 503)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        error = field_error(first | {"loc": first["loc"][1:]})
    status = 413 if isinstance(error, LimitError) else 422 if isinstance(error, FieldError) else 400
    return _Json(asdict(Problem(str(error), getattr(error, "field", None))), status)
