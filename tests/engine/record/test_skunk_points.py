import pytest

from pegboard.engine.record import RecordError, parse_records, write_record

TAGS = '[First "Ana"]\n[Second "Bo"]\n'
DEAL = "\nDeal 1 by First\nPone AC 2C 3C 4C 5C 6C\nDealer AD 2D 3D 4D 5D 6D\n"


def test_the_tag_is_written_only_when_a_skunk_pays_extra():
    (usual,) = parse_records(TAGS + DEAL)
    (paying,) = parse_records(TAGS + "[skunkpoints 3]" + DEAL)
    assert (usual.rules.skunk_points, paying.rules.skunk_points) == (2, 3)
    assert "Skunk" not in write_record(usual)
    assert write_record(paying).count('[SkunkPoints "3"]') == 1


def test_a_value_that_no_event_pays_is_refused_with_its_line():
    with pytest.raises(RecordError, match="2, 3 or 4 game points, not 5") as refused:
        parse_records(TAGS + '[SkunkPoints "5"]' + DEAL)
    assert refused.value.line == 3
