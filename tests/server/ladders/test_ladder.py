import csv
import io
import zipfile
from contextlib import suppress
from random import Random

import pytest

from pegboard.bots.archives import read_archive
from pegboard.server.common.errors import Refusal
from pegboard.server.ladders.ladders import Ladders
from pegboard.server.ladders.log_pb2 import Submitted
from pegboard.v1 import ladder_service_pb2 as pb
from pegboard.v1.tournament_service_pb2 import AddEntrant, NewCode
from tests.server.kit import refusal, until
from tests.server.ladders.term import disorder, report_of

BOT = {"bot.py": b"# a bot"}


@pytest.fixture
async def teacher(club):
    return await club.player("Teacher")


@pytest.fixture
async def ladder(teacher, ana):
    made = await teacher.ladders.create(pb.LadderSettings(name="Term", submissions_a_day=3))
    await ana.ladders.join(made.entry_code.lower())
    return made


async def settle(runner, ladder, strengths):
    random = Random(1)
    while (answer := await runner.ladders.lease(ladder.id)).batch.id:
        await runner.ladders.report(report_of(random, ladder.id, answer.batch, strengths))
    return await runner.ladders.get(ladder.id)


def standing(ladder, name):
    return next(each for each in ladder.standings if each.player.name == name)


async def test_until_a_version_works_the_previous_one_stands(teacher, ana, ladder):
    good, bad = [await ana.ladders.submit(ladder.id, BOT) for _ in range(2)]
    rested = await settle(teacher, ladder, {good.id: 1550, bad.id: None})
    hers = standing(rested, "Ana")
    assert (rested.stage, hers.rank, hers.current.id) == (pb.LADDER_STAGE_RESTING, 1, good.id)
    assert abs(hers.current.rating - 1550) < 1.5 * hers.current.margin < 60
    assert (await ana.ladders.version(ladder.id, bad.id)).failure == "It did not load."
    assert standing(rested, "steady").current.rating == 1500
    assert sum(sum(each.wins) for each in rested.meetings) == rested.games == hers.current.games


async def test_samples_are_bounded(teacher, ana, ladder):
    sent = await ana.ladders.submit(ladder.id, BOT)
    settings = pb.LadderSettings(name="Term", precision=5)
    await teacher.ladders.change(ladder.id, settings=settings)
    await teacher.ladders.change(ladder.id, freeze=True)
    assert (await settle(teacher, ladder, {sent.id: 1500})).games > 400
    kept = await ana.ladders.version(ladder.id, sent.id, with_code=True)
    assert (kept.log, len(kept.lost_games)) == ("hello\n" * 4, 8)
    assert read_archive(kept.code) == BOT


async def test_the_limit_and_the_deadline(club, teacher, ana, cedo, ladder):
    sent = [await ana.ladders.submit(ladder.id, BOT) for _ in range(3)]
    assert (await refusal(ana.ladders.submit(ladder.id, BOT))).reason == "LIMIT_REACHED"
    club.time += 86_401
    sent.append(await ana.ladders.submit(ladder.id, BOT))
    strengths = {each.id: 1490 for each in sent}
    rested = await settle(teacher, ladder, strengths)

    assert (await teacher.ladders.change(ladder.id, freeze=True)).stage == pb.LADDER_STAGE_FINAL_RUN
    assert (await refusal(ana.ladders.submit(ladder.id, BOT))).reason == "WRONG_STAGE"
    assert (await refusal(cedo.ladders.join(ladder.entry_code))).reason == "WRONG_STAGE"
    finished = await settle(teacher, ladder, strengths)
    assert (finished.stage, finished.games > rested.games) == (pb.LADDER_STAGE_FINISHED, True)
    (mark,) = csv.DictReader(io.StringIO((await teacher.ladders.export(ladder.id))[1:]))
    assert [mark[key] for key in ("name", "beats", "version", "final")] == [
        "Ana",
        "greedy",
        "4",
        "yes",
    ]


