"""Who somebody is."""

from typing import NamedTuple

from pegboard.bots import HOUSE_BOTS
from pegboard.v1 import player_pb2


class Player(NamedTuple):
    id: str
    name: str
    is_bot: bool = False
    is_house: bool = False
    is_operator: bool = False
    only_in: str = ""
    """For a caller whose token is good for one tournament alone, that tournament."""
    token_digest: str = ""
    """For a caller, the hash of the token that they gave."""
    token_secret: str = ""
    """For a caller, another hash of that token, which is never stored."""

    def message(self) -> player_pb2.Player:
        kind = player_pb2.PLAYER_KIND_BOT if self.is_bot else player_pb2.PLAYER_KIND_PERSON
        if self.is_house:
            kind = player_pb2.PLAYER_KIND_HOUSE_BOT
        return player_pb2.Player(id=self.id, name=self.name, kind=kind)


HOUSE = {name: Player(f"house-{name}", name, is_bot=True, is_house=True) for name in HOUSE_BOTS}
"""By name, from the weakest to the strongest. They have no accounts, and nobody can sign as one."""

HOUSE_BY_ID = {player.id: player for player in HOUSE.values()}
