"""Rooms in which an audience votes, held in the memory of one process.

A presenter is whoever holds the room's secret, and a member whoever holds one of its tickets. Both
are random, and nothing else is known about either. The presenter may have the slides open on
several screens, which are tabs of one browser. Members follow the one that leads.
"""

import secrets
import time
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import asdict, dataclass, field
from threading import Lock
from typing import Any

from cachetools import LRUCache

from causal_demo.errors import DataError
from causal_demo.lessons.slides import LABELS, Step

# No vowels, so no words, and no two signs that look alike.
CODE_ALPHABET = "CDFHJKMNPRTVWX3479"
CODE_LENGTH = 5
HOUR = 3_600
# A presenter's page calls every second, or every minute from a tab in the background.
PRESENCE_SECONDS = 120
POLLS_KEPT = 50
SCREENS_KEPT = 20

View = dict[str, Any]


class NoRoomError(DataError):
    """The code is wrong, or its room has ended."""


class NotAllowedError(DataError):
    """The caller lacks the secret or a ticket."""


class CodeTakenError(DataError):
    """Another room has this code."""


@dataclass(frozen=True)
class Limits:
    rooms: int = 100
    members: int = 1_000
    idle_seconds: float = 2 * HOUR
    life_seconds: float = 12 * HOUR


@dataclass(frozen=True)
class Showing:
    """What is on the projector.

    Votes are filed under `world`, so a change of settings starts a new poll and spoils no old one.
    Members get the link `explore` after the reveal. `place` leads the presenter back to this step.
    """

    step: Step
    world: Hashable
    explore: str
    place: str


@dataclass
class _Poll:
    number: int
    votes: dict[str, int] = field(default_factory=dict)
    closed: bool = False


@dataclass
class _Room:
    secret: str
    opened: float
    attended: float
    version: int = 0
    showing: Showing | None = None
    leader: str | None = None
    leader_heard: float = 0
    screens: LRUCache[str, Showing] = field(default_factory=lambda: LRUCache(SCREENS_KEPT))
    tickets: set[str] = field(default_factory=set)
    polls: LRUCache[Hashable, _Poll] = field(default_factory=lambda: LRUCache(POLLS_KEPT))

    @property
    def poll(self) -> _Poll | None:
        if not self.showing or not self.showing.step.question:
            return None
        return self.polls[self.showing.world]

    @property
    def is_revealed(self) -> bool:
        return self.showing is not None and self.showing.step.is_revealed

    def has_secret(self, secret: str) -> bool:
        return secrets.compare_digest(self.secret.encode(), secret.encode())

    def admits(self, ticket: str) -> bool:
        """The secret serves as a ticket, so that a presenter can look in without being counted."""
        return ticket in self.tickets or self.has_secret(ticket)

    def follow_leader(self) -> None:
        """Move to the leader's step. A reveal closes its poll, and going back reopens none."""
        showing = self.screens.get(self.leader) if self.leader else None
        if showing is None or showing == self.showing:
            return
        self.showing = showing
        self.version += 1
        if showing.step.question and showing.world not in self.polls:
            self.polls[showing.world] = _Poll(self.version)
        if poll := self.polls.get(showing.world):
            poll.closed = showing.step.is_revealed or (poll.closed and bool(poll.votes))

    def tally(self) -> list[int]:
        if not (self.poll and self.showing and self.showing.step.question):
            return []
        counts = Counter(self.poll.votes.values())
        return [counts[place] for place in range(len(self.showing.step.question.choices))]


def tidy_code(typed: str) -> str:
    """A code as it is stored, however it was typed."""
    return "".join(filter(str.isalnum, typed)).upper()[: 2 * CODE_LENGTH]


