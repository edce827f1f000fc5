"""A picture of the estimate as it settles."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from math import ceil, floor, log10

from pegboard.arena.results.estimates import Pairs

# Okabe and Ito's colours, which people with any kind of colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MOST_LINES = len(_COLOURS)
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 776, 52, 372


@dataclass(frozen=True)
class _Axes:
    games: int
    low: float
    high: float

    def x(self, games: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * games / self.games, 1)

    def y(self, win_rate: float) -> float:
        share = (min(max(win_rate, self.low), self.high) - self.low) / (self.high - self.low)
        return round(_BOTTOM - (_BOTTOM - _TOP) * share, 1)

    def points(self, history: Iterable[Pairs], win_rates: Iterable[float]) -> list[str]:
        places = zip(history, win_rates, strict=True)
        return [f"{self.x(2 * sum(pairs))},{self.y(rate)}" for pairs, rate in places]


def plot(title: str, histories: Mapping[str, Sequence[Pairs]]) -> str:
    """An SVG with a line and its 95% band for each history. None of them may be empty."""
    games = max([2 * sum(history[-1]) for history in histories.values()], default=2)
    # The first games swing widely, and would squeeze the rest into a thread.
    settled = [p for h in histories.values() for p in h if sum(p) >= sum(h[-1]) / 10]
    limits = [0.49, 0.51, *[limit for pairs in settled for limit in pairs.interval()]]
    step = _round_step(max(limits) - min(limits))
    lines = range(floor(min(limits) / step), ceil(max(limits) / step) + 1)
    axes = _Axes(games, lines[0] * step, lines[-1] * step)

    height = _BOTTOM + 56 + 20 * len(histories)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 {height}" '
        'font-family="sans-serif" font-size="13" fill="#222">',
        f"<title>{escape(title)}</title>",
        f'<rect width="800" height="{height}" fill="white"/>',
        _text(_LEFT, 30, title, 'font-size="16" font-weight="bold"'),
        _text((_LEFT + _RIGHT) / 2, _BOTTOM + 40, "games", 'text-anchor="middle"'),
    ]
    for line in lines:
        y = axes.y(line * step)
        parts.append(f'<path d="M{_LEFT} {y}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(_text(_LEFT - 8, y + 4, f"{100 * line * step:g}%", 'text-anchor="end"'))
    for mark in range(0, games + 1, max(round(_round_step(games)), 1)):
        parts.append(_text(axes.x(mark), _BOTTOM + 20, f"{mark:,}", 'text-anchor="middle"'))
    parts.append(f'<path d="M{_LEFT} {axes.y(0.5)}H{_RIGHT}" stroke="#555" stroke-dasharray="4"/>')
    for row, (name, history) in enumerate(histories.items()):
        parts += _series(axes, name, history, row)
    return "\n".join([*parts, "</svg>\n"])


def _series(axes: _Axes, name: str, history: Sequence[Pairs], row: int) -> list[str]:
    lows, highs = zip(*[pairs.interval() for pairs in history], strict=True)
    band = " ".join(axes.points(history, lows) + axes.points(history, highs)[::-1])
    line = " ".join(axes.points(history, [pairs.win_rate for pairs in history]))
    colour, y = _COLOURS[row], _BOTTOM + 60 + 20 * row
    label = f"{name}: {history[-1].win_rate:.1%} (95% interval {lows[-1]:.1%} to {highs[-1]:.1%})"
    return [
        f'<polygon points="{band}" fill="{colour}" fill-opacity="0.15"/>',
        f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>',
        f'<path d="M{_LEFT} {y - 4}h24" stroke="{colour}" stroke-width="3"/>',
        _text(_LEFT + 32, y, label),
    ]


def _round_step(span: float) -> float:
    """1, 2 or 5 times a power of ten, that divides the span into at most eight."""
    power = 10.0 ** floor(log10(span / 8))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * 8 >= span)


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y:g}" {style}>{escape(text)}</text>'
