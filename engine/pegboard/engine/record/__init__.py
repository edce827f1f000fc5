"""Game records: a text format that people can read and type. docs/records.md describes it."""

from pegboard.engine.record.errors import IllegalRecord, RecordError
from pegboard.engine.record.model import Record
from pegboard.engine.record.parsing import parse_records
from pegboard.engine.record.recording import record_game
from pegboard.engine.record.replaying import Replay, Step, replay, verify
from pegboard.engine.record.writing import write_record

__all__ = [
    "IllegalRecord",
    "Record",
    "RecordError",
    "Replay",
    "Step",
    "parse_records",
    "record_game",
    "replay",
    "verify",
    "write_record",
]
