"""Real Chromium, reaching a real server as a phone at a club does: by plain HTTP, not localhost."""

import json
import subprocess
from urllib.request import ProxyHandler, Request, build_opener

from playwright.sync_api import expect

from tests.processes import REPOSITORY, clean_environment, program

HOST = "club.test"
PATIENCE_MS = 60_000
PHONE = {"width": 360, "height": 640}
DESKTOP = {"width": 1280, "height": 800}
MARKUP = "<img src=x onerror=alert(1)>"
# Playwright clicks faster than any person, and the page would take two clicks for a double tap.
STRETCH_TIME_BETWEEN_EVENTS = """{
  const { get } = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
  window.timeStretch = 1e4;
  Object.defineProperty(Event.prototype, "timeStamp", {
    get() { return window.timeStretch * get.call(this) },
  });
}"""
SET_HIDDEN = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
_FIELDS_WITH_SMALL_TEXT = """[...document.querySelectorAll("input, select, textarea")]
  .filter((field) => parseFloat(getComputedStyle(field).fontSize) < 16)
  .map((field) => field.outerHTML)"""


def launch(playwright):
    return playwright.chromium.launch(
        executable_path=program("chromium"),
        args=[
            f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--no-proxy-server",
            "--disable-gpu",
        ],
    )


def page_url(server):
    return server.url.replace("127.0.0.1", HOST) + "/"


def call(server, method, token=None, **request):
    """`call(server, "PlayerService/SignUp", name="Ana")`, in JSON, to set a test up."""
    headers = {"content-type": "application/json"}
    if token:
        headers["authorization"] = f"Bearer {token}"
    post = Request(f"{server.url}/pegboard.v1.{method}", json.dumps(request).encode(), headers)
    with build_opener(ProxyHandler({})).open(post, timeout=60) as response:
        return json.load(response)


def operator_code(server):
    command = [program("pegboard-server"), "operator", "--store", server.store, "--json"]
    return json.loads(subprocess.check_output(command, env=clean_environment()))["code"]


def token_of(page):
    return json.loads(page.evaluate("localStorage['pegboard.token']"))


def go(page, address):
    page.evaluate("address => { location.hash = address }", address)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def assert_accessible(page):
    """Axe finds nothing serious, nothing sticks out, and no field makes an iPhone zoom in."""
    expect(page.locator(".loading")).to_have_count(0)
    if not page.evaluate("'axe' in window"):
        page.evaluate((REPOSITORY / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
    found = page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")
    assert not [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in found["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate(_FIELDS_WITH_SMALL_TEXT) == []


class Browsers:
    """Leaving it fails the test if any page logged an error or broke the security policy."""

    def __init__(self, browser, server):
        self.browser, self.server = browser, server
        self.contexts, self.faults = [], []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for context in self.contexts:
            context.close()
        assert not self.faults, self.faults

    def visit(self, address="", *, name=None, size=DESKTOP, locale="en-GB", pace=0, **options):
        """With a name, as a player who has signed up. At pace 0 a game makes no pauses."""
        kept = {"pace": pace} | (self._sign_up(name) if name else {})
        items = [{"name": f"pegboard.{key}", "value": json.dumps(kept[key])} for key in kept]
        origin = {"origin": page_url(self.server)[:-1], "localStorage": items}
        options = {"reduced_motion": "reduce", "storage_state": {"origins": [origin]}} | options
        context = self.browser.new_context(viewport=size, locale=locale, **options)
        self.contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", self._note_console_error)
        context.on("weberror", lambda fault: self.faults.append(fault.error.stack))
        context.add_init_script(
            "addEventListener('securitypolicyviolation', e => console.error(e.violatedDirective))"
        )
        context.add_init_script(STRETCH_TIME_BETWEEN_EVENTS)
        page = context.new_page()
        page.goto(page_url(self.server) + address)
        return page

    def _sign_up(self, name):
        answer = call(self.server, "PlayerService/SignUp", name=name)
        token = answer["token"]
        return {"token": token, "identities": [answer["player"] | {"token": token}]}

    def _note_console_error(self, message):
        # Chromium itself logs each call that is refused or finds the server away.
        is_call = "/pegboard.v1." in message.location["url"]
        is_offline = "ERR_INTERNET_DISCONNECTED" in message.text
        if message.type == "error" and not is_call and not is_offline:
            self.faults.append(f"{message.text} at {message.location['url']}")
