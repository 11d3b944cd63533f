"""The HTTP routes of docs/protocol.md. Every refusal is one line of plain text."""

import errno
import hmac
import json
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse, StreamingResponse
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from rushmore.errors import RushmoreError
from rushmore.service import wire
from rushmore.service.core import ContentService
from rushmore.service.errors import Refused
from rushmore.service.studies import Part

MAX_BODY = 64 << 10
# A full revocation list, in hex, must fit.
MAX_ADMIN_BODY = 1 << 20
ADMIN = "/v1/admin/"
UPLOAD = "/v1/admin/items"
_BINARY = "application/octet-stream"


def make_app(service: ContentService) -> FastAPI:
    """The web application, with the routes for devices, the administrator and extensions."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.add_middleware(_Gate, token=service.folder.token())
    for kind in (RushmoreError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, lambda _, error: _refusal(error))
    _add_device_routes(app, service)
    _add_admin_routes(app, service)
    for extension in service.extensions:
        if extension.routes:
            app.include_router(extension.routes(service.database))
    return app


def _add_device_routes(app: FastAPI, service: ContentService) -> None:
    link = service.link

    @app.get("/v1/certificate")
    async def certificate() -> Response:
        return Response(link.certificate, media_type=_BINARY)

    @app.post("/v1/hello")
    async def hello(request: Request) -> Response:
        return Response(link.hello(await request.body()), media_type=_BINARY)

    @app.post("/v1/grant")
    async def grant(request: Request, part: Part = Part.FRAMES) -> Response:
        size, chunks = await run_in_threadpool(link.grant, await request.body(), part)
        return StreamingResponse(chunks, headers={"Content-Length": str(size)}, media_type=_BINARY)

    @app.post("/v1/stripes")
    async def stripes(request: Request) -> Response:
        sealed = await run_in_threadpool(link.stripes, await request.body())
        return Response(sealed, media_type=_BINARY)

    @app.post("/v1/tell")
    async def tell(request: Request) -> Response:
        reply = await run_in_threadpool(link.tell, await request.body())
        return Response(reply, media_type=_BINARY)

    @app.post("/v1/receipt")
    async def receipt(request: Request) -> Response:
        if await run_in_threadpool(link.receipt, await request.body()):
            return PlainTextResponse("logged", HTTPStatus.CREATED)
        return PlainTextResponse("already logged")


def _add_admin_routes(app: FastAPI, service: ContentService) -> None:
    @app.put(UPLOAD)
    async def publish(id: str, request: Request, replace: bool = False) -> dict[str, Any]:
        size = int(request.headers.get("content-length", 0))
        await run_in_threadpool(service.check_publishable, id, size, replace=replace)
        try:
            with service.store.receiving() as file:
                async for chunk in request.stream():
                    await run_in_threadpool(file.write, chunk)
                return await run_in_threadpool(service.store.keep, id, file, replace=replace)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise Refused("the service's disk is full", HTTPStatus.INSUFFICIENT_STORAGE) from None

    @app.post(ADMIN + "{operation}")
    async def administer(operation: str, request: Request) -> Response:
        try:
            fields = json.loads(await request.body())
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise RushmoreError("the body must be a JSON object")
        answer = await run_in_threadpool(service.call, operation, fields)
        return Response(json.dumps(answer), media_type="application/json")


def _refusal(error: Exception) -> Response:
    status, message = int(HTTPStatus.BAD_REQUEST), str(error)
    if isinstance(error, Refused):
        status = error.status
    elif isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        message = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    headers = {"X-Content-Type-Options": "nosniff"}
    if status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    return PlainTextResponse(message.encode(errors="replace"), status, headers)


class _Gate:
    """Checks the token and the size from a request's head, before any of its body is read."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handler = self._app
        try:
            if scope["type"] == "http":
                self._admit(scope["path"], Headers(scope=scope))
        except Refused as refusal:
            handler = _refusal(refusal)
        await handler(scope, receive, send)

    def _admit(self, path: str, headers: Headers) -> None:
        limit = MAX_BODY
        if path.startswith(ADMIN):
            scheme, _, token = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(token.encode(), self._token):
                raise Refused("the admin token is missing or wrong", HTTPStatus.UNAUTHORIZED)
            limit = wire.MAX_ITEM_SIZE if path == UPLOAD else MAX_ADMIN_BODY
        if "transfer-encoding" in headers:
            raise Refused("send a Content-Length, not chunks", HTTPStatus.LENGTH_REQUIRED)
        if int(headers.get("content-length", 0)) > limit:
            raise Refused(
                f"the body is over the limit of {limit:,} bytes",
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
            )
