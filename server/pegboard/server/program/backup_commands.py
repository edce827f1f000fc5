"""`pegboard-server backup` and `restore`."""

import asyncio
import signal
from collections import Counter
from collections.abc import Coroutine
from pathlib import Path
from typing import Annotated, Any

import typer

from pegboard.server.program.flags.store import AcceptDataLoss, StoreOption, chosen_store
from pegboard.server.program.logging import LogFormat, LogLevel, set_up_logs

File = Annotated[
    Path,
    typer.Argument(metavar="FILE", help="The backup file.", show_default=False, readable=False),
]

_COUNTED = {"player": "players", "match": "matches", "tournament": "tournaments"}


def backup(context: typer.Context, file: File, store: StoreOption = None) -> None:
    """Copy the whole store to one file. You can do this while games are being played."""
    from pegboard.server.admin.backup import copying

    contents = _run(copying.back_up(chosen_store(context, store), file))
    print(f"Wrote {contents} to {file.absolute()}")


def restore(
    context: typer.Context,
    file: File,
    store: StoreOption = None,
    accept_data_loss: AcceptDataLoss = False,
) -> None:
    """Fill an empty store from a backup. The backup can come from SQLite or from Redis."""
    from pegboard.server.admin.backup import copying
    from pegboard.server.store.opening import without_password

    address = chosen_store(context, store)
    accept_data_loss |= context.find_root().params["accept_data_loss"]
    contents = _run(copying.restore(file, address, accept_data_loss=accept_data_loss))
    print(f"Restored {contents} to {without_password(address)}")


def _run(work: Coroutine[Any, Any, Counter[str]]) -> str:
    """Returns what was copied, in words."""
    from pegboard.server.admin.backup.file import BackupError
    from pegboard.server.store import StoreError

    set_up_logs(LogLevel.WARNING, LogFormat.TEXT)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no partial file is left
    try:
        contents = asyncio.run(work)
    except (BackupError, StoreError) as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None
    except KeyboardInterrupt:
        typer.echo("Stopped before the end. Run it again.", err=True)
        raise typer.Exit(130) from None
    players, matches, tournaments = (
        f"{contents[one]:,} {one if contents[one] == 1 else many}" for one, many in _COUNTED.items()
    )
    return f"{players}, {matches} and {tournaments}"
