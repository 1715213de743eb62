"""The application: its addresses, what every request must pass, and listening."""

import logging
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import quote, urlencode

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from collodb import errors
from collodb.errors import CollodbError
from collodb.index import Index
from collodb.web import api, explorer
from collodb.web.access import Access, RefusalError
from collodb.web.calls import Limits
from collodb.web.openapi import openapi
from collodb.web.service import FAULT, Service

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        b"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"private, no-cache"),
]
_READING_MB = 16
"""The largest body of a request that carries no token."""
_STATUSES = {
    errors.NotFoundError: 404,
    errors.LimitError: 422,
    errors.SourceError: 422,
    errors.ConflictError: 409,
    errors.LockError: 503,
    errors.StorageError: 500,
}

_log = logging.getLogger("collodb")


def create_app(index: Index, access: Access, limits: Limits) -> Starlette:
    service = Service(index, access, limits)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        service.readers.stop()

    app = Starlette(
        routes=[
            Route("/api/documents", api.documents, methods=list(api.DOCUMENTS)),
            Route("/api/health", api.health),
            Route("/api/{verb}", api.verb, methods=["GET", "POST"]),
            Route("/openapi.json", openapi),
            Route("/health", api.health),
            Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
            *explorer.ROUTES,
        ],
        lifespan=lifespan,
        middleware=[Middleware(_Gate, service=service)],
        exception_handlers=dict.fromkeys(
            (CollodbError, HTTPException, ClientDisconnect, Exception), _failed
        ),
    )
    app.state.service = service
    return app


async def _failed(request: Request, error: Exception) -> Response:
    if isinstance(error, RefusalError):
        code, message = error.status, str(error)
    elif isinstance(error, CollodbError):
        code = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 400)
        message = str(error)
    elif isinstance(error, HTTPException):
        code, message = error.status_code, error.detail.rstrip(".") + "."
    elif isinstance(error, ClientDisconnect):
        code, message = 400, "The request was cut short."
    else:
        code, message = 500, FAULT
    if "text/html" in request.headers.get("accept", "") and "/api/" not in request.scope["path"]:
        response = explorer.failure(code, message)
    else:
        response = api.json_response({"error": message}, code)
    if code == 401:
        response.headers["www-authenticate"] = "Bearer"
    return response


class _Gate:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self.app, self.access, self.limits = app, service.access, service.limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        request, size = Request(scope), 0
        megabytes = self.limits.upload_mb
        remedy = "Send less at a time, or raise --upload-limit."
        if megabytes > _READING_MB and not self.access.has_token(request):
            megabytes, remedy = _READING_MB, "Send less at a time."
        too_large = RefusalError(413, f"A request may hold {megabytes:,} MB. {remedy}")

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > megabytes * 10**6 and message.get("body"):
                raise too_large
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            app = self._admit(request) or self.app
            if int(request.headers.get("content-length", 0)) > megabytes * 10**6:
                raise too_large
        except RefusalError as error:
            app = await _failed(request, error)
        await app(scope, counted, with_headers)

    def _admit(self, request: Request) -> Response | None:
        path = request.scope["path"]
        self.access.require_own_site(request)
        if path in ("/health", "/api/health") or path.startswith("/static/"):
            return None
        if "token" in request.query_params and not path.startswith("/api/"):
            if not self.access.is_token(request.query_params["token"]):
                raise RefusalError(401, "That is not the token. `collodb serve` printed it.")
            # The token leaves the address, so that the address can be shared.
            rest = urlencode([p for p in request.query_params.multi_items() if p[0] != "token"])
            response = RedirectResponse("/" + quote(path.strip("/")) + "?" * bool(rest) + rest, 303)
            response.set_cookie(*self.access.cookie, httponly=True, samesite="lax")
            return response
        if self.access.is_exposed:
            self.access.require_token(request)
        return None


def run(
    index: Index,
    host: str,
    port: int,
    access: Access,
    limits: Limits,
    ready: Callable[[str], object],
) -> None:
    if index.path.exists() or not access.allows_writes:
        index.info()  # a file that is no index is better refused now than at each request
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise CollodbError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = socket.gethostname() if host in ("0.0.0.0", "::") else host
    address = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"
    needs_token = access.is_exposed or access.allows_writes
    if needs_token and access.is_token_new:
        address += f"?token={access.token}"
    config = uvicorn.Config(
        create_app(index, access, limits),
        ws="none",
        log_level="warning",
        server_header=False,
        timeout_keep_alive=75,  # longer than clients and proxies keep an idle connection
        timeout_graceful_shutdown=5,
    )
    ready(address)
    if needs_token and not access.is_token_new:
        _log.warning("The token is COLLODB_TOKEN. In a browser, add ?token=... to the address.")
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