class Rooms:
    """Every open room. Any thread may call any method."""

    def __init__(
        self, limits: Limits | None = None, clock: Callable[[], float] = time.time
    ) -> None:
        self.limits = limits or Limits()
        self._clock = clock
        self._rooms: dict[str, _Room] = {}
        self._lock = Lock()

    def open(self, code: str) -> str:
        """Open a room and return its secret.

        The caller picks the code, so that a proxy can route even this first request by it.
        """
        code = tidy_code(code)
        if len(code) != CODE_LENGTH or not set(code) <= set(CODE_ALPHABET):
            raise DataError(f"A room's code is {CODE_LENGTH} signs out of {CODE_ALPHABET}.")
        with self._lock:
            self._rooms = {key: room for key, room in self._rooms.items() if self._is_live(room)}
            if code in self._rooms:
                raise CodeTakenError("That code is in use. Try again.")
            if len(self._rooms) >= self.limits.rooms:
                raise DataError(
                    "This server has no room free. Present without one, or try again later."
                )
            now = self._clock()
            self._rooms[code] = _Room(secrets.token_urlsafe(24), now, now)
            return self._rooms[code].secret

    def close(self, code: str, secret: str) -> None:
        with self._lock:
            self._attend(code, secret)
            del self._rooms[tidy_code(code)]

    def show(self, code: str, secret: str, screen: str, showing: Showing) -> None:
        """Note what a screen shows. If it leads, the room moves there."""
        with self._lock:
            room = self._attend(code, secret)
            room.screens[screen] = showing
            room.follow_leader()

    def lead(self, code: str, secret: str, screen: str, *, insist: bool = False) -> None:
        """Have the room follow this screen. Unless it insists, a leader that is there stays."""
        with self._lock:
            room, now = self._attend(code, secret), self._clock()
            if insist or room.leader is None or now - room.leader_heard >= PRESENCE_SECONDS:
                room.leader, room.leader_heard = screen, now
                room.follow_leader()

    def leave(self, code: str, secret: str, screen: str) -> None:
        """A screen has gone. If it led, the room stays at its step until another asks to lead."""
        with self._lock:
            room = self._attend(code, secret)
            if screen == room.leader:
                room.leader = None

    def vote_again(self, code: str, secret: str) -> None:
        """Throw away the votes on the question that is being asked, and open it afresh."""
        with self._lock:
            room = self._attend(code, secret)
            if room.showing and room.showing.step.kind == "question":
                room.version += 1
                room.polls[room.showing.world] = _Poll(room.version)

    def presenter_view(self, code: str, secret: str, screen: str = "") -> View:
        with self._lock:
            room = self._attend(code, secret)
            if screen == room.leader:
                room.leader_heard = self._clock()
            return {
                # A presenter who tries a vote counts on that question alone.
                "members": len(room.tickets.union(room.poll.votes if room.poll else ())),
                "leads": screen == room.leader,
                "poll": room.poll and room.poll.number,
                "tally": room.tally(),
                "closed": bool(room.poll and room.poll.closed),
                "place": room.showing and room.showing.place,
            }

    def join(self, code: str, ticket: str = "") -> str:
        """A ticket to the room: the one given, if it is this room's, or else a new one."""
        with self._lock:
            room = self._find(code)
            if not room.admits(ticket):
                if len(room.tickets) >= self.limits.members:
                    raise DataError("This room is full. Follow on the big screen.")
                ticket = secrets.token_urlsafe(12)
                room.tickets.add(ticket)
            return ticket

    def vote(self, code: str, ticket: str, poll: int, choice: int) -> None:
        """Cast a member's one vote, or change it."""
        with self._lock:
            room = self._enter(code, ticket)
            if not room.poll or room.poll.number != poll:
                raise DataError("The presenter has moved on, so that vote was not counted.")
            if room.poll.closed:
                raise DataError("Voting has closed, so that vote was not counted.")
            if not 0 <= choice < len(room.tally()):
                raise DataError("That is not one of the choices.")
            room.poll.votes[ticket] = choice

    def member_view(self, code: str, ticket: str, seen: int | None = None) -> View | None:
        """All that a phone is told, or None if the version it has `seen` is still the latest."""
        with self._lock:
            room = self._enter(code, ticket)
            if seen == room.version:
                return None
            view: View = {"version": room.version}
            if room.showing:
                view |= asdict(room.showing.step) | {"label": LABELS[room.showing.step.kind]}
            if poll := room.poll:
                view |= {"poll": poll.number, "closed": poll.closed, "own": poll.votes.get(ticket)}
            if room.showing and room.is_revealed:
                view |= {"tally": room.tally(), "explore": room.showing.explore}
            return view

    def is_presenter(self, code: str, secret: str) -> bool:
        with self._lock:
            room = self._live(code)
            return room is not None and room.has_secret(secret)

    def is_open(self, code: str) -> bool:
        with self._lock:
            return self._live(code) is not None

    def is_guessing(self, code: str) -> bool:
        """Whether the room's presenter is there, and has yet to reveal the answer."""
        with self._lock:
            room = self._live(code)
            if room is None or room.showing is None or room.is_revealed:
                return False
            return self._clock() - room.attended < PRESENCE_SECONDS

    def _is_live(self, room: _Room) -> bool:
        # A room whose slides never arrived, as where cookies are refused, soon frees its place.
        idle_until = room.attended + (
            self.limits.idle_seconds if room.screens else PRESENCE_SECONDS
        )
        return self._clock() < min(idle_until, room.opened + self.limits.life_seconds)

    def _live(self, code: str) -> _Room | None:
        room = self._rooms.get(tidy_code(code))
        return room if room and self._is_live(room) else None

    def _find(self, code: str) -> _Room:
        if room := self._live(code):
            return room
        raise NoRoomError(
            "No open room has this code. It may have ended. Check the code on the big screen."
        )

    def _enter(self, code: str, ticket: str) -> _Room:
        room = self._find(code)
        if not room.admits(ticket):
            raise NotAllowedError("You are not in this room. Allow cookies, then join again.")
        return room

    def _attend(self, code: str, secret: str) -> _Room:
        """The room, for its presenter alone. Only the presenter keeps a room from expiring."""
        room = self._find(code)
        if not room.has_secret(secret):
            raise NotAllowedError("Only the browser that opened this room can do that.")
        room.attended = self._clock()
        return room
