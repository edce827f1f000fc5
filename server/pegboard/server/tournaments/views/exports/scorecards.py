"""A rotation's schedule, and a blank scorecard for each entrant, as a page to print."""

from collections.abc import Iterable
from html import escape

from pegboard.server.tournaments.rounds import Entrant, Pairing
from pegboard.server.tournaments.tournament import Tournament

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>{title}</title>
<style>
  html {{ font: 10pt system-ui, sans-serif }}
  table {{ border-collapse: collapse; width: 100% }}
  td, th {{ border: 1px solid #777; padding: 1.5mm; text-align: start }}
  main {{ display: grid; grid-template-columns: 1fr 1fr; gap: 6mm; break-before: page }}
  section {{ break-inside: avoid }}
  section td:nth-child(n + 4) {{ width: 9mm }}
  h2 {{ margin: 0 0 1mm; font-size: 13pt }}
</style>
<h1><bdi>{title}</bdi></h1>
<p>Each player's table for each game. With *, they deal first. A game in brackets is an extra one,
which counts for their opponent only.</p>
<table>{schedule}</table>
<main>{cards}</main>
</html>
"""


def scorecards(tournament: Tournament) -> str:
    rounds = [each for each in tournament.rounds if each.is_qualifying]
    seats = [{n: pairing for pairing in each.pairings for n in pairing.entrants} for each in rounds]
    entrants = sorted(
        (tournament.entrants[n] for n in tournament.active), key=lambda e: e.name.casefold()
    )
    schedule = [_row("th", ["Game", *[each.number for each in rounds]])]
    cards = []
    for entrant in entrants:
        own = [each.get(entrant.number) for each in seats]
        schedule.append(_row("td", [entrant.name, *[_seat(entrant, pairing) for pairing in own]]))
        cards.append(_card(tournament, entrant, filter(None, own)))
    title = escape(tournament.settings.name)
    return _PAGE.format(title=title, schedule="\n".join(schedule), cards="\n".join(cards))


def _seat(entrant: Entrant, pairing: Pairing | None) -> str:
    if not (pairing and pairing.table):
        return "bye" if pairing and pairing.games else "–"
    seat = f"{pairing.table}{'*' * (pairing.entrants[0] == entrant.number)}"
    return f"({seat})" if pairing.extra_for == entrant.number else seat


def _card(tournament: Tournament, entrant: Entrant, pairings: Iterable[Pairing]) -> str:
    heading = f"<h2><bdi>{escape(entrant.name)}</bdi></h2>"
    rows = [_row("th", ["Game", "Table", "Opponent", "Points", "+", "−"])]
    for pairing in pairings:
        others = [tournament.entrants[n].name for n in pairing.entrants if n != entrant.number]
        start = pairing.round.number, _seat(entrant, pairing), "".join(others)
        counts = pairing.games and pairing.extra_for != entrant.number
        rows += [_row("td", [*start, *["" if counts else "×"] * 3])] * (len(pairing.games) or 1)
    rows.append('<tr><th colspan="3">Totals</th><td></td><td></td><td></td></tr>')
    rows.append(
        '<tr><th colspan="3">Games won, and net spread</th><td></td><td colspan="2"></td></tr>'
    )
    return f"<section>{heading}<table>{''.join(rows)}</table></section>"


def _row(tag: str, cells: Iterable[object]) -> str:
    return "<tr>" + "".join(f"<{tag}><bdi>{escape(str(c))}</bdi></{tag}>" for c in cells) + "</tr>"
