"""DAGitty text to a `Dag`'s fields. What cannot be read is refused with its line and column."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, count, pairwise, product
from typing import Any, NoReturn

from lark import Lark, Token, UnexpectedInput, UnexpectedToken
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive

from causal_demo.errors import DataError
from causal_demo.graphs.parts import MOST_NODES, TOO_MANY_NODES, Edge, Position, check_name
from causal_demo.graphs.search import reach, tails

LONGEST_TEXT = 100_000
LARGEST_NUMBER = 1e6

_PARSER = Lark(
    r"""
    start: OPENING body "}" ";"? | body
    body: (statement | option | ";")*
    option: WORD "=" (VALUE | QUOTED)
    statement: _term (ARROW _term)* attribute_list*
    _term: name | group
    name: WORD | QUOTED
    group: "{" body "}"
    attribute_list: "[" (attribute | "," | ";")* "]"
    attribute: WORD ("=" (VALUE | QUOTED))?

    OPENING.2: /(strict\s+)?(dag|digraph|graph|pdag|mag|pag)(\s+(\w+|"[^"\n]*"))?\s*\{/i
    ARROW: /<->|<-@|@->|@-@|@--|--@|->|<-|--/
    WORD: /[\w.\u0300-\u036f]+(-[\w.\u0300-\u036f]+)*/
    QUOTED: /"([^"\\\n]|\\.)*"/
    VALUE: /[^\s,;"\[\]{}]+/
    %ignore /[\s\ufeff]+/
    """,
    parser="lalr",
)
_ROLES = {
    **dict.fromkeys(["exposure", "e", "source"], "exposure"),
    **dict.fromkeys(["outcome", "o", "target"], "outcome"),
    **dict.fromkeys(["latent", "l", "u", "unobserved"], "latent"),
    **dict.fromkeys(["adjusted", "a"], "adjusted"),
}
_DECORATIONS = ("label", "style", "color", "shape", "pos")
# A name such as t or X1, which is no half of a phrase.
_SYMBOL = re.compile(r"\w\d*")
_Attribute = tuple[Token, str]
Fields = dict[str, Any]


def read_dagitty(text: str) -> Fields:
    if len(text) > LONGEST_TEXT:
        raise DataError(
            f"The graph's text has {len(text):,} characters, and the limit is {LONGEST_TEXT:,}. "
            "Paste the graph alone."
        )
    try:
        return _Reader(text).transform(_PARSER.parse(text))
    except UnexpectedInput as error:
        raise DataError(_syntax_message(text, error)) from None
    except VisitError as error:
        raise error.orig_exc from None


def _syntax_message(text: str, error: UnexpectedInput) -> str:
    place = f"Line {error.line}, column {error.column}"
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        return f"{place}: the text ends too soon. Finish the arrow, or close the bracket."
    found = repr(text[error.pos_in_stream or 0 :][:12].partition("\n")[0])[1:-1]
    return (
        f"{place}: cannot read “{found}”. Write arrows as a -> b, and put a name with spaces or "
        'symbols in straight quotes, like "ad spend".'
    )


def _refuse(token: Token, reason: str) -> NoReturn:
    raise DataError(f"Line {token.line}, column {token.column}: {reason}")


def _unquoted(token: Token) -> str:
    return re.sub(r'\\(["\\])', r"\1", token[1:-1]) if token.type == "QUOTED" else str(token)


def _numbers(key: Token, value: str, example: str) -> list[float]:
    try:
        numbers = [float(part) for part in value.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) != example.count(",") + 1 or not all(abs(n) <= LARGEST_NUMBER for n in numbers):
        _refuse(key, f"write it like {key}={example}, with no number beyond a million.")
    return numbers


@dataclass(frozen=True)
class _Part:
    """A name, a group or a statement. `first` and `last` are its edges, if they are bare words."""

    names: tuple[str, ...]
    first: Token | None = None
    last: Token | None = None
    is_lone_word: bool = False


class _Reader(Transformer_NonRecursive[Token, Fields]):
    """Collects the graph, one rule of the grammar at a time."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text
        self.mentions: dict[str, list[Token]] = {}
        self.edges: dict[Edge, float | None] = {}
        self.shared_causes: dict[Edge, float | None] = {}
        self.roles: dict[str, dict[str, Token]] = {role: {} for role in _ROLES.values()}
        self.positions: dict[str, Position] = {}
        # Words with only spaces between them: (the one that stands alone, the left, the right),
        # and (the end of one statement, the start of the next).
        self.run_together: list[tuple[Token, Token, Token]] = []
        self.seams: list[tuple[Token, Token]] = []

    def name(self, children: list[Token]) -> _Part:
        token, name = children[0], _unquoted(children[0])
        try:
            check_name(name)
        except DataError as error:
            _refuse(token, str(error))
        self.mentions.setdefault(name, []).append(token)
        if len(self.mentions) > MOST_NODES:
            _refuse(token, f"“{name}” is one too many. {TOO_MANY_NODES}")
        word = token if token.type == "WORD" else None
        return _Part((name,), word, word, is_lone_word=word is not None)

    def group(self, children: list[_Part]) -> _Part:
        return children[0]

    def option(self, children: list[Token]) -> _Part:
        if children[0] != "bb":
            _refuse(children[0], "only bb takes “=” here. Put a name with symbols in quotes.")
        return _Part(())

    def attribute(self, children: list[Token]) -> _Attribute:
        return children[0], "".join(map(_unquoted, children[1:]))

    def attribute_list(self, children: list[_Attribute]) -> list[_Attribute]:
        return children

    def statement(self, children: list[Any]) -> _Part:
        terms = [child for child in children if isinstance(child, _Part)]
        arrows = [child for child in children if isinstance(child, Token)]
        attributes = [pair for child in children if isinstance(child, list) for pair in child]
        if not arrows:
            for name, (key, value) in product(terms[0].names, attributes):
                self._describe(name, key, value)
            return replace(terms[0], last=None, is_lone_word=False) if attributes else terms[0]
        beta = None
        for key, value in attributes:
            if key == "beta":
                (beta,) = _numbers(key, value, "-0.3")
            elif key not in _DECORATIONS:
                _refuse(key, f"an arrow takes beta, not “{key}”. Give a role on its own line.")
        for arrow, (left, right) in zip(arrows, pairwise(terms), strict=True):
            self._join(left, arrow, right, beta)
        return _Part(_names_in(terms), terms[0].first, None if attributes else terms[-1].last)

    def body(self, parts: list[_Part]) -> _Part:
        for left, right in pairwise(parts):
            if left.last and right.first:
                gap = self.text[left.last.end_pos : right.first.start_pos]
                if left.is_lone_word == right.is_lone_word:
                    if gap == " " and not left.is_lone_word:
                        self.seams.append((left.last, right.first))
                elif left.last != right.first and not set(gap) & set(";\r\n"):
                    lone = left.last if left.is_lone_word else right.first
                    self.run_together.append((lone, left.last, right.first))
        return _Part(_names_in(parts))

    def start(self, children: list[Any]) -> Fields:
        opening = children[0]
        if isinstance(opening, Token) and not re.match(r"(?i)(strict\s+)?d", opening):
            _refuse(opening, "only a dag is supported, where every arrow has a known direction.")
        self._refuse_split_names()
        for role in ("exposure", "outcome"):
            for name, key in list(self.roles[role].items())[1:]:
                _refuse(key, f"“{name}” is a second {role}. Several are not supported: keep one.")
        for name, key in self.roles["adjusted"].items():
            for role in ("exposure", "outcome", "latent"):
                if name in self.roles[role]:
                    _refuse(key, f"“{name}” cannot be both {role} and adjusted. Keep one.")
        for name in self.roles["exposure"].keys() & self.roles["outcome"].keys():
            _refuse(self.roles["outcome"][name], f"“{name}” is already the exposure. Keep one.")
        causes = self._name_shared_causes()
        return {
            "nodes": (*self.mentions, *causes),
            "edges": tuple(self.edges),
            "hidden": frozenset([*self.roles["latent"], *causes]),
            "positions": self.positions,
            "treatment": next(iter(self.roles["exposure"]), None),
            "outcome": next(iter(self.roles["outcome"]), None),
            "adjusted": frozenset(self.roles["adjusted"]),
            "coefficients": {edge: beta for edge, beta in self.edges.items() if beta is not None},
        }

    def _describe(self, name: str, key: Token, value: str) -> None:
        if key.lower() in _ROLES and not value:
            self.roles[_ROLES[key.lower()]][name] = key
        elif key == "pos":
            x, y = _numbers(key, value, '"1.5,-2"')
            self.positions[name] = (x, y)
        elif key.lower() in ("selected", "s"):
            _refuse(key, "selection nodes are not supported. Mark the variable as adjusted.")
        elif key not in _DECORATIONS:
            _refuse(key, f"cannot use “{key}” so. Write exposure, outcome, latent or adjusted.")

    def _join(self, left: _Part, arrow: Token, right: _Part, beta: float | None) -> None:
        if arrow not in ("->", "<-", "<->"):
            _refuse(
                arrow, f"“{arrow}” is not supported, as it has no direction. Use ->, <- or <->."
            )
        known = self.shared_causes if arrow == "<->" else self.edges
        for a, b in product(left.names, right.names):
            if a == b:
                _refuse(arrow, f'a loop from “{a}” to itself. Name one end "last month\'s {a}".')
            edge = (b, a) if arrow == "<-" or (arrow == "<->" and (b, a) in known) else (a, b)
            if known.get(edge) is None:
                known[edge] = beta
            elif beta not in (None, known[edge]):
                _refuse(arrow, f"“{a}” and “{b}” already have another beta. Keep one.")

    def _refuse_split_names(self) -> None:
        for left, right in self._beside_an_idle_word() or self._inside_a_chain():
            _refuse(
                left,
                f'if “{left} {right}” is one name, put it in quotes: "{left} {right}". '
                "If it is two, put a semicolon between them.",
            )

    def _beside_an_idle_word(self) -> list[tuple[Token, Token]]:
        """In `ad spend -> sales` the grammar sees a variable `ad` that does nothing at all."""
        idle = self._named_only_at(chain(*self.run_together))
        return [(left, right) for lone, left, right in self.run_together if lone in idle]

    def _inside_a_chain(self) -> list[tuple[Token, Token]]:
        """In `a -> ad spend -> b` it sees two arrows. That stands if one seam is plainly a
        separator: a word of it is also used alone, both are symbols, or joined they would loop."""
        pairs = [*self.seams, *(trio[1:] for trio in self.run_together)]
        lefts, rights = (self._named_only_at(pair[side] for pair in pairs) for side in (0, 1))
        causes = tails(self.mentions, self.edges)
        for left, right in self.seams:
            are_symbols = _SYMBOL.fullmatch(left) and _SYMBOL.fullmatch(right)
            would_loop = right in reach(causes, [left]) or left in reach(causes, [right])
            if left not in lefts or right not in rights or are_symbols or would_loop:
                return []
        return self.seams

    def _named_only_at(self, tokens: Iterable[Token]) -> set[str]:
        places = {token.start_pos for token in tokens}
        return {
            name
            for name, mentions in self.mentions.items()
            if all(token.start_pos in places for token in mentions)
        }

    def _name_shared_causes(self) -> list[str]:
        """Turn each `a <-> b` into a hidden variable that gives the two a covariance of beta."""
        if len(self.mentions) + len(self.shared_causes) > MOST_NODES:
            raise DataError(f"Each <-> adds a hidden variable. {TOO_MANY_NODES}")
        free = (name for place in count(1) if (name := f"U{place}") not in self.mentions)
        causes = []
        for (a, b), beta in self.shared_causes.items():
            causes.append(cause := next(free))
            self.edges[cause, a] = beta and math.sqrt(abs(beta))
            self.edges[cause, b] = beta and math.copysign(math.sqrt(abs(beta)), beta)
        return causes


def _names_in(parts: Iterable[_Part]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for part in parts for name in part.names))
