"""The `pegboard-server` command."""

import asyncio
import io
import json
import os
import sys
from dataclasses import replace
from importlib.metadata import version
from typing import Annotated

import typer

from pegboard._help import Program
from pegboard.server.common.addresses import read_public_url
from pegboard.server.common.policy import ABANDON_AFTER_DAYS, DAILY_BACKUPS
from pegboard.server.program.backup_commands import backup, restore
from pegboard.server.program.flags import operating, public
from pegboard.server.program.flags.store import (
    AcceptDataLoss,
    KeepBackups,
    StoreOption,
    chosen_store,
    default_store,
)
from pegboard.server.program.logging import LogFormat, LogLevel, set_up_logs
from pegboard.server.program.settings import Settings
from pegboard.server.transport.http.options import HttpOptions, read_origin
from pegboard.server.transport.ports import CannotListen
from pegboard.server.transport.tls import tls_files

DEFAULT_PORT = 50051

command = typer.Typer(cls=Program, add_completion=False, pretty_exceptions_enable=False)

command.command()(backup)
command.command()(restore)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"pegboard-server {version('pegboard')}")
        raise typer.Exit


def _read_origins(texts: list[str] | None) -> list[str]:
    try:
        return [read_origin(text) for text in texts or ()]
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def _read_public_url(text: str) -> str:
    try:
        return text and read_public_url(text)
    except ValueError as error:
        typer.echo(error, err=True)  # plainly, because `pegboard host` passes it on
        raise typer.Exit(2) from None


def _run(settings: Settings) -> None:
    if settings.workers > 1:
        from pegboard.server.program.workers.supervisor import supervise

        asyncio.run(supervise(settings))
    else:
        from pegboard.server.program import serving

        serving.run(serving.serve_alone(settings))


@command.callback(invoke_without_command=True)
def serve(
    context: typer.Context,
    host: Annotated[
        str,
        typer.Option(
            envvar="PEGBOARD_HOST",
            help="The address to listen on. 0.0.0.0 lets other machines in, and :: adds IPv6.",
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int,
        typer.Option(
            envvar="PEGBOARD_PORT", min=0, max=65535, help="The port for gRPC. 0 picks a free port."
        ),
    ] = DEFAULT_PORT,
    http_port: Annotated[
        int | None,
        typer.Option(
            envvar="PEGBOARD_HTTP_PORT",
            min=0,
            max=65535,
            help="The port for browsers and other HTTP clients. 0 picks a free port.",
            show_default="the port after --port",
        ),
    ] = None,
    http: Annotated[
        bool, typer.Option(envvar="PEGBOARD_HTTP", help="Whether to serve the page and HTTP.")
    ] = True,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            envvar="PEGBOARD_ALLOW_ORIGIN",
            callback=_read_origins,
            help="Another site whose pages may call the server, or * for any. May be repeated.",
        ),
    ] = None,
    public_url: Annotated[
        str,
        typer.Option(
            envvar="PEGBOARD_PUBLIC_URL",
            callback=_read_public_url,
            show_default=False,
            help="The page's address for use in links, if a proxy, a tunnel or TLS changes it.",
        ),
    ] = "",
    store: StoreOption = None,
    accept_data_loss: AcceptDataLoss = False,
    keep_backups: KeepBackups = DAILY_BACKUPS,
    sign_up: public.SignUpMode = None,
    sign_up_code: public.SignUpCode = "",
    public_results: public.PublicResults = False,
    limit: public.Limit = None,
    trust_proxy: public.TrustProxy = None,
    keep_matches: public.KeepMatches = None,
    keep_ladders: public.KeepLadders = None,
    keep_guests: public.KeepGuests = None,
    abandon_after: public.AbandonAfter = ABANDON_AFTER_DAYS,
    workers: operating.Workers = 1,
    drain_seconds: operating.DrainSeconds = 0,
    tls_cert: operating.TlsCert = None,
    tls_key: operating.TlsKey = None,
    metrics_port: operating.MetricsPort = None,
    metrics_host: operating.MetricsHost = "127.0.0.1",
    log_level: Annotated[
        LogLevel,
        typer.Option(envvar="PEGBOARD_LOG_LEVEL", help="Leave out events below this level."),
    ] = LogLevel.INFO,
    log_format: Annotated[
        LogFormat,
        typer.Option(envvar="PEGBOARD_LOG_FORMAT", help="How to write the log to standard error."),
    ] = LogFormat.TEXT,
    with_parent: Annotated[bool, typer.Option("--stop-when-input-ends", hidden=True)] = False,
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Run a cribbage server."""
    if context.invoked_subcommand:
        return
    policy = public.read_policy(sign_up, sign_up_code, limit, trust_proxy)
    policy = replace(
        policy,
        keep_matches_days=keep_matches,
        keep_ladders_days=keep_ladders,
        keep_guests_days=keep_guests,
        abandon_after_days=abandon_after,
        keep_backups=keep_backups,
        public_results=public_results,
    )
    # gRPC's own log repeats our errors less clearly. It reads this when it is imported.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    from pegboard.server.store import StoreError

    set_up_logs(log_level, log_format)
    try:
        settings = Settings(
            host=host,
            port=port,
            http=HttpOptions(http_port, tuple(allow_origin or ()), public_url) if http else None,
            tls=tls_files(tls_cert, tls_key),
            store=default_store() if store is None else store,
            accept_data_loss=accept_data_loss,
            policy=policy,
            workers=workers,
            drain_seconds=drain_seconds,
            metrics_host=metrics_host,
            metrics_port=metrics_port,
            log_level=log_level,
            log_format=log_format,
            with_parent=with_parent,
        )
        _run(settings)
    except (StoreError, CannotListen) as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None


@command.command()
def operator(
    context: typer.Context,
    store: StoreOption = None,
    current: Annotated[
        bool,
        typer.Option(
            "--current",
            help="Keep the current code, and print one that works once, within ten minutes.",
        ),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Print a new sign-in code for the operator, who manages all players and tournaments.

    The old code stops working, and each device that used it is signed out.
    """
    from pegboard.server.admin.operator_code import operator_code
    from pegboard.server.store import StoreError, StoreUnavailable
    from pegboard.server.store.opening import without_password

    set_up_logs(LogLevel.ERROR, LogFormat.TEXT)  # or a warning about Redis would spoil the output
    address = chosen_store(context, store)
    try:
        code = asyncio.run(operator_code(address, replace=not current))
    except (StoreError, StoreUnavailable) as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None
    if as_json:
        print(json.dumps({"code": code}))
    else:
        print(f"The operator's code for {without_password(address)} is {code}")
        print("It works once, within ten minutes." if current else "It cannot be shown again.")
        print(f"Sign in with it on the page, or with: pegboard sign-in {code} --server HOST:PORT")


def main() -> None:
    # On Windows a pipe has the local code page, which may lack a letter of the user's own folder.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Typer there would also turn `--allow-origin *` into the names of files.
    command(prog_name="pegboard-server", windows_expand_args=False)
