import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from causal_demo import DataError
from causal_demo.classroom.rooms import (
    HOUR,
    CodeTakenError,
    Limits,
    NoRoomError,
    NotAllowedError,
    Rooms,
    Showing,
)
from causal_demo.lessons.slides import Answer, Ballot, Step

CODE = "K7PX3"
QUESTION = Ballot("Up or down?", ("Up", "Down"), "Think.")


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def showing(kind, world="default", right=1):
    question = QUESTION if kind in ("question", "reveal") else None
    answer = Answer((right,), "It fell", "Down it went.") if kind == "reveal" else None
    return Showing(Step(kind, kind, (), question, answer), world, f"./{world}", f"./{world}/{kind}")


class Class:
    """A room at its question, with a clock that stands still."""

    def __init__(self, **limits):
        self.clock = Clock()
        self.rooms = Rooms(Limits(**limits), self.clock)
        self.secret = self.rooms.open(CODE)
        self.show("question")
        self.lead("projector")

    def show(self, *args, screen="projector", **options):
        self.rooms.show(CODE, self.secret, screen, showing(*args, **options))

    def lead(self, screen, **options):
        self.rooms.lead(CODE, self.secret, screen, **options)

    @property
    def step(self):
        return self.view(self.secret)["kind"]

    def view(self, ticket):
        return self.rooms.member_view(CODE, ticket)

    def vote(self, choice, ticket=""):
        ticket = self.rooms.join(CODE, ticket)
        self.rooms.vote(CODE, ticket, self.view(ticket)["poll"], choice)
        return ticket

    @property
    def tally(self):
        return self.rooms.presenter_view(CODE, self.secret)["tally"]


def test_a_member_has_one_vote_which_can_change_and_outlasts_a_second_join():
    room = Class()
    ticket = room.vote(0)
    assert room.vote(1, ticket) == ticket
    assert room.tally == [0, 1]
    assert room.view(ticket)["own"] == 1


def test_before_the_reveal_a_member_gets_no_answer_tally_or_settings():
    room = Class()
    view = room.view(room.vote(0))
    assert view["answer"] is None
    assert not {"tally", "explore", "place"} & view.keys()
    assert "default" not in json.dumps(view)


def test_the_reveal_gives_the_answer_the_tally_and_the_world():
    room = Class()
    ticket = room.vote(0)
    room.show("reveal")
    view = room.view(ticket)
    assert (view["answer"]["right"], view["tally"], view["explore"]) == ((1,), [1, 0], "./default")


def test_no_view_names_a_voter_or_holds_the_secret():
    room = Class()
    tickets = [room.vote(0), room.vote(1)]
    room.show("reveal")
    told = json.dumps([room.view(tickets[0]), room.rooms.presenter_view(CODE, room.secret)])
    assert not any(token in told for token in [*tickets, room.secret])


def test_the_reveal_closes_the_vote_until_the_presenter_starts_it_again():
    room = Class()
    ticket = room.vote(0)
    for kind in ("reveal", "question"):
        room.show(kind)
        with pytest.raises(DataError, match="closed"):
            room.vote(1, ticket)
    assert room.tally == [1, 0]
    room.rooms.vote_again(CODE, room.secret)
    assert room.tally == [0, 0]
    room.vote(1, ticket)
    assert room.tally == [0, 1]


def test_a_reveal_before_any_vote_does_not_spoil_the_question():
    room = Class()
    room.show("reveal")
    room.show("question")
    room.vote(0)
    assert room.tally == [1, 0]


def test_each_world_keeps_its_own_votes_and_a_late_vote_lands_in_no_other():
    room = Class()
    ticket = room.vote(0)
    old_poll = room.view(ticket)["poll"]
    room.show("question", "changed")
    with pytest.raises(DataError, match="moved on"):
        room.rooms.vote(CODE, ticket, old_poll, 1)
    assert (room.tally, room.view(ticket)["own"]) == ([0, 0], None)
    room.vote(1, ticket)
    room.show("reveal")
    assert (room.tally, room.view(ticket)["own"]) == ([1, 0], 0)


@pytest.mark.parametrize("choice", [-1, 2])
def test_a_vote_must_be_one_of_the_choices(choice):
    with pytest.raises(DataError, match="not one of the choices"):
        Class().vote(choice)


def test_only_the_secret_moves_restarts_or_closes_a_room():
    room = Class()
    ticket, other = room.vote(0), room.rooms.open("CCCCC")
    for guess in ("", CODE, ticket, other, "é"):
        assert not room.rooms.is_presenter(CODE, guess)
        with pytest.raises(NotAllowedError):
            room.rooms.show(CODE, guess, "projector", showing("reveal"))
        for act in (room.rooms.lead, room.rooms.leave):
            with pytest.raises(NotAllowedError):
                act(CODE, guess, "projector")
        for act in (room.rooms.vote_again, room.rooms.close, room.rooms.presenter_view):
            with pytest.raises(NotAllowedError):
                act(CODE, guess)
    assert room.tally == [1, 0]


