"""A match's events, told as they would be at the table. Playing, watching and replay share it."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.table import Table
from rich.text import Text

from pegboard.cli.drawing.board import INKS, draw_board
from pegboard.cli.drawing.cards import card_text, cards_text, draw_cards, drawn
from pegboard.cli.output import WIDTH, console, fitted, plain, say
from pegboard.cli.words import word
from pegboard.cli.words.calls import call
from pegboard.cli.words.results import word_game_result
from pegboard.engine import Card, CombinationKind, Counting, Event, Pegs, Rules, Seat
from pegboard.engine import events as ev

_WIDEST_NAME = 16


class Narrator:
    def __init__(
        self,
        names: tuple[str, str],
        rules: Rules,
        viewer: Seat | None = None,
        *,
        games: int = 1,
    ) -> None:
        self.names = names
        self._rules = rules
        self._viewer = viewer
        self._games = games
        self._pegs = [Pegs(), Pegs()]
        self._dealer: Seat | None = None
        self._starter: Card | None = None

    def board(self) -> Text:
        """As it stands after what has been told."""
        near = Seat.FIRST if self._viewer is None else self._viewer
        pegs = self._pegs[0], self._pegs[1]
        return draw_board(self.names, pegs, self._rules.target, self._dealer, near)

    def skip_to_last_deal(self, events: Sequence[Event]) -> Sequence[Event]:
        """For coming in late: take in the earlier deals in silence, and return what is left."""
        deals = [place for place, event in enumerate(events) if isinstance(event, ev.Dealt)]
        if len(deals) < 2:
            return events
        for event in events[: deals[-1]]:
            self._take_in(event)
        return events[deals[-1] :]

    def tell(self, events: Sequence[Event]) -> None:
        """A card and its score share a line, so give it all of a move's events at once."""
        for place, event in enumerate(events):
            self._take_in(event)
            following = events[place + 1] if place + 1 < len(events) else None
            self._tell_deal(event)
            self._tell_play(event, following)
            self._tell_show(event)
            self._tell_ending(event, following)

    def _take_in(self, event: Event) -> None:
        match event:
            case ev.GameStarted():
                self._pegs, self._dealer = [Pegs(score) for score in event.scores], None
            case ev.Dealt():
                self._dealer = event.dealer
            case ev.StarterTurned():
                self._starter = event.card
            case ev.Scored():
                self._pegs[event.seat] = event.pegs

    def _tell_deal(self, event: Event) -> None:
        match event:
            case ev.GameStarted() if self._games > 1:
                _heading(word("story.game", number=event.number))
            case ev.CutForDeal():
                for seat in Seat:
                    self._line(seat, word("story.cuts"), card_text(event.cards[seat]))
                if event.dealer is None:
                    say(word("story.cut_again"))
            case ev.Dealt():
                dealer = fitted(self.names[event.dealer], 2 * _WIDEST_NAME).plain
                _heading(word("story.deal", number=event.number, name=dealer))
                for seat in (event.dealer.other, event.dealer):
                    if event.hands[seat] and self._viewer is None:
                        self._line(seat, word("story.holds"), cards_text(event.hands[seat]))
            case ev.Discarded():
                laid = cards_text(event.cards) if event.cards else word("story.two_cards")
                self._line(event.seat, word("story.lays_away"), laid)
            case ev.StarterTurned() if self._dealer is not None:
                self._line(self._dealer, word("story.turns"), card_text(event.card))

    def _tell_play(self, event: Event, following: Event | None) -> None:
        match event:
            case ev.CardPlayed():
                card = card_text(event.card)
                card.align("right", 3)
                laid = Text.assemble(word("story.plays"), " ", card, f"  {event.count:>2}")
                if isinstance(following, ev.Scored) and _is_for_the_card(following):
                    laid.append(Text.assemble("  ", _points(following), " ", _why(following)))
                self._line(event.seat, laid)
            case ev.SaidGo():
                self._line(event.seat, word("story.says_go"))
            case ev.Scored() if not _is_for_the_card(event) and not self._is_in_the_count(event):
                self._line(event.seat, _points(event), _why(event))

    def _tell_show(self, event: Event) -> None:
        is_automatic = self._rules.counting is Counting.AUTOMATIC
        match event:
            case ev.HandShown() if not is_automatic:
                self._show_hand(event)
            case ev.HandCounted() if is_automatic:
                self._show_hand(event)
            case ev.HandCounted():
                say(word("story.true_count", points=event.points, call=call(event.combinations)))
            case ev.Claimed():
                self._line(event.seat, word("story.claims", points=event.points))
            case ev.MugginsCalled(points=0):
                self._line(event.seat, word("story.accepts"))
            case ev.MugginsCalled():
                self._line(event.seat, word("story.muggins", points=event.points))

    def _tell_ending(self, event: Event, following: Event | None) -> None:
        match event:
            case ev.TimedOut():
                self._line(event.seat, word("story.timed_out"))
            case ev.DealEnded() if self._viewer is None and not isinstance(following, ev.GameEnded):
                say(self.board())
            case ev.GameEnded():
                say(self.board())
                say(word_game_result(event.result, self.names), "bold")

    def _is_in_the_count(self, scored: ev.Scored) -> bool:
        """An automatic count has its points beside the cards already."""
        is_show = scored.reason in (ev.ScoreReason.HAND, ev.ScoreReason.CRIB)
        return is_show and self._rules.counting is Counting.AUTOMATIC

    def _show_hand(self, hand: ev.HandShown | ev.HandCounted) -> None:
        caption = Text.assemble(
            (fitted(self.names[hand.seat], _WIDEST_NAME).plain, f"bold {INKS[hand.seat]}"),
            " ",
            word("story.shows_crib" if hand.is_crib else "story.shows_hand"),
        )
        if isinstance(hand, ev.HandCounted):
            caption.append(f"  +{hand.points}", "bold green" if hand.points else "")
            caption.append(f"\n{call(hand.combinations).capitalize()}.")
        row = Table.grid(padding=(0, 1))
        row.add_column(no_wrap=True)
        row.add_column(no_wrap=True)
        row.add_column(max_width=WIDTH - 34)
        row.add_row(draw_cards(hand.cards), draw_cards([self._starter]), caption)
        say(row)

    def _line(self, seat: Seat, *parts: str | Text) -> None:
        name = fitted(self.names[seat], min(max(map(cell_len, self.names)), _WIDEST_NAME), pad=True)
        name.stylize(INKS[seat])
        said = [Text(part) if isinstance(part, str) else part for part in parts]
        say(Text.assemble(name, "  ", Text(" ").join(said)))


def _is_for_the_card(scored: ev.Scored) -> bool:
    in_play = scored.reason is ev.ScoreReason.PLAY
    return in_play and all(each.kind is not CombinationKind.GO for each in scored.combinations)


def _points(scored: ev.Scored) -> Text:
    return Text(f"+{scored.points}", "bold green")


def _why(scored: ev.Scored) -> str:
    if scored.combinations:
        return call(scored.combinations)
    return word(f"story.for_{scored.reason.name.lower()}")


def _heading(title: str) -> None:
    line = Text.assemble((drawn("── "), "dim"), plain(title, "bold"), " ")
    line.append(drawn("─" * (min(console().width, WIDTH - 4) - line.cell_len)), "dim")
    say()
    say(line)
