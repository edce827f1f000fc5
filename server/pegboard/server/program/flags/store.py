"""The flags about the store. The server and each of its subcommands take `--store`."""

import os
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

StoreOption = Annotated[
    str | None,
    typer.Option(
        envvar="PEGBOARD_STORE",
        help="Where the data is kept: redis://HOST:PORT, or the path of an SQLite file.",
        show_default="SQLite in your data folder",
    ),
]
AcceptDataLoss = Annotated[
    bool,
    typer.Option(
        "--accept-data-loss",
        envvar="PEGBOARD_ACCEPT_DATA_LOSS",
        help="Use Redis even if its settings let it lose data, such as appendonly no.",
    ),
]
KeepBackups = Annotated[
    int,
    typer.Option(
        envvar="PEGBOARD_KEEP_BACKUPS",
        metavar="N",
        min=0,
        max=36_500,
        help="How many daily backups to keep beside an SQLite file. 0 turns them off.",
    ),
]


def default_store() -> str:
    home = os.environ.get("PEGBOARD_HOME") or platformdirs.user_data_dir(
        "pegboard", appauthor=False
    )
    return str(Path(home) / "server.sqlite")


def chosen_store(context: typer.Context, store: str | None) -> str:
    """The flag may come after a subcommand or before it. In either place it beats the variable."""
    source = context.get_parameter_source("store")
    if not source or source.name != "COMMANDLINE":
        store = context.find_root().params["store"]
    return default_store() if store is None else store