def test_a_presenter_who_looks_in_is_no_member_and_counts_only_where_they_vote():
    room = Class()
    room.vote(0)
    room.rooms.join(CODE, room.secret)

    def members():
        return room.rooms.presenter_view(CODE, room.secret)["members"]

    assert members() == 1
    room.vote(1, room.secret)
    assert (members(), room.tally) == (2, [1, 1])
    room.show("question", "another")
    assert members() == 1


def test_a_second_screen_moves_nothing_until_it_insists():
    room = Class()
    room.show("reveal", screen="laptop")
    room.lead("laptop")
    room.rooms.leave(CODE, room.secret, "laptop")
    room.lead("laptop")
    room.vote(0)
    assert room.step == "question"
    room.lead("laptop", insist=True)
    room.show("situation")
    assert room.step == "reveal"


@pytest.mark.parametrize("fate", ["stays", "leaves", "falls silent"])
def test_a_new_screen_leads_once_the_last_has_gone(fate):
    room = Class()
    room.clock.now += 300
    if fate != "falls silent":
        room.rooms.presenter_view(CODE, room.secret, "projector")
    if fate == "leaves":
        room.rooms.leave(CODE, room.secret, "projector")
    room.show("situation", screen="bookmark")
    room.lead("bookmark")
    assert room.step == ("question" if fate == "stays" else "situation")


def test_a_room_whose_slides_never_arrive_holds_nobody_back_and_soon_ends():
    room = Class()
    room.rooms.open("CCCCC")
    assert not room.rooms.is_guessing("CCCCC")
    room.clock.now += 300
    assert (room.rooms.is_open(CODE), room.rooms.is_open("CCCCC")) == (True, False)


def test_a_ticket_is_good_for_its_own_room_only():
    room = Class()
    room.rooms.open("CCCCC")
    with pytest.raises(NotAllowedError):
        room.view(room.rooms.join("CCCCC"))


def test_a_waiting_member_hears_of_a_step_and_not_of_others_votes():
    room = Class()
    ticket = room.rooms.join(CODE)
    seen = room.view(ticket)["version"]
    room.vote(0)
    room.show("question")
    assert room.rooms.member_view(CODE, ticket, seen) is None
    room.show("reveal")
    assert room.rooms.member_view(CODE, ticket, seen)["kind"] == "reveal"


def test_a_code_can_be_typed_in_any_case_and_must_be_free_and_well_formed():
    rooms = Class().rooms
    assert rooms.is_open(" k7p-x3 ")
    with pytest.raises(NoRoomError, match="Check the code"):
        rooms.join("K7PX4")
    with pytest.raises(CodeTakenError):
        rooms.open("k7px3")
    for junk in ("", "K7PX", "O0I1L"):
        with pytest.raises(DataError, match="5 signs"):
            rooms.open(junk)


def test_a_full_room_turns_away_newcomers_and_lets_its_members_back():
    room = Class(members=2)
    first, _ = room.vote(0), room.vote(0)
    with pytest.raises(DataError, match="full"):
        room.rooms.join(CODE, "made up")
    assert room.rooms.join(CODE, first) == first


def test_a_room_that_closes_or_expires_frees_its_place():
    room = Class(rooms=1)
    with pytest.raises(DataError, match="no room free"):
        room.rooms.open("CCCCC")
    room.rooms.close(CODE, room.secret)
    room.rooms.open("CCCCC")
    room.clock.now += 2 * HOUR
    room.rooms.open("DDDDD")
    assert not room.rooms.is_open("CCCCC")


def test_members_do_not_keep_a_room_alive():
    room = Class()
    room.clock.now = 2 * HOUR - 1
    ticket = room.vote(0)
    room.clock.now += 1
    with pytest.raises(NoRoomError):
        room.view(ticket)


def test_a_presenter_keeps_a_room_alive_for_twelve_hours_and_no_longer():
    room = Class()
    for hour in range(12):
        room.clock.now = hour * HOUR
        assert room.tally == [0, 0]
    room.clock.now = 12 * HOUR
    assert not room.rooms.is_open(CODE)


def test_a_room_is_guessing_until_the_reveal_or_until_its_presenter_leaves():
    room = Class()
    assert room.rooms.is_guessing(CODE)
    room.show("explanation")
    assert not room.rooms.is_guessing(CODE)
    room.show("situation", "another")
    assert room.rooms.is_guessing(CODE)
    room.clock.now += 300
    assert not room.rooms.is_guessing(CODE)


def test_a_rush_fills_a_room_exactly_and_loses_no_vote():
    room = Class()

    def take_part(number):
        try:
            return room.vote(number % 2) and number % 2
        except DataError:
            return None

    with ThreadPoolExecutor(16) as crowd:
        cast = list(crowd.map(take_part, range(1_200)))
    assert cast.count(None) == 200
    assert room.tally == [cast.count(0), cast.count(1)]