async def test_who_may_join(teacher, ana, cedo, ladder):
    assert (await refusal(cedo.ladders.join(ladder.id))).reason == "NOT_ENTERED"
    assert not (await ana.ladders.get(ladder.id)).entry_code
    await teacher.ladders.change(ladder.id, remove_entrant="Ana")
    for call in (ana.ladders.join(ladder.entry_code), ana.ladders.submit(ladder.id, BOT)):
        assert (await refusal(call)).reason == "NOT_ENTERED"
    await teacher.ladders.change(ladder.id, restore_entrant="Ana")
    assert [each.id for each in await ana.ladders.all()] == [ladder.id]

    settings = pb.LadderSettings(name="Club", club_id=teacher.me.id)
    assert (await refusal(ana.ladders.create(settings))).reason == "NOT_DIRECTOR"
    closed = await teacher.ladders.create(settings)
    assert (await refusal(cedo.ladders.join(closed.id))).reason == "NOT_ENTERED"
    event = (await teacher.tournaments.create()).tournament
    await teacher.tournaments.direct(event.id, AddEntrant(player_name="Čedo"))
    assert (await cedo.ladders.join(closed.id)).you_have_joined


def hand_over(director, ladder, old, new):
    return director.ladders.change(ladder.id, hand_over={"old_name": old, "new_name": new})


async def test_a_new_account_is_handed_the_old_ones_versions(club, teacher, ana, ladder):
    first, broken = [await ana.ladders.submit(ladder.id, BOT) for _ in range(2)]
    before = standing(await settle(teacher, ladder, {first.id: 1550, broken.id: None}), "Ana")
    again = await club.player("Ana H")
    await again.ladders.join(ladder.entry_code)
    third = await again.ladders.submit(ladder.id, BOT)

    await hand_over(teacher, ladder, "Ana", "Ana H")
    await hand_over(teacher, ladder, "Ana", "Ana H")  # as a client does if the answer is lost
    replayed = await club.client(again.token, server=await club.open_server())
    shown = await replayed.ladders.get(ladder.id)
    (after,) = [each for each in shown.standings if each.versions]
    assert (after.player.name, after.rank, after.current.id) == ("Ana H", 1, first.id)
    assert after.current.rating == pytest.approx(before.current.rating, abs=0.5)
    assert [(each.number, each.id) for each in after.versions] == [
        (1, first.id),
        (2, broken.id),
        (3, third.id),
    ]
    assert (await refusal(again.ladders.submit(ladder.id, BOT))).reason == "LIMIT_REACHED"
    assert (await refusal(ana.ladders.version(ladder.id, first.id))).reason == "NOT_DIRECTOR"
    assert (await refusal(ana.ladders.submit(ladder.id, BOT))).reason == "NOT_ENTERED"

    await Ladders(club.servers[0].store, lambda: club.time).erase_player(ana.me.id)
    kept = await again.ladders.version(ladder.id, first.id, with_code=True)
    assert read_archive(kept.code) == BOT


async def test_a_hand_over_needs_a_director_and_two_entrants(teacher, ana, cedo, ladder):
    async def why(*names, by=teacher):
        return str(await refusal(hand_over(by, ladder, *names)))

    assert "Čedo must join" in await why("Ana", "Čedo")
    assert "Čedo is not in this ladder" in await why("Čedo", "Ana")
    assert "two different" in await why("Ana", "ana")
    await cedo.ladders.join(ladder.entry_code)
    assert "Only the ladder's directors" in await why("Ana", "Čedo", by=cedo)
    await ana.ladders.submit(ladder.id, BOT)
    await teacher.ladders.change(ladder.id, remove_entrant="Ana")
    assert "Bring them back first" in await why("Ana", "Čedo")


