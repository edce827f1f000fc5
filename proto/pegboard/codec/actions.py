"""Prompts, and the actions that answer them."""

from pegboard.codec.game import decode_cards, encode_cards
from pegboard.engine import (
    DECK,
    Action,
    Ask,
    AskClaim,
    AskDiscard,
    AskMuggins,
    AskPlay,
    AskReady,
    CallMuggins,
    Card,
    Claim,
    Decline,
    Discard,
    PlayCard,
    Prompt,
    Ready,
    ResignGame,
    ResignMatch,
)
from pegboard.v1 import action_pb2 as pb

_PLAYS = {card.name: PlayCard(card) for card in DECK}


def encode_action(action: Action) -> pb.Action:
    match action:
        case PlayCard(card):
            return pb.Action(play=pb.PlayCard(card=card.name))
        case Discard(cards):
            return pb.Action(discard=pb.Discard(cards=encode_cards(cards)))
        case Claim(points):
            return pb.Action(claim=pb.Claim(points=points))
        case CallMuggins(points):
            return pb.Action(muggins=pb.CallMuggins(points=points))
        case Ready(randomness):
            return pb.Action(ready=pb.Ready(randomness=randomness))
        case Decline(reason):
            return pb.Action(decline=pb.Decline(reason=reason))
        case ResignGame(game_number):
            return pb.Action(resign_game=pb.ResignGame(game_number=game_number))
        case ResignMatch():
            return pb.Action(resign_match=pb.ResignMatch())


def decode_action(message: pb.Action) -> Action | None:
    """None if the message holds no action that this version knows. Raises `CardError`."""
    match message.WhichOneof("kind"):
        case "play":
            return _PLAYS.get(name := message.play.card) or PlayCard(Card(name))
        case "discard":
            return Discard(decode_cards(message.discard.cards))
        case "claim":
            return Claim(message.claim.points)
        case "muggins":
            return CallMuggins(message.muggins.points)
        case "ready":
            return Ready(message.ready.randomness)
        case "decline":
            return Decline(message.decline.reason)
        case "resign_game":
            return ResignGame(message.resign_game.game_number)
        case "resign_match":
            return ResignMatch()
    return None


def decode_prompt(message: pb.Prompt) -> Prompt | None:
    """None if it asks nothing that this version knows."""
    ask: Ask
    match message.WhichOneof("ask"):
        case "play":
            ask = AskPlay(decode_cards(message.play.cards))
        case "discard":
            ask = AskDiscard(decode_cards(message.discard.cards))
        case "claim":
            ask = AskClaim(message.claim.most)
        case "muggins":
            ask = AskMuggins(message.muggins.most)
        case "ready":
            ask = AskReady()
        case _:
            return None
    seconds_left = message.seconds_left if message.HasField("seconds_left") else None
    return Prompt(message.id, ask, seconds_left)
