"""Lead a client in any language through set games, and say what it got wrong.

See docs/conformance.md.
"""

from pegboard.conformance.run import check_client, serve_scenario
from pegboard.conformance.scenarios import ALL_SCENARIOS, SCENARIOS
from pegboard.conformance.verdict import Fault, Verdict

__all__ = ["ALL_SCENARIOS", "SCENARIOS", "Fault", "Verdict", "check_client", "serve_scenario"]
