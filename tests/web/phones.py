"""Real WebKit and Firefox at an iPhone's size, by WebDriver. Playwright cannot drive Debian's."""

import json
import subprocess
import time
from contextlib import contextmanager, suppress

from selenium import webdriver
from selenium.common import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)
from selenium.webdriver.common.by import By
from selenium.webdriver.common.proxy import Proxy

from tests.processes import clean_environment, free_port, program
from tests.web.kit import PATIENCE_MS, STRETCH_TIME_BETWEEN_EVENTS, page_url

IPHONE = {"width": 375, "height": 629}  # a small iPhone's screen, less Safari's bars
# The page redraws between two commands, or has not yet drawn what the test waits for.
NOT_YET = (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)
# Session storage keeps the faults through a reload.
_NOTE_FAULTS = """{
  const note = (fault) => (sessionStorage.faults = `${sessionStorage.faults ?? ""}${fault}\\n`);
  // That message only says that an observer will be called in the next frame.
  addEventListener("error", ({ message }) => /^ResizeObserver loop/.test(message) || note(message));
  addEventListener("unhandledrejection", (event) => note(event.reason));
  addEventListener("securitypolicyviolation", (event) => note(event.violatedDirective));
}"""
_FIND = """
  const [selector, text] = arguments;
  return [...(document.querySelector("dialog[open]") ?? document).querySelectorAll(selector)].find(
    (each) => !each.matches(":disabled, [aria-disabled=true]") && each.checkVisibility() &&
      [each.ariaLabel, each.innerText.trim(), each.labels?.[0]?.innerText.trim()].includes(text),
  );
"""
# WebDriver clicks where a control was a moment ago, and the page may have moved it since.
_DROP_CLICKS_THAT_MISS = """
  const [control] = arguments;
  window.wasTapped = false;
  window.dropMiss = (click) => {
    window.wasTapped ||= control.contains(click.target);
    if (window.wasTapped) return;
    click.preventDefault();
    click.stopImmediatePropagation();
  };
  addEventListener("click", window.dropMiss, { capture: true });
"""
_WAS_TAPPED = """
  removeEventListener("click", window.dropMiss, { capture: true });
  return window.wasTapped;
"""


@contextmanager
def webkit(network, folder):
    options = webdriver.WebKitGTKOptions()
    options.add_argument("--automation")
    options.accept_insecure_certs = True
    options.add_argument(f"--proxy=socks5://127.0.0.1:{network.port}")
    gtk = folder / ".config/gtk-3.0"
    gtk.mkdir(parents=True)
    (gtk / "settings.ini").write_text("[Settings]\ngtk-enable-animations=0\n")
    # Otherwise the window's toolbar is wider than a phone.
    (gtk / "gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0 }")
    with _screen() as display:
        # Without a graphics card, it is cheaper to paint directly than to imitate one.
        drawing = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1"}
        service = webdriver.WebKitGTKService(
            program("WebKitWebDriver"),
            port=free_port(),
            log_output=str(folder / "driver.log"),
            env=_environment(folder, DISPLAY=display, GDK_BACKEND="x11", **drawing),
        )
        with webdriver.WebKitGTK(options, service) as driver:
            toolbar = driver.execute_script("return outerHeight - innerHeight")
            driver.set_window_size(IPHONE["width"], IPHONE["height"] + toolbar)
            yield driver


@contextmanager
def firefox(network, folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("--headless")
    options.enable_bidi = True
    address = f"127.0.0.1:{network.port}"
    options.proxy = Proxy({"proxyType": "manual", "socksProxy": address, "socksVersion": 5})
    options.set_preference("network.proxy.socks5_remote_dns", True)
    # Its own background calls must not go round the proxy when they are refused.
    options.set_preference("network.proxy.allow_bypass", False)
    options.set_preference("network.proxy.failover_direct", False)
    options.set_preference("network.dns.forceResolve", "127.0.0.1")
    options.set_preference("ui.prefersReducedMotion", 1)
    options.set_preference("ui.useOverlayScrollbars", 1)
    service = webdriver.FirefoxService(
        program("geckodriver"),
        port=free_port(),
        log_output=str(folder / "driver.log"),
        env=_environment(folder),
    )
    with webdriver.Firefox(options, service) as driver:
        driver.browsing_context.set_viewport(driver.current_window_handle, viewport=IPHONE)
        yield driver


def _environment(folder, **settings):
    ours = clean_environment(HOME=str(folder), LC_ALL="C.UTF-8", **settings)
    return {name: value for name, value in ours.items() if not name.startswith("XDG_")}


@contextmanager
def _screen():
    """WebKitGTK has no headless mode. Xvfb picks a free display, and prints it once it is ready."""
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1280x1024x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as xvfb:
        try:
            number = xvfb.stdout.readline().decode().strip()
            assert number, "Xvfb did not start."
            yield f":{number}"
        finally:
            xvfb.terminate()


class Phone:
    """Leaving it fails the test if the page threw an error or broke the security policy."""

    def __init__(self, driver, server):
        self.driver, self.url = driver, page_url(server)
        self.run = driver.execute_script

    def __enter__(self):
        self.driver.get(f"{self.url}licenses.txt")
        self.run("localStorage.clear(); sessionStorage.clear()")
        self.store(pace=0)
        return self

    def __exit__(self, *_):
        faults = self.run("return sessionStorage.faults")
        assert not faults, faults

    def store(self, **values):
        """Sets what the page remembers, before it is opened."""
        for key, value in values.items():
            self.run("localStorage.setItem(...arguments)", f"pegboard.{key}", json.dumps(value))

    def token(self):
        return json.loads(self.run("return localStorage['pegboard.token']"))

    def open(self, address=""):
        self.driver.get(self.url + address)
        self._prepare()

    def reload(self):
        self.driver.refresh()
        self._prepare()

    def _prepare(self):
        self.run(_NOTE_FAULTS + STRETCH_TIME_BETWEEN_EVENTS)

    def go(self, address):
        self.run("location.hash = arguments[0]", address)

    def text(self):
        return self.run("return document.body.innerText")

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def until(self, condition):
        give_up_at = time.monotonic() + PATIENCE_MS / 1000
        while True:
            with suppress(*NOT_YET):
                if result := condition():
                    return result
            assert time.monotonic() < give_up_at, self.text()
            time.sleep(0.05)

    def see(self, text):
        self.until(lambda: text in self.text())

    def tap(self, text):
        """A button, a link or a choice, by its text or its label."""
        self.until(lambda: self.click(self._find("button, a, label, summary", text)))

    def type(self, label, keys):
        def attempt():
            self._find("input", label).send_keys(keys)
            return True

        self.until(attempt)

    def click(self, control):
        """Whether the click reached the control. If it did not, it did nothing."""
        self.run(_DROP_CLICKS_THAT_MISS, control)
        try:
            control.click()
        finally:
            was_tapped = self.run(_WAS_TAPPED)
        return was_tapped

    def _find(self, selector, text):
        if control := self.run(_FIND, selector, text):
            return control
        raise NoSuchElementException(text)
