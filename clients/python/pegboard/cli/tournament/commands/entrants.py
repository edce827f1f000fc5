"""Commands about entrants and directors."""

from pathlib import Path
from typing import Annotated

import typer

from pegboard.cli.connecting import sign_in_with_code
from pegboard.cli.output import plain, print_json, say, table
from pegboard.cli.tournament.advice import Advice
from pegboard.cli.tournament.context import TournamentContext
from pegboard.cli.tournament.finding import Who, find_entrant
from pegboard.cli.tournament.settings import read_file
from pegboard.cli.tournament.showing import counted, names_of
from pegboard.client import ServerError
from pegboard.v1 import tournament_service_pb2 as pb

_MOST_NAMED = 40


async def import_(
    context: TournamentContext,
    roster: Annotated[Path, typer.Argument(help="A CSV file or an Excel workbook.")],
    same: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="This row is the member who had its number before."),
    ] = None,
    different: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="This row is not the member who had its number before."),
    ] = None,
) -> None:
    """Enter everyone on a roster who is not in yet."""
    data = read_file(roster)
    await context.look_as_director()
    file_name = plain(roster.name).plain
    answers = dict.fromkeys(same or (), True) | dict.fromkeys(different or (), False)
    response = None
    while response is None:
        try:
            response = await context.client.tournaments.import_roster(
                context.id, data, file_name=file_name, same_person=answers
            )
        except ServerError as error:
            name = error.facts.get("name", "")
            answers[name] = await _is_same_person(context, error, f' "{name}"')
    context.state = response.state
    names = names_of(context.state, response.entered)
    listed = f": {', '.join(names)}" if 0 < len(names) <= _MOST_NAMED else ""
    context.tell(f"Entered {counted(len(names), 'player')}{listed}.", response.notes, entered=names)


async def add(
    context: TournamentContext,
    who: Annotated[str, typer.Argument(metavar="NAME", help="In full, as on a roster.")],
    member_number: Annotated[str, typer.Option(metavar="NUMBER")] = "",
    is_player: Annotated[
        bool, typer.Option("--player", help="They have signed up here, or are a house bot.")
    ] = False,
    same: Annotated[
        bool | None,
        typer.Option("--same/--different", help="Whether they are who had this number before."),
    ] = None,
) -> None:
    """Enter somebody, before the start or late."""
    before = {
        each.number for each in (await context.look_as_director()).entrants if not each.withdrawn
    }
    act = pb.AddEntrant(name=who, member_number=member_number, same_person=same)
    try:
        code = (
            await context.direct(pb.AddEntrant(player_name=who) if is_player else act)
        ).code.code
    except ServerError as error:
        act.same_person = await _is_same_person(context, error)
        code = (await context.direct(act)).code.code
    new = [e.name for e in context.state.entrants if not e.withdrawn and e.number not in before]
    sentence = f"Entered {', '.join(new) or 'nobody'}."
    context.tell(sentence + f" Their sign-in code is {code}." * bool(code), code=code or None)


async def _is_same_person(context: TournamentContext, error: ServerError, name: str = "") -> bool:
    if error.reason != "MEMBER_IN_DOUBT":
        raise error
    return await context.ask(str(error), f"add --same{name} or --different{name}")


async def withdraw(
    context: TournamentContext,
    who: Annotated[str, typer.Argument(metavar="NAME", help="By default, yourself.")] = "",
) -> None:
    """Take somebody out. Their played games stand."""
    if who:
        entrant = find_entrant(await context.look_as_director(), who)
        await context.direct(pb.WithdrawEntrant(entrant=entrant.number))
        context.tell(f"{entrant.name} has left. Their played games stand.")
    else:
        await context.look_as_entrant()
        context.state = await context.client.tournaments.withdraw(context.id)
        context.tell(f"You have left {context.title}. Your played games stand.")


async def bring_back(context: TournamentContext, who: Who) -> None:
    """Take back somebody who withdrew."""
    entrant = find_entrant(await context.look_as_director(), who)
    await context.direct(pb.AddEntrant(entrant=entrant.number))
    context.tell(f"{entrant.name} is in {context.title}.")


async def codes(context: TournamentContext) -> None:
    """List the entrants' sign-in codes."""
    await context.look_as_director()
    found = await context.client.tournaments.codes(context.id)
    if context.as_json:
        print_json({"codes": [{"name": each.name, "code": each.code} for each in found]})
    elif found:
        listing = table("Name", "Code")
        for each in found:
            listing.add_row(plain(each.name), plain(each.code))
        say(listing)
        context.advise(Advice("A player signs in with their code:", ("sign-in CODE",)))
        context.advise(Advice("For a sheet to print and cut up:", ("tournament export codes",)))
    else:
        say("Nobody has a code. Those whom you import or add get one.")


async def new_code(
    context: TournamentContext,
    who: Who,
    is_director: Annotated[
        bool, typer.Option("--director", help="Yourself or, if you are the operator, any director.")
    ] = False,
) -> None:
    """Give somebody a new sign-in code. The old one stops working, on every device."""
    state, me = await context.look_as_director(), await context.client.get_player()
    if is_director:
        act = pb.NewCode(director_name=who)
    else:
        act = pb.NewCode(entrant=find_entrant(state, who).number)
    issued = (await context.direct(act)).code
    if is_director and issued.name == me.name:  # this device may have had the old code
        await sign_in_with_code(context.client, context.server, issued.code)
    how = f"They sign in on the page, or with: {context.typed(f'sign-in {issued.code}')}"
    context.tell(f"The new code for {issued.name} is {issued.code}.", [how], code=issued.code)


async def director(
    context: TournamentContext,
    who: Annotated[str, typer.Argument(metavar="NAME", help="An entrant or a player, in full.")],
    remove: Annotated[bool, typer.Option("--remove", help="They direct no longer.")] = False,
) -> None:
    """Name another director, or remove one."""
    state = await context.look_as_director()
    # Entrants come first: a stranger may have taken the name that one of them has on the roster.
    players = {each.name.casefold(): each.player for each in state.entrants}
    players |= {each.name.casefold(): each for each in state.tournament.directors if remove}
    name = players[who.casefold()].name if who.casefold() in players else who
    await context.direct(pb.SetDirector(player_name=name, is_director=not remove))
    directors = ", ".join(each.name for each in context.state.tournament.directors)
    context.tell(f"{context.title} is directed by {directors}.")
