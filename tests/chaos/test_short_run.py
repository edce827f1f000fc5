import pytest

from tests.chaos.checker import check
from tests.chaos.report import report
from tests.chaos.run import SHORT, play_through_faults


@pytest.mark.slow
@pytest.mark.timeout(SHORT.most_seconds + 180)
@pytest.mark.parametrize("store", ["replica", "cluster"])
async def test_every_promise_is_kept_through_each_kind_of_fault(tmp_path, store):
    run = await play_through_faults(tmp_path, SHORT, seed=1, store=store)
    verdict = check(run)
    assert not verdict.breaches, report(run, verdict)
