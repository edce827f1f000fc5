"""What this process counts. A label's values are all names of ours, never a caller's text."""

from pegboard.server.common.metrics.tallies import Count, Durations, Level

CALLS = Count("calls", "Calls and streams that have ended, by either door.", "method", "reason")
OPEN_STREAMS = Level("open_streams", "Streams that are open.", "method")
LIMITS_HIT = Count("limits_hit", "Calls refused, or streams slowed, by a limit.", "limit")

MOVES = Count("moves", "Actions stored, the house's too.")
ACTIONS_REFUSED = Count("actions_refused", "Actions refused on Play streams.", "reason")
MATCHES_STARTED = Count("matches_started", "Matches in which both seats became ready.")
MATCHES_ENDED = Count("matches_ended", "Matches and invitations that have ended.", "ending")
TIMEOUTS = Count("timeouts", "Clocks that ran out.")
GRACES = Count("graces", "Clocks restarted because a server was away.")
CHORES = Count("chores", "Logs that were found due, and taken up.", "kind")

STORE_TRIPS = Durations("store_round_trip_seconds", "Round trips to the store, each a batch.")
STORE_COMMANDS = Count("store_commands", "Commands in those batches.")
STORE_OUTAGES = Count("store_outages", "Times that the store stopped taking writes.")

READY = Level("ready", "1 while the store answers and this process is not draining.")
FAULTS = Count("faults", "Faults of the server's own, each of which is in the log.")
LOOP_LAG = Durations("event_loop_lag_seconds", "How late a timer fires, tried ten times a second.")
