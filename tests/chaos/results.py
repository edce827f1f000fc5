"""Ratings and history lists, counted again from the matches."""

from collections import Counter, defaultdict


def check_ratings(summaries, ratings):
    due = defaultdict(Counter)
    for summary in summaries:
        if summary.invitation.rated and summary.result and summary.results:
            for seat, sitter in enumerate(summary.sitters):
                spreads = [g.spread if g.winner == seat else -g.spread for g in summary.results]
                due[sitter.player_id][summary.id, tuple(spreads)] += 1

    for player in due.keys() | ratings.keys():
        log = ratings.get(player, [])
        counted = Counter((entry.result.match_id, tuple(entry.result.spreads)) for entry in log)
        for match, spreads in due[player] - counted:
            yield f"The rating of {player} lacks {spreads} from match {match}."
        for match, spreads in counted - due[player]:
            yield f"The rating of {player} has {spreads} from match {match} once too often."
        spreads = [spread for _, each in due[player] for spread in each]
        totals = sum(s > 0 for s in spreads), sum(s < 0 for s in spreads), sum(spreads)
        if log and (form := log[-1].after) and (form.wins, form.losses, form.spread) != totals:
            yield f"The wins, losses and spread of {player} are not {totals}."


def check_histories(summaries, histories):
    due = defaultdict(set)
    for summary in summaries:
        for sitter in summary.sitters if summary.result and summary.has_started else ():
            due[sitter.player_id].add(summary.id)
    for player in due.keys() | histories.keys():
        listed = set(histories.get(player, []))
        for match in due[player] ^ listed:
            yield f"The history of {player} {'has' if match in listed else 'lacks'} match {match}."
