"""Setting a tournament up by the API, and the steps that a director takes on the page."""

from playwright.sync_api import expect

from tests.web.kit import button, call, go, token_of


class Event:
    """A tournament of whoever is signed in on `director`, which then shows it."""

    def __init__(self, server, director, names=(), **settings):
        self.server, self.token = server, token_of(director)
        made = call(server, "TournamentService/CreateTournament", self.token, settings=settings)
        self.id, self.code = made["state"]["tournament"]["id"], made["state"]["entryCode"]
        for name in names:
            self.direct(addEntrant={"name": name})
        go(director, f"#/t/{self.id}")

    def call(self, method, **request):
        method = f"TournamentService/{method}"
        return call(self.server, method, self.token, tournament=self.id, **request)

    def direct(self, **act):
        return self.call("Direct", **act)

    def state(self):
        return self.call("GetTournament")["state"]

    def play_round(self):
        """Whoever deals first wins each pairing's first games, by more at each table."""
        results = [
            {"pairingId": pairing["id"], "game": game, "result": {"scores": [121, 121 - table]}}
            for pairing in self.state()["rounds"][-1]["pairings"]
            if (table := pairing.get("table"))
            for game in range(1, pairing["gameCount"] // 2 + 2)
        ]
        self.direct(enterResults={"results": results})


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def box(page, name, table=""):
    """A player's box on the results sheet."""
    return page.locator(f".sheet input[aria-label^='Table {table}'][aria-label$=': {name}']")


def confirm(page, action):
    """Press a button, and say yes to its question."""
    button(page, action).click()
    button(page.get_by_role("dialog").last, action).last.click()


def upload(page, action, name, data):
    with page.expect_file_chooser() as chooser:
        button(page, action).click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})


def fix_pair(page, first, second, *, drops_a_pair=False):
    button(page, "Pair again").click()
    dialog = page.get_by_role("dialog")
    button(dialog, "Choose two who must meet").click()
    dialog.get_by_label("Deals first").select_option(label=first)
    dialog.get_by_label("Opponent").select_option(label=second)
    button(dialog, "Pair again").click()
    if drops_a_pair:
        button(page, "Go ahead").click()
    expect(dialog).to_have_count(0)


def standings(page):
    return page.get_by_role("group", name="Standings").locator("tbody tr")


def cells(rows, first, last):
    """Those columns of each row, counted from 1."""
    return rows.locator(f"> :nth-child(n+{first}):nth-child(-n+{last})")
