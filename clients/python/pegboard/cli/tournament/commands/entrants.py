"""Commands about entrants and directors."""

from typing import Annotated

import typer

from pegboard.cli.connecting import sign_in_with_code
from pegboard.cli.errors import Mistake
from pegboard.cli.output import plain, print_json, say, table
from pegboard.cli.tournament.advice import Advice
from pegboard.cli.tournament.clubs import find_member, people
from pegboard.cli.tournament.commands.roster import Different, Same, given_answers
from pegboard.cli.tournament.context import TournamentContext
from pegboard.cli.tournament.finding import Who, find_entrant
from pegboard.client import ServerError
from pegboard.v1 import tournament_service_pb2 as pb
from pegboard.v1.club_service_pb2 import (
    MEMBER_STATUS_FORMER,
    MEMBER_STATUS_GUEST,
    MEMBER_STATUS_MEMBER,
)


async def here(
    context: TournamentContext,
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="NAME", help='Their names, each as one word or in quotes: ana "tom w".'
        ),
    ] = None,
    everyone: Annotated[
        bool, typer.Option("--all", help="Enter all of the club's members.")
    ] = False,
) -> None:
    """Enter the club's players who have come. If you give no names, it asks about each."""
    state = await context.look_as_director()
    members = people(await context.client.clubs.get(state.tournament.club_id))
    entered = {each.name for each in state.entrants}
    if names:
        chosen = [find_member(members, name) for name in names]
    elif everyone:
        chosen = [each for each in members if each.status == MEMBER_STATUS_MEMBER]
    else:
        absent = [m for m in members if m.status != MEMBER_STATUS_FORMER and m.label not in entered]
        absent.sort(key=lambda member: member.label.casefold())
        chosen = [
            m for m in absent if await context.ask(f"Is {m.label} here?", "give names, or --all")
        ]
    await context.direct(pb.EnterMembers(member_ids=[each.id for each in chosen]))
    new = [each.name for each in context.state.entrants[len(state.entrants) :]]
    context.tell(f"Entered {', '.join(new) or 'nobody'}.", entered=new)


async def add(
    context: TournamentContext,
    who: Annotated[str, typer.Argument(metavar="NAME", help="Their full name, as on a roster.")],
    member_number: Annotated[str, typer.Option(metavar="NUMBER", help="Their member number.")] = "",
    is_player: Annotated[
        bool,
        typer.Option(
            "--player",
            help="Enter a player who already has an account on this server, or a house bot.",
        ),
    ] = False,
    partner: Annotated[
        str, typer.Option(metavar="NAME", help="Their partner's name, for doubles.")
    ] = "",
    is_guest: Annotated[
        bool, typer.Option("--guest", help="Mark them as a guest of the club.")
    ] = False,
    same: Same = None,
    different: Different = None,
) -> None:
    """Enter somebody, before the start or late."""
    before = {
        each.number for each in (await context.look_as_director()).entrants if not each.withdrawn
    }
    act = pb.AddEntrant(name=who, member_number=member_number, partner=partner)
    act.who_is.update(await given_answers(context, same, different))
    if is_guest:
        act.status = MEMBER_STATUS_GUEST
    code = None
    while code is None:
        try:
            code = (
                await context.direct(pb.AddEntrant(player_name=who) if is_player else act)
            ).code.code
        except ServerError as error:
            name, known_as = error.facts.get("name", ""), error.facts.get("known_as", "")
            if error.reason != "MEMBER_IN_DOUBT" or name in act.who_is:
                raise
            flags = f'add --same "{name}=MEMBER" or --different "{name}"'
            if not known_as:
                raise Mistake(f"{error} Give that name in full, or {flags}.") from None
            is_same = name in (same or ()) or await context.ask(
                str(error), flags.replace("=MEMBER", "")
            )
            act.who_is[name] = error.facts["member_id"] if is_same else "new"
    new = [e.name for e in context.state.entrants if not e.withdrawn and e.number not in before]
    sentence = f"Entered {', '.join(new) or 'nobody'}."
    context.tell(sentence + f" Their sign-in code is {code}." * bool(code), code=code or None)


async def withdraw(
    context: TournamentContext,
    who: Annotated[
        str, typer.Argument(metavar="NAME", help="Who withdraws. By default, you.")
    ] = "",
) -> None:
    """Withdraw a player. The games that they have played still count."""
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
        bool,
        typer.Option(
            "--director",
            help="The name is a director's: your own or, if you are the operator, anyone's.",
        ),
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
    who: Annotated[
        str, typer.Argument(metavar="NAME", help="The full name of an entrant or a player.")
    ],
    remove: Annotated[bool, typer.Option("--remove", help="Remove them as a director.")] = False,
) -> None:
    """Add or remove a director of this tournament and its club."""
    state = await context.look_as_director()
    # Entrants come first: a stranger may have taken the name that one of them has on the roster.
    players = {each.name.casefold(): each.player for each in state.entrants}
    players |= {each.name.casefold(): each for each in state.tournament.directors if remove}
    name = players[who.casefold()].name if who.casefold() in players else who
    await context.direct(pb.SetDirector(player_name=name, is_director=not remove))
    directors = ", ".join(each.name for each in context.state.tournament.directors)
    context.tell(f"{context.title} is directed by {directors}.")
