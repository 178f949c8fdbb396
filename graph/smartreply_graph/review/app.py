"""The review page's routes."""

import secrets
from collections.abc import Awaitable, Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, PlainTextResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import BaseModel

from smartreply import Suggester
from smartreply.errors import SmartReplyError
from smartreply.model.responses import Polarity
from smartreply_graph import members
from smartreply_graph.curation import Curated
from smartreply_graph.decisions import read_decisions
from smartreply_graph.review import actions, listings
from smartreply_graph.review.editing import Edit, editing, propagate_again, undo
from smartreply_graph.review.reasons import Reasons

ROWS_SHOWN = 200
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


class Action(BaseModel):
    kind: Literal[
        "approve", "block", "clear", "seed", "reword", "move", "split", "add", "rename", "merge", "polarity", "undo"
    ]
    ids: list[str] = []
    intent: str = ""
    text: str = ""
    """The new wording, the other intent's name, or the token of the edit to undo."""
    polarity: Polarity = "neutral"


class Pasted(BaseModel):
    text: str
    force: bool = False


def create_app(work: Path) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.middleware("http")(_guard)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for failure in (SmartReplyError, OSError, RequestValidationError):
        app.add_exception_handler(failure, _refuse)
    _add_pages(app, work)
    _add_actions(app, work)
    return app


def _add_pages(app: FastAPI, work: Path) -> None:
    @lru_cache(maxsize=1)
    def load(_version: object) -> tuple[members.ResponseSet, Reasons]:
        found = members.read_set(work / "responses")
        return found, Reasons(found)

    def read() -> tuple[Curated, Reasons]:
        """The set is kept until a build or a propagation replaces its file. The decisions are always read anew."""
        file = (work / "responses" / members.FILE).stat()
        found, reasons = load((file.st_ino, file.st_mtime_ns))
        return Curated(found, read_decisions(work)), reasons

    def page(template: str, curated: Curated, **context: Any) -> HTMLResponse:
        shared = {"curated": curated, "intents": listings.summaries(curated), "limit": ROWS_SHOWN, "query": ""}
        return _render(template, **shared | context)

    read()  # So that the first page does not wait for the graph.

    @app.get("/")
    def overview(q: str = "") -> Response:
        curated, _ = read()
        if q.strip():
            return page("search", curated, query=q, replies=listings.search(curated, q))
        return page("overview", curated, coverage=listings.coverage(curated), landmarks=listings.landmarks(curated))

    @app.get("/intents/{name}")
    def intent(name: str) -> Response:
        curated, reasons = read()
        if name not in curated.intents:
            return RedirectResponse(f"/intents/{new}" if (new := curated.decisions.merged.get(name)) else "/")
        return page("intent", curated, name=name, reasons=reasons.within(curated, name))

    @app.get("/queue")
    def queue() -> Response:
        curated, _ = read()
        return page("queue", curated, replies=listings.queue(curated))

    @app.get("/uncovered")
    def uncovered() -> Response:
        curated, _ = read()
        return page("uncovered", curated, replies=listings.uncovered(curated))

    @app.get("/try")
    def paste_box() -> Response:
        return page("try", read()[0])


def _add_actions(app: FastAPI, work: Path) -> None:
    edits: dict[str, Edit] = {}

    @app.post("/act")
    def act(action: Action) -> dict[str, str]:
        token = secrets.token_hex(8)
        with editing(work) as curated:
            before = curated.decisions.snapshot()
            _perform(curated, action, edits)
        edits[token] = Edit(before, curated.decisions)
        return {"undo": token}

    @app.post("/propagate")
    def propagate() -> Response:
        return _render("moved", moves=propagate_again(work))

    @app.post("/try")
    def explain(pasted: Pasted) -> Response:
        explanation = Suggester.load(work / "model").explain(pasted.text, force=pasted.force)
        return _render("explanation", explanation=explanation)


def _perform(curated: Curated, action: Action, edits: dict[str, Edit]) -> None:
    match action.kind:
        case "approve":
            actions.set_status(curated, action.ids, "approved")
        case "block":
            actions.set_status(curated, action.ids, "blocked")
        case "clear":
            actions.set_status(curated, action.ids, "unreviewed")
        case "seed":
            actions.make_seed(curated, action.ids)
        case "reword" if len(action.ids) == 1:
            actions.reword(curated, action.ids[0], action.text)
        case "reword":
            raise SmartReplyError("replies are reworded one at a time")
        case "move":
            curated.intent(actions.intent_name(action.text))  # A slip of the finger must not found an intent.
            actions.move(curated, action.ids, action.text)
        case "split":
            actions.split(curated, action.ids, action.text)
        case "add":
            actions.add(curated, action.text, action.intent)
        case "rename":
            actions.rename(curated, action.intent, action.text)
        case "merge":
            actions.merge(curated, action.intent, action.text)
        case "polarity":
            actions.set_polarity(curated, action.intent, action.polarity)
        case "undo" if action.text in edits:
            undo(curated.decisions, edits[action.text])
        case "undo":
            raise SmartReplyError("that was done before `smartreply review` was last started, so it cannot be undone")


async def _guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
    """Any web site can make a browser call this port: by its own name after DNS rebinding, or across origins."""
    host = request.headers.get("host", "")
    if host.partition(":")[0] not in ("127.0.0.1", "localhost"):
        return PlainTextResponse("refused: foreign Host", 403)
    if request.headers.get("origin", f"http://{host}") != f"http://{host}":
        return PlainTextResponse("refused: foreign Origin", 403)
    response = await proceed(request)
    response.headers.update(_HEADERS)
    return response


def _refuse(_request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        error = SmartReplyError(f"{fault['loc'][-1]}: {fault['msg']}")
    return PlainTextResponse(str(error).encode(errors="replace"), 400)


def _render(template: str, **context: Any) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(f"{template}.html").render(context).encode(errors="replace"))
