"""A Swiss of single games to 121, counted again from its matches."""

from collections import Counter

from pegboard.engine import Ending


def check_standings(state, matches, rounds):
    """What is wrong, going by the matches themselves."""
    faults = []
    played = Counter()
    totals = {each.name: Counter() for each in state.entrants}
    for match in matches:
        names = [sitter.name for sitter in match.sitters]
        played[match.invitation.fixture.round, frozenset(names)] += 1
        if [game.ending for game in match.results] not in ([Ending.PEGGED_OUT], [Ending.RESIGNED]):
            faults.append(f"Match {match.id} was not ended by its players.")
            continue
        winner, scores = match.results[0].winner, match.results[0].scores
        lost_on = scores[winner.other]
        totals[names[winner]].update(points=2 + (lost_on <= 90), wins=1, spread=121 - lost_on)
        totals[names[winner.other]].update(losses=1, spread=lost_on - 121)

    paired = Counter(
        (each.number, frozenset(state.entrants[number - 1].name for number in pairing.entrants))
        for each in state.rounds
        for pairing in each.pairings
    )
    for number, pair in (played - paired) + (paired - played):
        faults.append(f"Round {number}, {sorted(pair)}: {played[number, pair]} matches.")
    for line in state.standings:
        tally, total = line.tally, totals[line.name]
        counted = tally.game_points, tally.wins, tally.losses, tally.spread
        recounted = total["points"], total["wins"], total["losses"], total["spread"]
        if counted != recounted or tally.wins + tally.losses != rounds:
            faults.append(f"{line.name} has {counted}, and by the matches {recounted}.")
    return faults
