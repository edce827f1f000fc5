"""What a run did and showed, for a person to read."""

from collections import Counter

from tests.chaos.checker import PROMISES

_SHOWN = 8


def report(run, verdict):
    ledger, counts = run.ledger, verdict.counts
    played = dict(sorted(counts.items()))
    played |= {
        f"actions acknowledged by {transport}": count
        for transport, count in ledger.transports.items()
    }
    lines = _figures("Played", played)
    lines += _figures("Inflicted", {k.replace("_", " "): ledger.inflicted[k] for k in run.kinds})
    if ledger.outages:
        lines += _figures(
            "Outages that no clock may run through", Counter(o.fault for o in ledger.outages)
        )
    if ledger.unreplicated:
        dropped = {"entries that were still waiting for the replica": ledger.unreplicated}
        lines += _figures("Dropped by forced failovers", dropped)
    lines.append("Checked")
    for promise, sentence in PROMISES.items():
        details = [breach.detail for breach in verdict.breaches if breach.promise == promise]
        lines.append(f"  {'BROKEN' if details else 'yes':>9}  {sentence}")
        lines += [f"{'':15}{detail}" for detail in details[:_SHOWN]]
        if details[_SHOWN:]:
            lines.append(f"{'':15}And {len(details) - _SHOWN:,} more.")
    return "\n".join(lines)


def _figures(heading, figures):
    return [heading, *(f"  {count:9,}  {name}" for name, count in figures.items())]
