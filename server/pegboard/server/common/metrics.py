"""What this process counts. A label's values are all names of ours, never a caller's text."""

from functools import partial

import prometheus_client as prometheus

prometheus.disable_created_metrics()  # type: ignore[no-untyped-call]
REGISTRY = prometheus.CollectorRegistry()
prometheus.ProcessCollector(registry=REGISTRY)

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0)
_counter = partial(prometheus.Counter, namespace="pegboard", registry=REGISTRY)
_gauge = partial(prometheus.Gauge, namespace="pegboard", registry=REGISTRY)
_timer = partial(prometheus.Histogram, namespace="pegboard", registry=REGISTRY, buckets=_SECONDS)

CALLS = _counter("calls", "Calls and streams that have ended.", ["method", "reason"])
OPEN_STREAMS = _gauge("open_streams", "Streams that are open.", ["method"])
LIMITS_HIT = _counter("limits_hit", "Calls refused, or streams slowed, by a limit.", ["limit"])

MOVES = _counter("moves", "Actions stored, the house's too.")
ACTIONS_REFUSED = _counter("actions_refused", "Actions refused on Play streams.", ["reason"])
MATCHES_STARTED = _counter("matches_started", "Matches in which both seats became ready.")
MATCHES_ENDED = _counter("matches_ended", "Matches and invitations that have ended.", ["ending"])
TIMEOUTS = _counter("timeouts", "Clocks that ran out.")
GRACES = _counter("graces", "Clocks restarted because a server was away.")
DUE_JOBS = _counter("chores", "Jobs started because a log was found due.", ["kind"])

STORE_TRIPS = _timer("store_round_trip_seconds", "Round trips to the store, each a batch.")
STORE_COMMANDS = _counter("store_commands", "Commands in those batches.")
STORE_OUTAGES = _counter("store_outages", "Times that the store stopped taking writes.")

READY = _gauge("ready", "1 while the store answers and this process is not draining.")
FAULTS = _counter("faults", "Faults of the server's own, each of which is in the log.")
LOOP_LAG = _timer("event_loop_lag_seconds", "How late a timer fires, tried ten times a second.")
