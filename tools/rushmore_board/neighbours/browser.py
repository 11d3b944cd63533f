"""Debian's Chromium, with no window, worked through WebDriver."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.options import Options
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.support.expected_conditions import staleness_of
from selenium.webdriver.support.wait import WebDriverWait

from ..upstream import host
from .daemon import LOOPBACK, free_port, listening

_OPTIONS = (
    *("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage"),
    *("--window-size=1400,950", "--no-proxy-server", "--disable-background-networking"),
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE {LOOPBACK}",
)


@dataclass(frozen=True)
class Browser:
    """Someone at the console."""

    driver: WebDriver

    def press(self, label: str) -> None:
        """Clicks the first link or button with that text, and waits for the next page."""
        page = self.driver.find_element("tag name", "html")
        self.driver.find_element("xpath", f"(//a|//button)[normalize-space()='{label}']").click()
        WebDriverWait(self.driver, 60, 0.05, [WebDriverException]).until(staleness_of(page))

    def fill(self, **fields: str) -> None:
        """Types into the first visible field of each name."""
        for name, text in fields.items():
            field = self.driver.find_element("css selector", f"[name={name}]:not([type=hidden])")
            field.clear()
            field.send_keys(text)

    def sign_in(self, url: str, token: str) -> None:
        """To the console of the service at that URL."""
        self.driver.delete_all_cookies()
        self.driver.get(f"{url}/console")
        self.fill(token=token)
        self.press("Sign in with a token")

    def texts(self, selector: str) -> list[str]:
        """Those of the elements that the CSS selector finds."""
        return [each.text for each in self.driver.find_elements("css selector", selector)]


@contextmanager
def browser(folder: Path) -> Iterator[Browser]:
    """One with a new profile, in that new folder. It can reach only this machine."""
    root, port, options = host.unpacked("chromium", "chromium-driver"), free_port(), Options()
    folder.mkdir()
    options.binary_location = str(root / "usr/lib/chromium/chromium")
    for option in (*_OPTIONS, f"--user-data-dir={folder / 'profile'}"):
        options.add_argument(option)
    address = f"http://{LOOPBACK}:{port}"
    direct = ClientConfig(address, proxy=Proxy({"proxyType": ProxyType.DIRECT}))
    command = [root / "usr/bin/chromedriver", f"--port={port}"]
    environment = host.environment(root) | {"HOME": str(folder)}
    with (
        listening(command, port, folder / "log", env=environment),
        WebDriver(address, options=options, client_config=direct) as driver,
    ):
        yield Browser(driver)