async def test_bringing_an_entrant_back_undoes_a_hand_over(club, teacher, ana, cedo, ladder):
    def versions(shown):
        return {
            each.player.name: [(version.number, version.id) for version in each.versions]
            for each in shown.standings
            if each.versions
        }

    for pupil in (cedo, await club.player("Ivo")):
        await pupil.ladders.join(ladder.entry_code)
    sent = [(await pupil.ladders.submit(ladder.id, BOT)).id for pupil in (ana, cedo, ana)]
    before = versions(await teacher.ladders.get(ladder.id))
    await hand_over(teacher, ladder, "Ana", "Čedo")
    merged = await hand_over(teacher, ladder, "Čedo", "Ivo")
    assert versions(merged) == {"Ivo": list(enumerate(sent, 1))}
    await teacher.ladders.change(ladder.id, restore_entrant="Ana")
    assert versions(await teacher.ladders.change(ladder.id, restore_entrant="Čedo")) == before


async def test_a_code_for_one_tournament_does_not_direct_a_ladder(club, cedo, teacher, ladder):
    event = (await cedo.tournaments.create()).tournament
    await cedo.tournaments.direct(event.id, AddEntrant(player_name="Teacher"))
    issued = await cedo.tournaments.direct(event.id, NewCode(entrant=1))
    device = await club.client()
    await device.sign_in(issued.code.code)
    seen = await device.ladders.get(ladder.id)
    assert (seen.you_direct, seen.entry_code) == (False, "")


async def test_only_its_creator_deletes_a_ladder(teacher, cedo, ladder):
    await teacher.ladders.change(ladder.id, add_director="Čedo")
    assert (await refusal(cedo.ladders.change(ladder.id, delete=True))).reason == "NOT_DIRECTOR"


async def test_a_report_that_cannot_be_true_is_refused(teacher, ana, ladder):
    await ana.ladders.submit(ladder.id, BOT)
    batch = (await teacher.ladders.lease(ladder.id)).batch
    for wrong in (
        {"sides": [{"wins": batch.games}, {"wins": 1}]},
        {"sides": [{"wins": -1}, {"wins": 1}]},
        {"sides": [{"forfeits": 2}, {"wins": 1}]},
        {"sides": [{"wins": 1}]},
        {"sides": [{"wins": 1}, {}], "adjusted_win_rate": float("nan")},
    ):
        report = pb.ReportBatchRequest(ladder_id=ladder.id, batch_id=batch.id, **wrong)
        assert (await refusal(teacher.ladders.report(report))).reason == "BAD_REQUEST"


def zipped(*members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return data.getvalue()


def link():
    member = zipfile.ZipInfo("bot.py")
    member.external_attr = 0o120777 << 16
    return member


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (lambda: zipped(("a", Random(1).randbytes(4_300_000))), "up to 4 MB"),
        (lambda: zipped(("a", bytes(40_000_000))), "up to 32 MB"),
        (lambda: zipped(*[(str(n), "") for n in range(1001)]), "1,000 files"),
        *[
            (lambda n=name: zipped((n, "")), "outside")
            for name in ("../a", "/a", "a\\..\\..\\b", "C:a", "bot/C:a")
        ],
        (lambda: zipped((link(), "/etc/hostname")), "is a link"),
        (lambda: zipped(("a", ""), ("a/b", "")), "also a file"),
        (lambda: zipped(("a", ""), ("A/b", "")), "also a file"),
        (lambda: zipped(("a", "x"), method=zipfile.ZIP_BZIP2), "unusual way"),
        (lambda: zipped(("a", "x" * 99))[:-9], "damaged"),
        (zipped, "no files"),
    ],
)
async def test_a_bad_archive_is_refused_with_its_cause(ana, ladder, archive, cause):
    refused = await refusal(ana.ladders.submit(ladder.id, archive()))
    assert (refused.reason, cause in str(refused)) == ("BAD_SUBMISSION", True)


