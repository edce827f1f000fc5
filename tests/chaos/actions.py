"""Every acknowledged action is in the log, and nothing is there more often than it was sent."""

from collections import Counter

from pegboard.engine import Discard, ResignGame


def check(sent, final):
    for each in sent:
        if each.event_number is not None and not _is_in(each, final):
            yield f"{each.action} was acknowledged as event {each.event_number}, and is not there."

    stored = Counter(
        _key(seat, prompt_id, action)
        for seat, prompt_id, action in final.actions.values()
        if not final.summary.sitters[seat].is_house
    )
    for seat, prompt_id, action in stored - Counter(_key(*_parts(each)) for each in sent):
        yield f"seat {seat} did not answer prompt {prompt_id} with {action}, as the log has it."


def _is_in(sent, replay):
    stored = replay.actions.get(sent.event_number)
    return bool(stored) and _key(*stored) == _key(*_parts(sent))


def _parts(sent):
    return sent.seat, sent.prompt_id, sent.action


def _key(seat, prompt_id, action):
    if isinstance(action, Discard):
        action = Discard(tuple(sorted(action.cards)))
    return int(seat), "" if isinstance(action, ResignGame) else prompt_id, repr(action)
