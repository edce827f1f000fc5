"""The coach's review, for people and as JSON."""

from dataclasses import asdict

from rich.text import Text

from pegboard.bots.analysis import Decision, Review
from pegboard.cli.drawing.cards import card_text, cards_text
from pegboard.cli.output import fitted, has_unicode, say, table
from pegboard.cli.reports.values import cards_json, game_result_json
from pegboard.engine import CallMuggins, Claim, Discard, Move, PlayCard, Seat
from pegboard.engine.results import WIN_POINTS

_WORTH_A_MENTION = 0.02
"""In game points. Unless a skunk pays extra, that is half a game in 100."""
_CHART_WIDTH = 72
_CHART_HEIGHT = 6
_NAME_WIDTH = 10


def say_review(review: Review, names: tuple[str, str], which: str, *, every_move: bool) -> None:
    first, second = review.moments[-1].scores
    ending = "" if review.result else ", unfinished"
    say(f"{which}{names[0]} {first}, {names[1]} {second}{ending}", "bold")
    say(f"\n{names[0]}'s chance of winning, deal by deal:")
    for line in _chart(review):
        say(line)

    shown = [d for d in review.decisions if every_move or d.game_points >= _WORTH_A_MENTION]
    skunks_pay = review.skunk_points > WIN_POINTS
    say()
    if skunks_pay:
        say(f"A skunk pays {review.skunk_points}, so each move's cost is in game points.")
    if shown:
        listing = table("Deal", "Who", "Holding", "At", "Chose", "Best", "Cost", right=("Cost",))
        for decision in shown:
            cost = f"{decision.game_points:.2f}" if skunks_pay else f"{decision.cost:.1%}"
            listing.add_row(*_row(decision, names), cost)
        say(listing)
    if smaller := len(review.decisions) - len(shown):
        little = f"{_WORTH_A_MENTION} game points" if skunks_pay else "half a game in 100"
        say(f"{smaller} decisions cost under {little} each. --all lists them.", "dim")

    say()
    headings = ("At the start", "Cards", "Play", "At the end", "Gave up")
    splits = table("", *headings, right=headings)
    for seat in Seat:
        split = review.split(seat)
        splits.add_row(
            fitted(names[seat], 2 * _NAME_WIDTH),
            *(f"{split.start:.0%}", f"{split.cards:+.0%}", f"{split.play:+.0%}"),
            *(f"{split.end:.0%}", f"{review.cost(seat):.0%}"),
        )
    say(splits)
    say("Each move is judged by what its player could see. The rest is the cards.", "dim")


def review_json(review: Review) -> dict[str, object]:
    return {
        "players": review.players,
        "result": game_result_json(review.result) if review.result else None,
        "skunk_points": review.skunk_points,
        "decisions": [
            {
                "step": decision.step,
                "deal": decision.view.deal_number,
                "seat": int(decision.seat),
                "hand": cards_json(decision.view.hand),
                "count": decision.view.count,
                "chosen": _move_json(decision.chosen),
                "best": _move_json(decision.best),
                "winning_chance": decision.winning_chance,
                "cost": decision.cost,
                "points": decision.points,
                "game_points": decision.game_points,
                "timed_out": decision.timed_out,
            }
            for decision in review.decisions
        ],
        "moments": [asdict(moment) for moment in review.moments],
        "splits": [{**asdict(review.split(seat)), "cost": review.cost(seat)} for seat in Seat],
    }


def _row(decision: Decision, names: tuple[str, str]) -> list[Text | str]:
    view, chosen = decision.view, decision.chosen
    is_show = isinstance(chosen, Claim | CallMuggins)
    where = str(view.count) if isinstance(chosen, PlayCard) else "show"
    if isinstance(chosen, Discard):
        where = "dealer" if view.is_dealer else "pone"
    return [
        str(view.deal_number),
        fitted(names[decision.seat], _NAME_WIDTH),
        cards_text(view.shown[-1].cards if is_show else view.hand),
        where,
        _move_text(chosen),
        "" if decision.best == chosen else _move_text(decision.best),
    ]


def _move_text(move: Move) -> Text:
    match move:
        case Discard(cards):
            return cards_text(cards)
        case PlayCard(card):
            return card_text(card)
        case Claim(points):
            return Text(f"claim {points}")
        case CallMuggins(points):
            return Text(f"call {points}" if points else "accept")


def _move_json(move: Move) -> dict[str, object]:
    match move:
        case Discard(cards):
            return {"discard": cards_json(cards)}
        case PlayCard(card):
            return {"play": card.name}
        case Claim(points):
            return {"claim": points}
        case CallMuggins(points):
            return {"muggins": points}


def _chart(review: Review) -> list[str]:
    last = len(review.moments) - 1
    width = min(len(review.moments), _CHART_WIDTH)
    columns = [review.moments[round(n * last / max(width - 1, 1))] for n in range(width)]
    blocks = " ▁▂▃▄▅▆▇█" if has_unicode() else "  ..::###"
    labels = {_CHART_HEIGHT - 1: "100%", _CHART_HEIGHT // 2: "50%", 0: "0%"}
    lines = []
    for row in reversed(range(_CHART_HEIGHT)):
        filled = [moment.winning_chances[0] * _CHART_HEIGHT - row for moment in columns]
        bars = "".join([blocks[round(8 * min(max(part, 0), 1))] for part in filled])
        lines.append(f"{labels.get(row, ''):>4}  {bars}".rstrip())
    deals = ""
    for place, moment in enumerate(columns):
        is_new = place == 0 or moment.deal_number != columns[place - 1].deal_number
        if is_new and (place > len(deals) or not deals):
            deals = f"{deals:<{place}}{moment.deal_number}"
    return [*lines, f"deal  {deals}"]
