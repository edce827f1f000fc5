"""Which member a name on a roster is. Where that is not certain, a director is asked."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from pegboard.server.clubs.club import People, changed, rename
from pegboard.server.clubs.log_pb2 import Member
from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.common.ids import id_for_request
from pegboard.server.common.language import tr
from pegboard.server.players.names import is_spelling_of, name_key, name_words

NEW = "new"
"""The answer that somebody is none of the members."""

MOST_COMPARISONS = 20_000  # enough for any club, and comparing names is slow


class Wanted(NamedTuple):
    name: str
    number: str = ""
    status: str = ""


class Doubt(NamedTuple):
    wanted: Wanted
    candidates: list[Member]
    question: str
    is_one_of_namesakes: bool = False

    @property
    def name(self) -> str:
        """The key of the answer."""
        return _with_its_number(self.wanted) if self.is_one_of_namesakes else self.wanted.name

    def refusal(self) -> Refusal:
        only = self.candidates[0] if len(self.candidates) == 1 else Member()
        return Refusal(
            Reason.MEMBER_IN_DOUBT,
            self.question,
            name=self.name,
            member_number=self.wanted.number,
            known_as=only.name,
            member_id=only.id,
        )


def identify(
    people: People, wanted: Sequence[Wanted], who_is: Mapping[str, str], here: Container[str] = ()
) -> list[Member | Doubt]:
    """Each member as they are to be stored: new, changed or the same.

    `who_is` has the director's answers, and `here` the players who have entered tonight.
    """
    answers = {name_key(name): answer for name, answer in who_is.items()}
    numbered = {people.by_number[w.number].id for w in wanted if w.number in people.by_number}
    times_listed = Counter(name_key(each.name) for each in wanted)
    unconfirmed = list(filter(people.is_unconfirmed, people.all))
    if len(unconfirmed) * len(wanted) > MOST_COMPARISONS:
        unconfirmed = []

    def find(row: Wanted) -> Member | Doubt | None:
        answer = answers.get(name_key(_with_its_number(row))) or answers.get(name_key(row.name))
        holder = people.by_number.get(row.number)
        if holder and name_words(row.name) in map(name_words, people.names_of(holder)):
            return holder
        if answer == NEW or answer in people.by_player:
            return people.by_player.get(answer or "")
        named = people.called(row.name)
        if holder:
            return _despite_the_name(people, row, holder, named)
        # A namesake is not meant if another row has their number, or if this row has another one.
        named = [m for m in named if m.id not in numbered]
        named = [m for m in named if not (row.number and people.number_of(m))]
        if row.number and times_listed[name_key(row.name)] > 1 and len(named) == 1:
            return _which_one(people, row, named)._replace(is_one_of_namesakes=True)
        if len(named) > 1:
            return _which_one(people, row, named)
        if named and (not people.is_unconfirmed(named[0]) or named[0].id in here):
            return named[0]
        if alike := named or [each for each in unconfirmed if may_be(each.name, row.name)]:
            question = tr(
                "{name} has joined by phone. Is {other_name} the same person?",
                name=alike[0].name,
                other_name=row.name,
            )
            return Doubt(row, alike, question)
        return None

    found: list[Member | Doubt] = []
    taken: dict[str, Wanted] = {}
    for row in wanted:
        member = find(row)
        if isinstance(member, Member) and (first := taken.setdefault(member.id, row)) is not row:
            question = tr(
                "{name} and {other_name} are one member. Leave one line out.",
                name=row.name,
                other_name=first.name,
            )
            member = Doubt(row, [member], question)
        found.append(member if isinstance(member, Doubt) else _as_listed(people, member, row))
    return found


def may_be(typed: str, name: str) -> bool:
    """Whether somebody who typed that on a phone could be this person: Ana H. for Ana Horvat."""
    short, full = name_words(typed), name_words(name)
    is_shortened = short[0] == full[0] and all(map(str.startswith, full, short))
    return is_shortened or is_spelling_of(typed, name)


def new_member(name: str, number: str, status: str) -> Member:
    """The id is random, because ids are public, and one made from a number would give it away."""
    return Member(
        id=id_for_request("", "member"), name=name, number=number, status=status or "MEMBER"
    )


def _despite_the_name(
    people: People, row: Wanted, holder: Member, named: list[Member]
) -> Member | Doubt:
    if answered := [member for member in named if row.number in member.wrong_numbers]:
        return answered[0]
    has_new_surname = name_words(holder.name)[0] == name_words(row.name)[0]
    if not named and (has_new_surname or is_spelling_of(row.name, holder.name)):
        return holder
    known_as = people.label(holder)
    question = tr(
        "Member number {number} has been {known_as} so far. Is {name} the same person?",
        number=row.number,
        known_as=known_as,
        name=row.name,
    )
    return Doubt(row, [holder, *[each for each in named if each is not holder]], question)


def _with_its_number(row: Wanted) -> str:
    return f"{row.name} #{row.number}"


def _which_one(people: People, row: Wanted, named: list[Member]) -> Doubt:
    labels = ", ".join(with_number(people, each) for each in named)
    return Doubt(
        row,
        named,
        tr("Which {name} is this? The club has: {labels}.", name=row.name, labels=labels),
    )


def with_number(people: People, member: Member) -> str:
    number = people.number_of(member)
    return f"{people.label(member)} #{number}" if number else people.label(member)


def _as_listed(people: People, known: Member | None, row: Wanted) -> Member:
    member = changed(known) if known else new_member(row.name, "", row.status)
    holder = people.by_number.get(row.number)
    if holder and holder.id != member.id:
        member.wrong_numbers[:] = sorted({*member.wrong_numbers, row.number})
    elif row.number and not holder:
        member.number = row.number
    if known:
        names = [*people.names_of(known), people.label(known)]
        if name_key(row.name) not in map(name_key, names):
            rename(member, row.name)
        member.status = row.status or ("MEMBER" if known.status == "FORMER" else known.status)
        member.is_confirmed = member.signed_up
    return member
