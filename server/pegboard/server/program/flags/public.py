"""The flags for a server that is open to strangers. They make a `Policy`."""

from ipaddress import ip_network
from typing import Annotated

import typer

from pegboard.server.common.policy import Policy, SignUp, read_limits

_PANEL = "Players, limits and old data"

SignUpMode = Annotated[
    SignUp | None,
    typer.Option(
        envvar="PEGBOARD_SIGN_UP",
        help="Who may sign up: anyone, those who know --sign-up-code, or nobody.",
        show_default="open, or code if there is one",
        rich_help_panel=_PANEL,
    ),
]
SignUpCode = Annotated[
    str,
    typer.Option(
        envvar="PEGBOARD_SIGN_UP_CODE",
        help="A word that new players must give to sign up.",
        show_default=False,
        rich_help_panel=_PANEL,
    ),
]
PublicResults = Annotated[
    bool,
    typer.Option(
        "--public-results",
        envvar="PEGBOARD_PUBLIC_RESULTS",
        help="Let anyone see matches, ratings and tournaments, even if sign-up is not open.",
        rich_help_panel=_PANEL,
    ),
]
Limit = Annotated[
    list[str] | None,
    typer.Option(
        envvar="PEGBOARD_LIMIT",
        metavar="NAME=N",
        help="Change a limit, as in player-streams=50. May be repeated.",
        rich_help_panel=_PANEL,
    ),
]
TrustProxy = Annotated[
    list[str] | None,
    typer.Option(
        envvar="PEGBOARD_TRUST_PROXY",
        metavar="NETWORK",
        help="The address or network of a proxy whose X-Forwarded-For header can be trusted. "
        "May be repeated.",
        rich_help_panel=_PANEL,
    ),
]
KeepMatches = Annotated[
    int | None,
    typer.Option(
        envvar="PEGBOARD_KEEP_MATCHES",
        metavar="DAYS",
        min=1,
        max=36_500,
        help="Delete each match this many days after it ends.",
        show_default="keep them",
        rich_help_panel=_PANEL,
    ),
]
AbandonAfter = Annotated[
    int,
    typer.Option(
        envvar="PEGBOARD_ABANDON_AFTER",
        metavar="DAYS",
        min=1,
        max=36_500,
        help="End an untimed match that has had no move for this many days.",
        rich_help_panel=_PANEL,
    ),
]
KeepLadders = Annotated[
    int | None,
    typer.Option(
        envvar="PEGBOARD_KEEP_LADDERS",
        metavar="DAYS",
        min=1,
        max=36_500,
        help="Delete a ladder and its bots' code this long after its deadline and its last change.",
        show_default="keep them",
        rich_help_panel=_PANEL,
    ),
]
KeepGuests = Annotated[
    int | None,
    typer.Option(
        envvar="PEGBOARD_KEEP_GUESTS",
        metavar="DAYS",
        min=1,
        max=36_500,
        help="Delete accounts this old that have never played, entered or directed anything.",
        show_default="keep them",
        rich_help_panel=_PANEL,
    ),
]


def read_policy(
    mode: SignUp | None, code: str, limits: list[str] | None, proxies: list[str] | None
) -> Policy:
    code = code.strip()
    mode = mode or (SignUp.CODE if code else SignUp.OPEN)
    if (mode is SignUp.CODE) != bool(code):
        raise typer.BadParameter("--sign-up code and --sign-up-code go together.")
    try:
        networks = tuple([ip_network(text, strict=False) for text in proxies or ()])
        return Policy(mode, code, read_limits(limits or ()), networks)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
