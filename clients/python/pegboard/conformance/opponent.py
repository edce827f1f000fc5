"""The other side of the table."""

from collections.abc import Callable, Sequence

from pegboard.bots import respond
from pegboard.bots.baselines import Steady
from pegboard.client import Client, MatchUpdate, Session
from pegboard.conformance.set_games import SetGame
from pegboard.engine import Action, AskDiscard, Ready, ResignMatch, Seat


async def play_set_games(
    opponent: Client, device: Client, games: Sequence[SetGame], on_progress: Callable[[], object]
) -> None:
    """Play them all at once. `device` has the client's token, as a second device of its own would.

    The opponent lays away only once the client has done so in every match. When the set deals are
    over, that shows that the client has come through them, and the opponent resigns.
    """
    async with opponent.play() as session:
        live = {await _invite(opponent, device, game): game for game in games}
        laying_away: dict[str, MatchUpdate] = {}
        while live:
            update = await anext(session)
            if not (game := live.get(update.match_id)):
                continue
            on_progress()
            if not update.prompt:
                continue
            if not isinstance(update.prompt.ask, AskDiscard):
                await _answer(session, update, game)
            elif update.view and game.client_seat not in update.view.to_move:
                laying_away[update.match_id] = update
            if len(laying_away) == len(live):
                for match_id, held in laying_away.items():
                    if isinstance(await _answer(session, held, live[match_id]), ResignMatch):
                        del live[match_id]
                laying_away.clear()


async def _invite(opponent: Client, device: Client, game: SetGame) -> str:
    # Whoever invites gets the first seat.
    host, guest = (device, opponent) if game.client_seat is Seat.FIRST else (opponent, device)
    name = (await guest.get_player()).name
    return (await host.challenge(name, game.options, seed=game.seed)).match_id


async def _answer(session: Session, update: MatchUpdate, game: SetGame) -> Action:
    assert update.prompt
    action: Action = Ready()
    if view := update.view:
        action = ResignMatch() if game.is_over(view) else game.move(view, update.prompt.ask)
    await session.act(update, action)
    return action


async def play_a_deal(opponent: Client, on_progress: Callable[[], object]) -> None:
    """In the first match that has both its players, whatever its cards."""
    bot, match_id = Steady(), ""
    async with opponent.play() as session:
        async for update in session:
            match_id = match_id or (update.match_id if all(update.names) else "")
            if update.match_id != match_id:
                continue
            on_progress()
            if update.result or (update.view and update.view.deal_number > 1):
                break
            if action := respond(bot, update.engine):
                await session.act(update, action)
        if not update.result:
            await session.act(update, ResignMatch())
