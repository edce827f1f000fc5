"""Whatever happens at the table can be written, read and replayed."""

import pickle
import random
from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pegboard.engine import (
    Counting,
    Game,
    OnTimeout,
    Phase,
    ResignMatch,
    Rules,
    Seat,
    Shuffle,
    events,
)
from pegboard.engine.record import (
    RecordError,
    parse_records,
    record_game,
    replay,
    verify,
    write_record,
)
from pegboard.engine.views import event_for, finished_games
from tests.engine.record.kit import (
    PLAYERS,
    a_record,
    options,
    play_match,
    position,
    record_of,
    seated,
    some_move,
)

seeded = settings(derandomize=True, database=None, deadline=None)
RECORD = a_record()


def through_text(record):
    (parsed,) = parse_records(write_record(record).encode())
    assert parsed == record
    return parsed


@pytest.mark.parametrize("counting", Counting)
@pytest.mark.parametrize("target", [61, 121])
@settings(seeded, max_examples=20)
@given(
    seed=st.integers(0, 2**32),
    games=st.integers(1, 3),
    dealer=st.sampled_from([None, *Seat]),
    on_timeout=st.sampled_from(OnTimeout),
    resigning=st.sampled_from([0, 0.02]),
    dawdling=st.sampled_from([0, 0.02, 0.2]),
)
def test_a_match_replays_from_its_file(
    target, counting, seed, games, dealer, on_timeout, resigning, dawdling
):
    chosen = options(target, counting, games, dealer, on_timeout)
    match, happened = play_match(seed, chosen, resigning=resigning, dawdling=dawdling)
    played = finished_games(happened)
    records = [record_of(match, game) for game in played]

    parsed = parse_records("".join(map(write_record, records)))

    assert parsed == records
    replays = [verify(record) for record in parsed]
    assert [list(each.events) for each in replays] == played
    assert all(each.deals_checked for each in replays)
    assert position(replays[-1].game) == position(match.game)


@pytest.mark.parametrize("counting", Counting)
def test_a_game_may_stop_at_any_point_of_a_deal(counting):
    match, so_far = seated(7, options(counting=counting, on_timeout=OnTimeout.FORFEIT))
    rng, phases = random.Random(7), set()
    while match.game.deal.number < 3:
        phases.add(match.game.phase)
        unfinished = replay(through_text(record_of(match, so_far)))
        assert list(unfinished.events) == so_far[2:]
        endings = [match.act(seat, ResignMatch()) for seat in Seat]
        for ended, last in endings + [match.time_out(seat, 0) for seat in match.to_move]:
            (game,) = finished_games(so_far + last)
            replayed = verify(through_text(record_of(ended, game)))
            assert list(replayed.events) == game
            assert position(replayed.game) == position(ended.game)
        seat = rng.choice(match.to_move)
        match, happened = match.act(seat, some_move(match.game, seat, rng))
        so_far += happened
    assert (Phase.MUGGINS in phases) == (counting is Counting.MUGGINS)


def test_tied_cuts_are_all_recorded():
    record = next(r for r in (a_record(seed) for seed in range(99)) if len(r.cuts) > 1)
    cuts = [e for e in verify(through_text(record)).events if isinstance(e, events.CutForDeal)]
    assert cuts[0].dealer is None
    assert [cut.cards for cut in cuts] == [cut.cards for cut in record.cuts]


@settings(seeded, max_examples=60)
@given(st.integers(0, 999), st.integers(90, 120), st.integers(90, 120), st.sampled_from(Counting))
def test_a_game_may_start_from_any_score(seed, first, second, counting):
    rng, rules = random.Random(seed), Rules(121, counting)
    game, happened = Game.start(rules, Shuffle(rng.randbytes(32)), scores=(first, second))
    while not game.result:
        game, more = game.move(game.to_move[0], some_move(game, game.to_move[0], rng))
        happened += more
    record = through_text(record_game(happened, rules=rules, players=PLAYERS))
    assert record.start_scores == (first, second)
    assert list(replay(record).events) == happened


