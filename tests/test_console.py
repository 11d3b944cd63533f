"""The console in Debian's Chromium. Its screenshots go in out/test/console."""

import http.server
import sys
import threading

import pytest
from hospital_support import new_deployment, serving

from rushmore_board import paths
from rushmore_board.neighbours.browser import browser
from rushmore_board.neighbours.daemon import LOOPBACK, free_port, listening
from rushmore_doubles import crowd

HOSTILE = '<img src=x onerror="document.title=1"> &amp; Zo\u00eb'
SHOTS = paths.OUT / "test/console"


@pytest.fixture(scope="module")
def console(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("console"), free_port()
    deployment = new_deployment(folder / "deployment")
    devices, _ = crowd.gather(deployment, 30)
    (folder / "secret").write_text("shared-secret\n")
    provider = [sys.executable, "-m", "oidc_provider_mock", "--host", LOOPBACK, "--port", str(port)]
    claims = '{"sub": "u1", "email": "Ada@example.org", "email_verified": true}'
    options = ["--oidc-issuer", f"http://localhost:{port}", "--oidc-client", "console"]
    with (
        listening(
            [*provider, "--require-nonce", "true", "--user-claims", claims], port, folder / "log"
        ),
        serving(deployment, *options, "--oidc-secret-file", folder / "secret") as service,
        browser(folder / "browser") as user,
    ):
        devices[0].fetch(service.url, crowd.ITEM)
        SHOTS.mkdir(parents=True, exist_ok=True)
        yield service, user


def sign_in(console, name: str, role: str = "administrator"):
    service, user = console
    token = service.admin.call("create-token", {"name": name, "role": role})["token"]
    user.sign_in(service.url, token)
    return service, user


def look(user, name: str) -> None:
    user.driver.save_screenshot(SHOTS / f"{name}.png")


def test_search_and_paging(console):
    _, user = sign_in(console, "pager")
    assert len(user.texts("td.name")) == 25
    look(user, "devices")
    user.press("Next")
    assert len(user.texts("td.name")) == 5 and "Next" not in user.texts("a")
    user.fill(search="bed-29")
    user.press("Search")
    assert user.texts("td.name") == ["bed-29"]
    user.press("Revoke")
    user.press("Log")
    assert (user.texts("td.event")[0], user.texts("td.actor")[0]) == ("revoked", "token:pager")
    look(user, "log")


def test_users_text_stays_text_and_no_page_has_a_picture(console):
    service, user = sign_in(console, "reader")
    service.admin.call("confirm", {"text": HOSTILE, "device": "bed-1"})
    for tab in user.texts("header nav a"):
        user.press(tab)
        user.fill(search=f'">{HOSTILE}' * (tab == "Items"))
        user.press("Search")
        assert not user.texts("img, script, canvas, object, iframe"), tab
        if tab == "Confirmations":
            assert user.texts("td.text") == [HOSTILE]
            look(user, "confirmations")


def test_granting_and_deleting(console, tmp_path):
    service, user = sign_in(console, "clerk", "publisher")
    crowd.seal_noise(service.deployment, tmp_path / "item")
    service.admin.publish("a-photo", tmp_path / "item")
    assert "Log" not in user.texts("a") and "Revoke" not in user.texts("button")
    user.press("Grants")
    user.fill(item="a-photo", device="bed-2", ttl="45")
    user.press("Grant")
    assert [row["ttl"] for row in service.admin.listed("grants", "a-photo")] == [45]
    look(user, "grants")
    user.press("Items")
    user.press("Delete")
    look(user, "delete")
    assert list(service.admin.listed("items", "a-photo"))
    user.press("Delete it")
    assert user.texts("td.id") == [crowd.ITEM]
    user.driver.get(f"{service.url}/console/log")
    assert "may not use" in user.texts(".refusal")[0]


def test_a_form_on_another_port_does_nothing(console):
    """The browser sends the cookie, since another port is the same site."""
    service, user = sign_in(console, "victim")
    fields = "<input name=item value=scan><input name=sure value=yes><button>Win</button>"
    page = f'<form method=post action="{service.url}/console/do/delete">{fields}</form>'

    class Lure(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(f"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{page}".encode())

    with http.server.ThreadingHTTPServer((LOOPBACK, 0), Lure) as lure:
        threading.Thread(target=lure.serve_forever).start()
        try:
            user.driver.get(f"http://{LOOPBACK}:{lure.server_port}/")
            user.press("Win")
        finally:
            lure.shutdown()
    assert "another site" in user.texts(".refusal")[0]
    assert list(service.admin.listed("items", crowd.ITEM))


def test_a_session_ends_with_its_token(console):
    service, user = sign_in(console, "leaver")
    service.admin.call("revoke-token", {"name": "leaver"})
    user.press("Items")
    assert "has been revoked" in user.texts(".refusal")[0] and not user.texts("table")
    look(user, "sign-in")


def test_sign_in_at_an_identity_provider(console):
    service, user = console

    def sign_in_there():
        user.driver.get(f"{service.url}/console")
        user.driver.delete_all_cookies()
        user.driver.refresh()
        user.press("Sign in with your organisation")
        user.fill(sub="u1")
        user.press("Authorize")

    sign_in_there()
    assert "ada@example.org has no role" in user.texts(".refusal")[0]
    service.command("person", "ADA@example.org", "--role", "auditor")
    sign_in_there()
    assert user.texts("header span") == ["person:ada@example.org (auditor)"]
    user.press("Sign out")
    assert not user.texts("table")
    events = [entry["event"] for entry in service.admin.audit(person="ada@example.org")]
    assert events == ["signed-in", "signed-out"]
    user.driver.get(f"{service.url}/console/callback?code=stolen&state=guess")
    assert "did not begin" in user.texts(".refusal")[0]