async def test_code_goes_with_its_account_or_its_ladder(club, teacher, ana, cedo, ladder):
    async def stored():
        return [name async for name in club.servers[0].store.logs("submission")]

    await cedo.ladders.join(ladder.entry_code)
    sent = [await each.ladders.submit(ladder.id, BOT) for each in (ana, cedo)]
    await settle(teacher, ladder, {sent[0].id: 1300, sent[1].id: 1700})
    await ana.account.delete("Ana")

    async def hers_is_gone():
        return len(await stored()) == 2

    await until(hers_is_gone)
    assert standing(await teacher.ladders.get(ladder.id), "Čedo").rank == 1
    await teacher.ladders.change(ladder.id, delete=True)
    assert not await stored()
    assert not await cedo.ladders.all()
    assert (await refusal(cedo.ladders.get(ladder.id))).reason == "LADDER_NOT_FOUND"


@pytest.mark.parametrize("deleted", ["account", "ladder"])
async def test_what_comes_during_a_deletion_is_not_left_behind(
    club, teacher, ana, ladder, monkeypatch, deleted
):
    store, delete_versions, done = club.servers[0].store, Ladders._delete_versions, []
    sent = await ana.ladders.submit(ladder.id, BOT)
    batch = (await teacher.ladders.lease(ladder.id)).batch

    async def and_meanwhile(ladders, version_ids):
        await delete_versions(ladders, version_ids)
        await teacher.ladders.report(report_of(Random(1), ladder.id, batch, {sent.id: 1500}))
        with suppress(Refusal):
            late = Submitted(id="late", author=ana.me.id)
            await ladders.submit(await ladders.find(ladder.id), late, b"a zip")
        done.append(True)

    async def is_done():
        return done

    monkeypatch.setattr(Ladders, "_delete_versions", and_meanwhile)
    if deleted == "account":
        await ana.account.delete("Ana")
    else:
        await teacher.ladders.change(ladder.id, delete=True)
    await until(is_done)
    assert not [name async for name in store.logs("submission")]


async def test_a_term_counts_every_batch_once(club, teacher):
    """Two runners on two servers. Either may die before it reports, or report twice, or late."""
    random, strengths, latest, counted, held = Random(5), {}, {}, 0, []
    ladder = await teacher.ladders.create(pb.LadderSettings(name="Term", precision=40))
    pupils = [await club.player(f"Pupil {n}") for n in range(40)]
    for pupil in pupils:
        await pupil.ladders.join(ladder.entry_code)
    other = await club.open_server()
    for week, submitting in enumerate([pupils, pupils[:15], pupils[10:20]]):
        for number, pupil in enumerate(submitting):
            sent = await pupil.ladders.submit(ladder.id, BOT)
            strengths[sent.id] = None if week == 1 and number < 5 else random.gauss(1430, 110)
            latest[pupil.me.name] = strengths[sent.id] or latest[pupil.me.name]
        await club.close_server(other)
        other = await club.open_server()
        runners = teacher, await club.client(teacher.token, server=other)
        while (
            answer := await random.choice(runners).ladders.lease(ladder.id)
        ).stage != pb.LADDER_STAGE_RESTING:
            if not answer.batch.id:
                club.time += 181
                continue
            held.append((answer.batch, report_of(random, ladder.id, answer.batch, strengths)))
            while len(held) > 1 or (held and random.random() < 0.5):
                batch, report = held.pop(random.randrange(len(held)))
                times = random.choice([0, 1, 1, 1, 1, 1, 2])
                for runner in runners[:times]:
                    await runner.ladders.report(report)
                counted += batch.games * (times > 0 and not batch.is_trial)
            club.time += 20

    ended = await teacher.ladders.get(ladder.id)
    assert ended.games == counted
    versions = [version for each in ended.standings for version in each.versions]
    assert sum(each.state == pb.BOT_VERSION_STATE_FAILED for each in versions) == 5
    bots = {name: standing(ended, name).current for name in latest}
    assert sum(abs(bots[name].rating - latest[name]) < bots[name].margin for name in latest) >= 34
    assert disorder({name: bot.rating for name, bot in bots.items()}, latest) / 780 < 1.5
