"""Commands that start, stop and arrange the rounds."""

from typing import Annotated

import typer

from pegboard.cli.errors import Mistake
from pegboard.cli.tournament.context import TournamentContext
from pegboard.cli.tournament.finding import find_entrant, find_place
from pegboard.cli.tournament.showing import is_on_paper, names_of
from pegboard.v1 import tournament_service_pb2 as pb
from pegboard.v1.tournament_pb2 import TOURNAMENT_STAGE_FINISHED


async def start(context: TournamentContext) -> None:
    """Start the tournament, or the round that is waiting. It also undoes `finish`."""
    before = await context.look_as_director()
    await context.direct(pb.Start())
    if before.tournament.stage == TOURNAMENT_STAGE_FINISHED:
        context.tell(f"{context.title} carries on.")
    else:
        context.tell(
            f"{f'Round {len(before.rounds)}' if before.rounds else context.title} has begun."
        )


async def pair_again(
    context: TournamentContext,
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="NAME NAME", help="Two players who must meet. The first one named deals first."
        ),
    ] = None,
    replace_pairs: Annotated[
        bool, typer.Option("--replace-pairs", help="Keep none of the pairs that you named before.")
    ] = False,
) -> None:
    """Pair the latest round again, if none of its games has begun."""
    state = await context.look_as_director()
    numbers = [find_entrant(state, name).number for name in names or ()]
    if len(numbers) % 2:
        raise Mistake('Name players two by two. A name with a space needs quotes: "Ana Horvat".')
    pairs = zip(numbers[::2], numbers[1::2], strict=True)
    fixed = [pb.FixedPair(first=first, second=second) for first, second in pairs]
    await context.direct(pb.PairAgain(pairs=fixed, replace_pairs=replace_pairs))
    if is_on_paper(state):
        context.tell("The whole schedule is new.")
        return
    is_dropped = len(context.state.rounds) < len(state.rounds)
    kept = [] if is_dropped else [each for each in context.state.rounds[-1].pairings if each.fixed]
    notes = [f"{' and '.join(names_of(state, each.entrants))} meet, as you asked." for each in kept]
    sentence = f"Round {len(state.rounds)} is {'dropped' if is_dropped else 'paired again'}."
    context.tell(sentence, notes)


async def announce(
    context: TournamentContext,
    text: Annotated[
        str, typer.Argument(help="What to say. Leave it out to remove the last announcement.")
    ] = "",
) -> None:
    """Tell the players something, on their screens and the projector."""
    await context.look_as_director()
    await context.direct(pb.Announce(text=text))
    context.tell("It is announced." if text else "The announcement is taken down.")


async def pause(context: TournamentContext) -> None:
    """Stop every clock. Nobody forfeits meanwhile, and no new online game starts."""
    await context.look_as_director()
    await context.direct(pb.Pause(paused=True))
    context.tell("Every clock is stopped.")


async def resume(context: TournamentContext) -> None:
    """Start the clocks again. Each move gets its full time."""
    await context.look_as_director()
    await context.direct(pb.Pause(paused=False))
    context.tell("The clocks are running.")


async def over_the_board(
    context: TournamentContext,
    what: Annotated[
        str, typer.Argument(metavar="TABLE|NAME", help="A table's number, or a player.")
    ],
    online: Annotated[
        bool, typer.Option("--online", help="Move them back to playing online.")
    ] = False,
) -> None:
    """Move one table of this round to real cards, or a player's games from the next round on."""
    state, how = await context.look_as_director(), "online" if online else "with real cards"
    if what.strip().isdecimal():
        place = find_place(state, what, None)
        await context.direct(pb.SetVenue(pairing_id=place.pairing.id, over_the_board=not online))
        context.tell(f"{place.title()} is played {how}.")
        return
    entrant = find_entrant(state, what)
    if online and state.tournament.settings.over_the_board:
        raise Mistake(
            "This whole tournament is over the board. Move one table, or change that with "
            f"`{context.typed('tournament settings over_the_board=false')}`."
        )
    await context.direct(pb.SetVenue(entrant=entrant.number, over_the_board=not online))
    notes = [
        f"To move this round's game too: {context.typed(f'tournament over-the-board {each.table}')}"
        + " --online" * online
        for latest in state.rounds[-1:]
        for each in latest.pairings
        if entrant.number in each.entrants and not each.decided and each.over_the_board == online
    ]
    context.tell(f"From their next pairing on, {entrant.name} plays {how}.", notes)


async def finish(context: TournamentContext) -> None:
    """End the tournament now. Games with no result count for nothing."""
    was_over = (await context.look_as_director()).tournament.stage == TOURNAMENT_STAGE_FINISHED
    await context.direct(pb.Finish())
    undo = [] if was_over else [f"To carry on after all: {context.typed('tournament start')}"]
    context.tell(f"{context.title} is over.", undo)
