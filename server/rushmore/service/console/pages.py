"""The console's routes. Its pages have no script, and load nothing but their style sheet."""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from importlib import resources
from typing import Annotated, Any

import jinja2
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute
from starlette.datastructures import FormData

from rushmore import keyfile
from rushmore.errors import RushmoreError
from rushmore.names import VIEWER
from rushmore.service import access, catalogue
from rushmore.service.console import tabs
from rushmore.service.console.oidc import Attempt, Provider
from rushmore.service.console.sessions import Sessions, check_origin
from rushmore.service.core import ContentService
from rushmore.service.database import Unavailable
from rushmore.service.errors import Refused
from rushmore.service.gate import CONSOLE

PAGE = 25
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; form-action 'self';"
    " frame-ancestors 'none'; base-uri 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True
)
_TEMPLATES.globals.update(tabs=tabs, allows=catalogue.allows, home=CONSOLE)


def _page(name: str, status: int = HTTPStatus.OK, /, **values: Any) -> Response:
    return HTMLResponse(_TEMPLATES.get_template(f"{name}.html").render(values), status)


def _go_to(place: str) -> Response:
    return RedirectResponse(f"{CONSOLE}/{place}", HTTPStatus.SEE_OTHER)


async def _form(request: Request) -> FormData:
    return await request.form(max_files=0)


Form = Annotated[FormData, Depends(_form)]


def _page_route(has_provider: bool) -> type[APIRoute]:
    class PageRoute(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Any]:
            answer: Callable[[Request], Awaitable[Response]] = super().get_route_handler()

            async def as_page(request: Request) -> Response:
                try:
                    response = await answer(request)
                except Unavailable:
                    raise
                except RushmoreError as error:
                    status = error.status if isinstance(error, Refused) else HTTPStatus.BAD_REQUEST
                    name = "sign-in" if status == HTTPStatus.UNAUTHORIZED else "refusal"
                    response = _page(name, status, message=str(error), has_provider=has_provider)
                response.headers.update(_HEADERS)
                return response

            return as_page

    return PageRoute


def routes(service: ContentService, provider: Provider | None) -> APIRouter:
    """Every one is under /console."""
    router = APIRouter(prefix=CONSOLE, route_class=_page_route(provider is not None))
    sessions = Sessions(service)
    style = (resources.files(__package__) / "templates/console.css").read_bytes()
    router.get("/console.css")(lambda: Response(style, media_type="text/css"))
    for path in ("", "/"):
        router.get(path)(lambda: _go_to("devices"))
    _add_sign_in(router, sessions, provider)

    @router.get("/{tab}")
    def listing(
        request: Request,
        tab: str,
        search: str = "",
        page: Annotated[int, Query(ge=1, le=1 << 30)] = 1,
        done: str = "",
    ) -> Response:
        session = sessions.current(request)
        if tab not in tabs.TABS:
            raise Refused("the console has no such page", HTTPStatus.NOT_FOUND)
        wanted = {"search": search, "offset": (page - 1) * PAGE, "limit": PAGE}
        found = service.call(f"list-{tab}", wanted, session.caller)
        place = {"tab": tab, "search": search, "page": page, "done": tabs.ACTIONS.get(done)}
        return _page("list", session=session, viewer=VIEWER, **place, **found)

    @router.post("/do/{name}")
    def act(request: Request, name: str, form: Form) -> Response:
        session = sessions.posting(request, form)
        if not (action := tabs.ACTIONS.get(name)):
            raise Refused("the console has no such form", HTTPStatus.NOT_FOUND)
        given = tabs.fields_of(name, form)
        if action.warning and "sure" not in form:
            return _page("warning", session=session, name=name, action=action, given=given)
        service.call(action.operation, given, session.caller)
        return _go_to(f"{action.tab}?done={name}")

    return router


def _add_sign_in(router: APIRouter, sessions: Sessions, provider: Provider | None) -> None:
    @router.post("/sign-in")
    def with_token(request: Request, form: Form) -> Response:
        check_origin(request)
        # What is pasted may be a whole token file, whose last word is the token.
        token = keyfile.parse_key(str(form.get("token")).strip()[-64:]) or b""
        response = _go_to("devices")
        sessions.start(request, response, "token", access.digest_of(token.hex()).hex())
        return response

    @router.post("/sign-out")
    def sign_out(request: Request, form: Form) -> Response:
        sessions.end(request, sessions.posting(request, form))
        return _go_to("devices")

    if provider is None:
        return

    @router.get("/provider")
    def to_provider(request: Request) -> Response:
        attempt = Attempt.new(str(request.url.replace(path=f"{CONSOLE}/callback", query="")))
        response = RedirectResponse(provider.sign_in_url(attempt), HTTPStatus.SEE_OTHER)
        sessions.remember(request, response, attempt)
        return response

    @router.get("/callback")
    def from_provider(request: Request, state: str = "", code: str = "") -> Response:
        attempt, response = sessions.recall(request, state), _go_to("devices")
        if not code:
            raise Refused("the identity provider did not sign you in", HTTPStatus.UNAUTHORIZED)
        sessions.start(request, response, "person", provider.person(attempt, code))
        return response
