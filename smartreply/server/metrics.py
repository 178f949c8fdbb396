"""Counts and times for Prometheus. Every label is one of a few fixed words, so none tells of mail or of a user."""

import threading
from collections import OrderedDict
from time import perf_counter

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from smartreply.mail.email import Email
from smartreply.mail.names import known_names
from smartreply.profile.lessons import own_words
from smartreply.results import Result
from smartreply.text.tokens import normalize

REMEMBERED_OFFERS = 20_000


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("smartreply_requests", "Requests answered.", ["route", "code"], registry=registry)
        self.seconds = Histogram("smartreply_request_seconds", "Time to answer.", ["route"], registry=registry)
        self._results = Counter("smartreply_results", "Messages, by status.", ["status"], registry=registry)
        self._replies = Counter(
            "smartreply_replies", "Learned replies to mail that had suggestions.", ["wording"], registry=registry
        )
        for wording in ("suggested", "own"):
            self._replies.labels(wording)
        self._offers: OrderedDict[int, tuple[int, ...]] = OrderedDict()
        """Hashes only: of a user's message, and of what was suggested for it."""
        self._lock = threading.Lock()

    def suggested(self, profile: str | None, email: Email, result: Result) -> None:
        self._results.labels(result.status).inc()
        if result.suggestions:
            wordings = tuple(_wording(Email(suggestion.text), email) for suggestion in result.suggestions)
            with self._lock:
                self._offers[_key(profile, email)] = wordings
                if len(self._offers) > REMEMBERED_OFFERS:
                    self._offers.popitem(last=False)

    def learned(self, profile: str | None, email: Email, sent: Email) -> None:
        """An offer counts once, so a retry does not count again."""
        with self._lock:
            offered = self._offers.pop(_key(profile, email), None)
        if offered:
            self._replies.labels("suggested" if _wording(sent, email) in offered else "own").inc()


def _key(profile: str | None, email: Email) -> int:
    return hash((profile, email.text))


def _wording(reply: Email, answering: Email) -> int:
    return hash(normalize(own_words(reply, known_names(answering))))


def measured(app: ASGIApp, metrics: Metrics) -> ASGIApp:
    async def measuring(scope: Scope, receive: Receive, send: Send) -> None:
        start, code = perf_counter(), 500

        async def noting(message: Message) -> None:
            nonlocal code
            code = message.get("status", code)
            await send(message)

        try:
            await app(scope, receive, noting)
        finally:
            if route := scope.get("route"):
                metrics.requests.labels(route.path, code).inc()
                metrics.seconds.labels(route.path).observe(perf_counter() - start)

    return measuring
