"""A club's members: the players made from one organiser's rosters, found again week after week.

A roster never finds a player who signed up by themselves, because its organiser gets the codes.
"""

import asyncio
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.common.ids import derive_id, id_for_request
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.kinds import MEMBER
from pegboard.server.players.names import is_spelling_of, name_key, name_words
from pegboard.server.players.player import Player
from pegboard.server.store import Store, keys

_ANSWERS = {True: "same", False: "different"}


class _Doubt(NamedTuple):
    name: str
    member_number: str
    known_as: str


class Members:
    def __init__(self, store: Store, accounts: Accounts) -> None:
        self._store = store
        self._accounts = accounts

    async def find(
        self,
        club: str,
        rows: Sequence[tuple[str, str]],
        same_person: Mapping[str, bool],
        *,
        is_bot: bool,
    ) -> list[Player]:
        """Each row is a name and a member number. The number decides, unless the name is at odds.

        `same_person` has the director's answers, by name, for the rows where it is.
        """
        answers = {name_key(name): answer for name, answer in same_person.items()}
        checks = [self._check(club, *row, answers.get(name_key(row[0]))) for row in rows]
        checked = await asyncio.gather(*checks)
        if doubts := [each for each in checked if isinstance(each, _Doubt)]:
            raise _in_doubt(doubts)
        roster = [
            (name, number * bool(fits)) for (name, number), fits in zip(rows, checked, strict=True)
        ]
        unnumbered = {name_key(name) for name, number in roster if not number}

        async def by_number(name: str, number: str) -> str:
            key, by_name = _number_key(club, number), _name_key(club, name)
            if name_key(name) in unnumbered:  # the name alone means their namesake
                return await self._take(key, _new_id())
            player_id = await self._look_up(key) or await self._adopt(by_name, key)
            await self._take(derive_id("number of", player_id), key)
            await self._take(by_name, player_id)  # for a later roster that leaves the numbers out
            return player_id

        numbered = [row for row in roster if row[1]]
        found = await asyncio.gather(*[by_number(*row) for row in numbered])
        ids, taken = dict(zip(numbered, found, strict=True)), set(found)

        async def member(name: str, number: str) -> Player:
            player_id = ids.get((name, number)) or await self._take(
                _name_key(club, name), _new_id()
            )
            if not number and player_id in taken:
                player_id = derive_id("namesake of", player_id)
            return await self._accounts.make_member(player_id, name, club, is_bot=is_bot)

        return await asyncio.gather(*[member(*row) for row in roster])

    async def _check(self, club: str, name: str, number: str, answer: bool | None) -> bool | _Doubt:
        """False if the row finds a member who is somebody else, so that its number is no use."""
        by_name = await self._look_up(_name_key(club, name))
        player_id = await self._look_up(_number_key(club, number)) if number else by_name
        account = await self._accounts.read(player_id) if player_id else None
        if account is None or name_words(known_as := account.player.name) == name_words(name):
            return True
        answer_key = derive_id("is called", player_id, name_key(name))
        if answer is not None:
            await self._release(answer_key, _ANSWERS[not answer])
            await self._take(answer_key, _ANSWERS[answer])
            if not answer:
                await self._release(_name_key(club, name), player_id)
        if given := await self._look_up(answer_key):
            return given == _ANSWERS[True]
        has_new_surname = name_words(known_as)[0] == name_words(name)[0]
        is_alike = has_new_surname or is_spelling_of(name, known_as)
        return (is_alike and by_name in ("", player_id)) or _Doubt(name, number, known_as)

    async def _adopt(self, by_name: str, by_number: str) -> str:
        """A new number goes to the member of that name, unless they have one already."""
        namesake = await self._look_up(by_name)
        if namesake and await self._take(derive_id("number of", namesake), by_number) == by_number:
            return await self._take(by_number, namesake)
        return await self._take(by_number, _new_id())

    async def _release(self, key: str, value: str) -> None:
        await keys.release(self._store, MEMBER.of(key), value.encode())

    async def _look_up(self, key: str) -> str:
        return (await keys.look_up(self._store, MEMBER.of(key)) or b"").decode()

    async def _take(self, key: str, value: str) -> str:
        return (await keys.take(self._store, MEMBER.of(key), value.encode())).decode()


def _name_key(club: str, name: str) -> str:
    return derive_id("member", club, "name", name_key(name))


def _number_key(club: str, number: str) -> str:
    return derive_id("member", club, "number", number)


def _new_id() -> str:
    """Random, because ids are public, and one made from a member number would give it away."""
    return id_for_request("", "member")


def _in_doubt(doubts: Sequence[_Doubt]) -> Refusal:
    name, number, known_as = doubts[0]
    who = f"Member number {number}" if number else name
    sentence = f"{who} has been {known_as} so far. Is {name} the same person?"
    if len(doubts) > 1:
        sentence += f" {len(doubts)} rows are in doubt, so check the column of member numbers."
    return Refusal(Reason.MEMBER_IN_DOUBT, sentence, **doubts[0]._asdict())
