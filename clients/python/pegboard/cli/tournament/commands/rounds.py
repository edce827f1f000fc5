"""Commands that start, stop and arrange the rounds."""

from typing import Annotated

import typer

from pegboard.cli.errors import Mistake
from pegboard.cli.tournament.finding import find_entrant, find_place
from pegboard.cli.tournament.hall import Hall
from pegboard.v1 import tournament_service_pb2 as pb
from pegboard.v1.tournament_pb2 import TOURNAMENT_STAGE_FINISHED


async def start(hall: Hall) -> None:
    """Start the tournament, or the round that is waiting. It also undoes `finish`."""
    before = await hall.look_as_director()
    await hall.direct(pb.Start())
    if before.tournament.stage == TOURNAMENT_STAGE_FINISHED:
        hall.tell(f"{hall.title} carries on.")
    else:
        hall.tell(f"{f'Round {len(before.rounds)}' if before.rounds else hall.title} has begun.")


async def pair_again(
    hall: Hall,
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME NAME", help="Who must meet. The first deals first."),
    ] = None,
) -> None:
    """Pair the latest round afresh, before any of its games has begun."""
    state = await hall.look_as_director()
    numbers = [find_entrant(state, name).number for name in names or ()]
    if len(numbers) % 2:
        raise Mistake('Name players two by two. A name with a space needs quotes: "Ana Horvat".')
    pairs = zip(numbers[::2], numbers[1::2], strict=True)
    await hall.direct(pb.PairAgain(pairs=[pb.FixedPair(first=a, second=b) for a, b in pairs]))
    is_dropped = len(hall.state.rounds) < len(state.rounds)
    hall.tell(f"Round {len(state.rounds)} is {'dropped' if is_dropped else 'paired again'}.")


async def pause(hall: Hall) -> None:
    """Stop every clock. Nobody forfeits meanwhile, and no new online game starts."""
    await hall.look_as_director()
    await hall.direct(pb.Pause(paused=True))
    hall.tell("Every clock is stopped.")


async def resume(hall: Hall) -> None:
    """Start the clocks again, each with its time afresh."""
    await hall.look_as_director()
    await hall.direct(pb.Pause(paused=False))
    hall.tell("The clocks are running.")


async def over_the_board(
    hall: Hall,
    what: Annotated[str, typer.Argument(metavar="TABLE|NAME")],
    online: Annotated[bool, typer.Option("--online", help="The other way.")] = False,
) -> None:
    """Move one table of this round to real cards, or a player's games from the next round on."""
    state, how = await hall.look_as_director(), "online" if online else "with real cards"
    if what.strip().isdecimal():
        place = find_place(state, what, None)
        await hall.direct(pb.SetVenue(pairing_id=place.pairing.id, over_the_board=not online))
        hall.tell(f"{place.title()} is played {how}.")
        return
    entrant = find_entrant(state, what)
    if online and state.tournament.settings.over_the_board:
        raise Mistake(
            "This whole tournament is over the board. Move one table, or change that with "
            f"`{hall.typed('tournament settings over_the_board=false')}`."
        )
    await hall.direct(pb.SetVenue(entrant=entrant.number, over_the_board=not online))
    notes = [
        f"To move this round's game too: {hall.typed(f'tournament over-the-board {each.table}')}"
        + " --online" * online
        for latest in state.rounds[-1:]
        for each in latest.pairings
        if entrant.number in each.entrants and not each.decided and each.over_the_board == online
    ]
    hall.tell(f"From their next pairing on, {entrant.name} plays {how}.", notes)


async def finish(hall: Hall) -> None:
    """End the tournament now. Games with no result count for nothing."""
    was_over = (await hall.look_as_director()).tournament.stage == TOURNAMENT_STAGE_FINISHED
    await hall.direct(pb.Finish())
    undo = [] if was_over else [f"To carry on after all: {hall.typed('tournament start')}"]
    hall.tell(f"{hall.title} is over.", undo)
