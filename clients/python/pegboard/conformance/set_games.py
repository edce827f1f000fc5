"""Games that come out as set, whatever legal choices the client makes.

No server takes a stacked deck, so the cards come from seeds, found by trying 0, 1, 2 and so on.
The tests play every line that is open to the client.
"""

from dataclasses import dataclass

from pegboard.engine import (
    Ask,
    AskClaim,
    AskDiscard,
    AskPlay,
    CallMuggins,
    Claim,
    Counting,
    Discard,
    Length,
    MatchOptions,
    Move,
    PlayCard,
    Rules,
    Seat,
    View,
    parse_cards,
    score_hand,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class SetGame:
    seed: str
    client_deals: bool
    keeps: tuple[str, ...]
    """For each deal, the opponent's four cards, in the order that it likes to play them."""
    client_seat: Seat = Seat.SECOND
    rules: Rules = Rules()  # noqa: RUF009  # frozen, so safe to share
    games: int = 1

    @property
    def options(self) -> MatchOptions:
        dealer = self.client_seat if self.client_deals else self.client_seat.other
        return MatchOptions(self.rules, self.games, Length.FIXED, first_dealer=dealer)

    def is_over(self, view: View) -> bool:
        """Whether the deals that were set have all been played."""
        return view.game_number > 1 or view.deal_number > len(self.keeps)

    def move(self, view: View, ask: Ask) -> Move:
        """The opponent's."""
        kept = parse_cards(self.keeps[view.deal_number - 1])
        if isinstance(ask, AskDiscard):
            return Discard(tuple(card for card in ask.cards if card not in kept))
        if isinstance(ask, AskPlay):
            return PlayCard(min(ask.cards, key=kept.index))
        shown = view.shown[-1]
        assert view.starter
        points = score_hand(shown.cards, view.starter, is_crib=shown.is_crib)
        # It misses points in its hand and sees too many in a crib, to bring on every penalty.
        if isinstance(ask, AskClaim):
            return Claim(points + 1 if shown.is_crib else max(points - 2, 0))
        return CallMuggins(points - (shown.claim or 0) + shown.is_crib)


AS_DEALER = SetGame(seed="0", client_deals=True, keeps=("AC TC TD JC",))
AS_PONE = SetGame(seed="2", client_deals=False, keeps=("3C 4S 8D TC",))

# The client is dealt 2C 2H 2S 3C 3H 5H, and then 9S TC TD KD KH KS.
OPPONENT_SAYS_GO = SetGame(seed="1207", client_deals=True, keeps=("8S TS JD QH",))
CLIENT_SAYS_GO = SetGame(seed="651", client_deals=False, keeps=("AC 4S 5H 6C",))

# All of the client's cards are worth ten.
CLIENT_MAKES_31 = SetGame(seed="1317", client_deals=True, keeps=("AS QC 2S 3S",))
OPPONENT_MAKES_31 = SetGame(seed="9350", client_deals=False, keeps=("2H 3S 6C 8D",))

HEELS_FOR_CLIENT = SetGame(seed="3", client_deals=True, keeps=("3D 4C 5S 6H",))
HEELS_FOR_OPPONENT = SetGame(seed="56", client_deals=False, keeps=("AH 2D 3D 4H",))

# The opponent is short of 61 until its third hand, which it counts first.
WON_IN_THE_SHOW = SetGame(
    seed="7152",
    client_deals=True,
    keeps=("5S TC TS JS", "9C 9D 9H TD", "3C 3D 3S 9S"),
    rules=Rules(target=61),
    games=2,
)

_MUGGINS = Rules(counting=Counting.MUGGINS)
MUGGINS_AS_DEALER = SetGame(seed="0", client_deals=True, keeps=AS_DEALER.keeps, rules=_MUGGINS)
MUGGINS_AS_PONE = SetGame(seed="2", client_deals=False, keeps=AS_PONE.keeps, rules=_MUGGINS)