@pytest.mark.parametrize("counting", Counting)
def test_an_unfinished_game_keeps_its_start_though_nobody_has_scored_yet(counting):
    rng, rules = random.Random(1), Rules(121, counting)
    game, happened = Game.start(rules, Shuffle(rng.randbytes(32)), scores=(104, 90))
    while not game.result:
        record = through_text(record_game(happened, rules=rules, players=PLAYERS))
        assert record.start_scores == (104, 90)
        assert replay(record).game.scores == game.scores
        game, more = game.move(game.to_move[0], some_move(game, game.to_move[0], rng))
        happened += more


@pytest.mark.parametrize("counting", Counting)
def test_each_step_leads_to_the_next(counting):
    replayed = replay(a_record(counting=counting))
    positions = [step.before for step in replayed.steps[1:]] + [replayed.game]
    for step, after in zip(replayed.steps, positions, strict=True):
        assert step.before.move(step.seat, step.move) == (after, list(step.events))


@pytest.mark.parametrize("counting", Counting)
@pytest.mark.parametrize("seed", range(4))
def test_all_that_can_be_derived_can_be_left_out(seed, counting):
    full = a_record(seed, counting=counting)

    def bare(deal):
        play = [replace(p, points=None, gos=0, go_points=None, count=None) for p in deal.play]
        show = [
            replace(hand, points=None, call=hand.call if hand.call and hand.call.points else None)
            for hand in deal.show
            if hand.claim
        ]
        starter = replace(deal.starter, points=None)
        return replace(
            deal, dealer=None, starter=starter, play=tuple(play), show=tuple(show), score=None
        )

    typed = through_text(replace(full, deals=tuple(map(bare, full.deals)), result=None))
    assert replay(typed).events == replay(full).events


AWKWARD = st.text("\"'“”[]# \\u{1b}/\u00a0\u200d\u202eČ李5H")
NAMES = AWKWARD | st.text(st.characters(exclude_categories=["Cc", "Cs"]))


@settings(seeded, max_examples=150)
@given(NAMES, NAMES, AWKWARD | st.text())
@example("Pone", "5H", "\x1b[2J\n")
@example("Second", "First", "")
@example("Ana", "Ana", 'a"] [First "b')
@example("a”] #b", " ", "C:\\")
@example("\U000e0001" * 1000, "x", "\U0010ffff" * 1000)
def test_any_name_and_any_tag_come_back_unchanged(first, second, value):
    record = replace(RECORD, players=(first, second), tags={"Event": value})
    through_text(record)
    assert all(c.isprintable() or c in "\n\u200c\u200d" for c in write_record(record))


def test_free_tags_keep_their_order_and_are_found_in_any_case():
    tags = through_text(replace(RECORD, tags={"Seed": "7", "Date": "2031-05-01", "Event": ""})).tags
    assert list(tags) == ["Seed", "Date", "Event"]
    assert tags["DATE"] == "2031-05-01"


def test_a_record_is_a_value():
    tags = {"Event": "Club night"}
    record = a_record(tags=tags)
    tags["Event"] = "changed"
    assert record.tags == {"Event": "Club night"}
    assert {record, through_text(record), pickle.loads(pickle.dumps(record))} == {record}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"tags": {"secret": "00"}}, "own use for secret"),
        ({"tags": {"Two words": ""}}, "cannot name a tag"),
        ({"tags": {"Date": "", "DATE": ""}}, "there twice"),
        ({"players": ("Ana\n", "Bo")}, "control character"),
        ({"players": ("A" * 1001, "Bo")}, "too long"),
        ({"number": 10**12}, "1 to 100"),
    ],
)
def test_a_record_that_could_not_be_read_back_cannot_be_made(change, cause):
    with pytest.raises(RecordError, match=cause):
        replace(RECORD, **change)


def test_a_viewers_events_make_no_record():
    match, happened = play_match(1, options())
    with pytest.raises(RecordError, match="hide a hand"):
        record_of(match, [event_for(event, Seat.FIRST) for event in happened])


def test_a_record_is_of_one_game():
    with pytest.raises(RecordError, match="events of 2 games"):
        record_of(*play_match(1, options(games=2)))
