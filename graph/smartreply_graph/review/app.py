"""The review page's routes."""

import secrets
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from fastapi import Body, FastAPI, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, PlainTextResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, PackageLoader, StrictUndefined

from smartreply.errors import SmartReplyError
from smartreply.mail.limits import MAX_MESSAGE_BYTES, check_limit
from smartreply.model.responses import MAX_CHARACTERS
from smartreply.results import REASONS
from smartreply.server.app import NO_TELEMETRY
from smartreply.text.tone import TONES
from smartreply_graph.curation import Curated
from smartreply_graph.review import listings, trial
from smartreply_graph.review.access import guarded
from smartreply_graph.review.editing import Edit, StaleError, current, difference, editing, propagate_again, undo
from smartreply_graph.review.listings import View
from smartreply_graph.review.performing import Action, perform, state
from smartreply_graph.review.reasons import Reasons
from smartreply_graph.review.texts import intent_name

_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.globals.update(state=state, max_characters=MAX_CHARACTERS, silences=REASONS, tones=TONES)
_TEMPLATES.filters["number"] = "{:,}".format

Asked = Annotated[View, Query()]


def create_app(work: Path, secret: str, profile: Path | None = None) -> FastAPI:
    app = FastAPI(openapi_url=None, telemetry=NO_TELEMETRY)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for failure in (SmartReplyError, OSError, RequestValidationError):
        app.add_exception_handler(failure, _refuse)
    _add_pages(app, work, f"/{secret}/")
    _add_actions(app, work, profile)
    return guarded(app, secret)


def _add_pages(app: FastAPI, work: Path, root: str) -> None:
    reasons = lru_cache(maxsize=1)(Reasons)

    def page(template: str, curated: Curated, view: View, **context: Any) -> HTMLResponse:
        intents, reseeded = listings.summaries(curated), listings.has_other_seeds(curated)
        return _render(template, root=root, curated=curated, view=view, intents=intents, reseeded=reseeded, **context)

    @app.get("/")
    def overview(view: Asked) -> Response:
        curated = current(work)
        if view.q.strip():
            return page("search", curated, view, replies=listings.search(curated, view))
        return page("overview", curated, view, served=curated.served(), landmarks=listings.landmarks(curated))

    @app.get("/intents/{name}")
    def intent(name: str) -> Response:
        curated = current(work)
        if name not in curated.intents:
            return RedirectResponse(f"{root}intents/{new}" if (new := curated.decisions.merged.get(name)) else root)
        return page("intent", curated, View(), name=name, reasons=reasons(curated.found).within(curated, name))

    @app.get("/queue")
    def queue(view: Asked) -> Response:
        curated = current(work)
        return page(
            "queue", curated, view, groups=listings.queue(curated, view), filters=listings.filters(curated, view)
        )

    @app.get("/uncovered")
    def uncovered(view: Asked) -> Response:
        curated = current(work)
        return page("uncovered", curated, view, replies=listings.uncovered(curated, view))

    @app.get("/decisions")
    def decisions(view: Asked) -> Response:
        curated = current(work)
        return page("decisions", curated, view, replies=listings.decided(curated, view))

    @app.get("/try")
    def paste_box() -> Response:
        return page("try", current(work), View())


def _add_actions(app: FastAPI, work: Path, profile: Path | None) -> None:
    edits: dict[str, Edit] = {}

    @app.post("/act")
    def act(action: Action) -> dict[str, Any]:
        with editing(work) as curated:
            before, known = curated.decisions.snapshot(), set(curated.replies)
            done = perform(curated, action)
        edits[token := secrets.token_hex(8)] = difference(before, curated.decisions)
        states = {id: state(reply) for id, reply in curated.replies.items() if id in action.seen or id not in known}
        new_name = intent_name(action.text) if action.kind in ("rename", "merge") else ""
        return {"done": done, "token": token, "states": states, "intent": new_name}

    @app.post("/undo")
    def take_back(token: Annotated[str, Body(embed=True)]) -> dict[str, Any]:
        if token not in edits:
            raise StaleError("that cannot be undone any more; take it back under Decisions")
        with editing(work) as curated:
            undo(curated, edits[token])
        ids = [key for _, key in edits[token] if key in curated.replies]
        return {"states": {id: state(curated.replies[id]) for id in ids}}

    @app.post("/propagate")
    def propagate() -> Response:
        return _render("moved", moves=propagate_again(work))

    @app.post("/try")
    async def explain(request: Request, options: Annotated[trial.Options, Query()]) -> Response:
        check_limit(int(request.headers.get("content-length", 0)), MAX_MESSAGE_BYTES, "bytes")
        explanation = await run_in_threadpool(trial.explain, work, profile, await request.body(), options)
        return _render("explanation", explanation=explanation, forced=options.force)


def _refuse(_request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        error = SmartReplyError(f"{fault['loc'][-1]}: {fault['msg']}")
    return PlainTextResponse(str(error).encode(errors="replace"), 409 if isinstance(error, StaleError) else 400)


def _render(template: str, **context: Any) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(f"{template}.html").render(context).encode(errors="replace"))
