"""The arena's progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars

from pegboard.arena import Progress
from pegboard.cli.arena.report import way_to_a_verdict
from pegboard.cli.output import console


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None] | None]:
    """On standard error, and only if that is a terminal."""
    if not console(stderr=True).is_terminal:
        yield None
        return
    with bars.Progress(
        bars.BarColumn(bar_width=8),
        bars.TextColumn("{task.description}"),
        bars.TimeElapsedColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("Loading", total=None)

        def show(progress: Progress) -> None:
            low, high = progress.interval
            games, share = f"{progress.games:,}", progress.games / progress.total
            if progress.evidence is None:
                games += f" of {progress.total:,}"
            else:
                share = max(share, abs(progress.evidence))
            text = f"{games} games, {progress.win_rate:.1%} ({low:.1%} to {high:.1%})"
            if progress.evidence is not None:
                text += f", {way_to_a_verdict(progress.evidence)}"
            bar.update(task, description=text, completed=share, total=1)

        yield show
