"""What `pegboard decisions` and `pegboard ladder decisions` share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from pegboard.cli.errors import Mistake
from pegboard.cli.output import print_json, say
from pegboard.cli.words import word
from pegboard.engine.record import Record

Output = Annotated[
    Path,
    typer.Option(
        "--output", "-o", metavar="FILE", help="A new .npz for NumPy, or .jsonl for JSON Lines."
    ),
]
Player = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only this player's. By default, everyone's.")
]


def export(
    sources: Sequence[Path | Record], output: Path, player: str | None, *, as_json: bool
) -> None:
    from pegboard.training.decisions.saving import (
        WRITERS,
        save_decisions,
    )  # NumPy is slow to import

    if output.suffix.lower() not in WRITERS:
        raise Mistake(f"--output must end in .npz or .jsonl, and {output} does not.")
    rows = save_decisions(*sources, to=output, player=player, code_page=word("record.code_page"))
    if as_json:
        print_json({"file": str(output), "decisions": rows})
    else:
        say(f"Saved {rows:,} decisions in {output}.")
