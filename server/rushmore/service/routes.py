"""The HTTP routes of docs/protocol.md. Every refusal is one line of plain text."""

import json
import shutil
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, PlainTextResponse, StreamingResponse
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from rushmore.errors import RushmoreError
from rushmore.service import audit, catalogue, gate, metrics, updates
from rushmore.service.console import pages
from rushmore.service.console.oidc import Provider
from rushmore.service.core import ContentService
from rushmore.service.errors import disk_full
from rushmore.service.fields import MAX_SECONDS, Json
from rushmore.service.pacs import stow
from rushmore.service.shelf import ITEM
from rushmore.service.studies import Part

_LEAST_FREE = 16 << 20
_BINARY = "application/octet-stream"


class _Bytes(Response):
    media_type = _BINARY


def _body(kind: str, schema: Json) -> Json:
    return {"requestBody": {"required": True, "content": {kind: {"schema": schema}}}}


_TAKES_BYTES = _body(_BINARY, {"type": "string", "format": "binary"})
# It only tells the OpenAPI description what the gate asks for.
_NEEDS_TOKEN = [Depends(HTTPBearer(auto_error=False))]


def make_app(service: ContentService, rate: float, provider: Provider | None = None) -> FastAPI:
    """The web application. `rate` is the requests a second that one address may make."""
    app = FastAPI(
        title="Rushmore content service",
        version="1",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.add_middleware(gate.Gate, callers=service.access, rate=rate)
    for kind in (RushmoreError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, lambda _, error: gate.refusal(error))
    app.include_router(_device_routes(service))
    app.include_router(_admin_routes(service), dependencies=_NEEDS_TOKEN)
    app.include_router(stow.routes(service), dependencies=_NEEDS_TOKEN)
    app.include_router(_operator_routes(service))
    app.include_router(pages.routes(service, provider), include_in_schema=False)
    for extension in service.extensions:
        if extension.routes:
            app.include_router(extension.routes(service.database))
    return app


def _device_routes(service: ContentService) -> APIRouter:
    link, router = service.link, APIRouter(tags=["devices"], default_response_class=_Bytes)

    @router.get("/v1/certificate")
    def certificate() -> Response:
        """The deployment's certificate for the service's link key."""
        return _Bytes(link.certificate)

    @router.post("/v1/hello", openapi_extra=_TAKES_BYTES)
    async def hello(request: Request) -> Response:
        """From a handshake's first message to its second."""
        return _Bytes(await run_in_threadpool(link.hello, await request.body()))

    @router.post("/v1/grant", openapi_extra=_TAKES_BYTES)
    async def grant(request: Request, part: Part = Part.FRAMES) -> Response:
        """From a device's evidence to a grant, and then the sealed item."""
        size, chunks = await run_in_threadpool(link.grant, await request.body(), part)
        return StreamingResponse(chunks, headers={"Content-Length": str(size)}, media_type=_BINARY)

    @router.get("/v1/trust")
    def trust() -> Response:
        """A challenge, the keyring, the signed time and the revocation list."""
        return _Bytes(service.syncing.news())

    @router.post("/v1/report", openapi_extra=_TAKES_BYTES)
    async def report(request: Request) -> Response:
        """From a device's report to the offer of an image, or to nothing."""
        return _Bytes(await run_in_threadpool(service.syncing.report, await request.body()))

    @router.get("/v1/images/{digest}")
    def image(digest: str) -> Response:
        """An image that has been offered, by its SHA-256."""
        return FileResponse(updates.path_of(service.folder, digest), media_type=_BINARY)

    @router.post("/v1/stripes", openapi_extra=_TAKES_BYTES)
    async def stripes(request: Request) -> Response:
        """Some of a study's sealed stripes."""
        return _Bytes(await run_in_threadpool(link.stripes, await request.body()))

    @router.post("/v1/tell", openapi_extra=_TAKES_BYTES)
    async def tell(request: Request) -> Response:
        """From an app's one message about an item to the sealed reply."""
        return _Bytes(await run_in_threadpool(link.tell, await request.body()))

    @router.post("/v1/receipt", openapi_extra=_TAKES_BYTES, response_class=PlainTextResponse)
    async def receipt(request: Request) -> Response:
        """Logs a signed receipt."""
        if await run_in_threadpool(link.receipt, await request.body()):
            return PlainTextResponse("logged", HTTPStatus.CREATED)
        return PlainTextResponse("already logged")

    return router


def _admin_routes(service: ContentService) -> APIRouter:
    router = APIRouter(tags=["administration"])

    @router.put(gate.UPLOAD, openapi_extra=_TAKES_BYTES)
    async def publish(
        id: str,
        request: Request,
        replace: bool = False,
        seconds: Annotated[int | None, Query(ge=1, le=MAX_SECONDS)] = None,
    ) -> dict[str, Any]:
        """Publishes a sealed file, which is deleted after `seconds` if those are given."""
        size, store = int(request.headers.get("content-length", 0)), service.store
        await run_in_threadpool(service.check_publishable, id, size, replace=replace)
        try:
            with store.shelf.reserving(ITEM) as path, path.open("x+b") as file:
                async for chunk in request.stream():
                    await run_in_threadpool(file.write, chunk)
                with audit.acting(request.state.caller.name):
                    return await run_in_threadpool(
                        store.keep, id, file, replace=replace, seconds=seconds
                    )
        finally:
            await run_in_threadpool(store.shelf.sweep)

    @router.put(gate.IMAGES, openapi_extra=_TAKES_BYTES)
    async def offer_image(group: str, request: Request) -> dict[str, Any]:
        """Offers a boot.fit to a group of devices."""
        with updates.receiving(service.folder) as file:
            async for chunk in request.stream():
                await run_in_threadpool(file.write, chunk)
            with audit.acting(request.state.caller.name):
                return await run_in_threadpool(
                    updates.publish, service.folder, service.database, group, file
                )

    def endpoint(operation: str) -> Callable[[Request], Awaitable[Response]]:
        async def administer(request: Request) -> Response:
            try:
                fields = json.loads(await request.body())
            except (ValueError, RecursionError):
                fields = None
            if not isinstance(fields, dict):
                raise RushmoreError("the body must be a JSON object")
            name = request.path_params.get("operation", operation)
            answer = await run_in_threadpool(service.call, name, fields, request.state.caller)
            return Response(json.dumps(answer), media_type="application/json")

        return administer

    for name in service.operations:
        listed = catalogue.OPERATIONS.get(name, catalogue.Listed(name))
        router.post(
            gate.ADMIN + name,
            operation_id=name,
            summary=listed.summary,
            description=f"Roles: {', '.join(('administrator', *listed.roles))}.",
            openapi_extra=_body("application/json", listed.schema()),
        )(endpoint(name))
    router.post(gate.ADMIN + "{operation}", include_in_schema=False)(endpoint(""))
    return router


def _operator_routes(service: ContentService) -> APIRouter:
    router = APIRouter(tags=["operation"], default_response_class=PlainTextResponse)

    @router.get("/health")
    def health() -> str:
        """200 if the database answers and the disk has room."""
        service.database.at_once("SELECT 1 FROM owner")
        if shutil.disk_usage(service.folder.items_path).free < _LEAST_FREE:
            raise disk_full()
        return "ok"

    @router.get(gate.METRICS, dependencies=_NEEDS_TOKEN)
    def figures() -> Response:
        """For Prometheus."""
        return Response(metrics.report(service), media_type=CONTENT_TYPE_LATEST)

    return router
