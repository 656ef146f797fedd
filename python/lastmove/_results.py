"""What the calls return."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from . import _native
from ._text import Position, read_number, read_position


def _number(fields: dict[str, Any], key: str) -> int | None:
    """The integer that a JSON object has under this key as a decimal string, if it has the key."""
    return read_number(fields[key]) if key in fields else None


@dataclass(frozen=True, kw_only=True)
class PartialPattern:
    """A theorem that one player wins each position that meets the condition `when`.

    For Officers, one says that the first player wins when n is odd and at least 3. A game whose outcomes are all proved
    needs none.

    >>> lastmove.solve("take 2, 3, 5").outcomes.partly
    ()
    """

    winner: Literal["first", "second"]
    when: str
    statement: str


@dataclass(frozen=True, kw_only=True)
class Pattern:
    """What is known of all positions. `formula` says in the rule language when the mover loses, or what the value is.

    >>> pattern = lastmove.solve("kayles").values
    >>> pattern.status, pattern.period, pattern.preperiod
    ('proved', 12, 71)
    """

    status: Literal["proved", "conjectured", "unknown"]
    statement: str
    period: int | None
    preperiod: int | None
    saltus: int | None
    held_below: int | None
    formula: str | None = None
    partly: tuple[PartialPattern, ...] = ()

    @classmethod
    def _read(cls, fields: dict[str, Any]) -> "Pattern":
        numbers = {key: _number(fields, key) for key in ("period", "preperiod", "saltus", "held_below")}
        partly = tuple(PartialPattern(**part) for part in fields.get("partly", []))
        return cls(
            status=fields["status"],
            statement=fields["statement"],
            formula=fields.get("formula"),
            partly=partly,
            **numbers,
        )


@dataclass(frozen=True, kw_only=True)
class Quotient:
    """A misère quotient. It is proved if it covers all heaps, and computed if it covers those up to `up_to`.

    >>> quotient = lastmove.solve("kayles; misere").quotient
    >>> quotient.status, quotient.order, quotient.losing, quotient.period
    ('proved', 40, 9, 12)
    """

    status: Literal["proved", "computed", "unknown"]
    statement: str
    order: int | None
    losing: int | None
    period: int | None
    preperiod: int | None
    up_to: int | None

    @classmethod
    def _read(cls, fields: dict[str, Any]) -> "Quotient":
        numbers = {key: _number(fields, key) for key in ("order", "losing", "period", "preperiod", "up_to")}
        return cls(status=fields["status"], statement=fields["statement"], **numbers)


@dataclass(frozen=True, kw_only=True)
class CanonicalPattern:
    """How the canonical forms of a partizan subtraction game repeat: `period` more stones are worth `gain` more.

    >>> forms = lastmove.solve("left take 3; right take 5").canonical
    >>> forms.status, forms.period, forms.gain
    ('proved', 8, '0')
    """

    status: Literal["proved", "conjectured", "unknown"]
    statement: str
    period: int | None
    preperiod: int | None
    gain: str | None
    held_below: int | None

    @classmethod
    def _read(cls, fields: dict[str, Any]) -> "CanonicalPattern":
        numbers = {key: _number(fields, key) for key in ("period", "preperiod", "held_below")}
        return cls(status=fields["status"], statement=fields["statement"], gain=fields.get("gain"), **numbers)


@dataclass(frozen=True, kw_only=True)
class Answer:
    """Who wins one position. `move` and `moves` are positions after a winning move; `incomplete` explains a gap.

    `case` is the case of the proved strategy that gave the move. In a partizan game, `outcome` says who wins whoever
    starts, and `canonical` is the canonical form. In a game with a score, `score` is the mover's points less the
    other's, `total` the mover's own, and `move` a best move.

    >>> answer = lastmove.solve("nim", [3, 5, 8]).answer
    >>> answer.winner, answer.basis, answer.value, answer.move
    ('first', 'proved', 14, [3, 5, 6])
    """

    position: Position
    winner: Literal["first", "second", "draw"]
    basis: Literal["proved", "computed", "conjectured"]
    value: int | None
    move: "Position | None"
    moves: "list[Position] | None"
    incomplete: str | None
    case: str | None = None
    outcome: Literal["left", "right", "first", "second"] | None = None
    canonical: str | None = None
    score: int | None = None
    total: int | None = None

    @classmethod
    def _read(cls, fields: dict[str, Any]) -> "Answer":
        return cls(
            position=read_position(fields["position"]),
            winner=fields["winner"],
            basis=fields["basis"],
            value=_number(fields, "value"),
            move=read_position(fields["move"]) if "move" in fields else None,
            moves=[read_position(move) for move in fields["moves"]] if "moves" in fields else None,
            incomplete=fields.get("incomplete"),
            case=fields.get("case"),
            outcome=fields.get("outcome"),
            canonical=fields.get("canonical"),
            score=_number(fields, "score"),
            total=_number(fields, "total"),
        )


@dataclass(frozen=True, kw_only=True, repr=False)
class Solution:
    """The patterns of a game and the answer for a position. It prints as the command's report.

    `certain` says whether what was asked is proved or computed, and `stopped` why a position is not.

    >>> solution = lastmove.solve("take 2, 3, 5")
    >>> solution.certain, solution.outcomes.statement
    (True, 'The player to move loses exactly when n mod 7 is 0 or 1.')
    """

    rules: str
    outcomes: Pattern
    values: Pattern | None
    answer: Answer | None
    stopped: str | None
    certain: bool
    quotient: Quotient | None = None
    canonical: CanonicalPattern | None = None
    _report: str = field(compare=False)

    @classmethod
    def _read(cls, fields: dict[str, Any], report: str, certain: bool) -> "Solution":
        return cls(
            rules=fields["rules"],
            outcomes=Pattern._read(fields["outcomes"]),
            values=Pattern._read(fields["values"]) if "values" in fields else None,
            answer=Answer._read(fields["answer"]) if "answer" in fields else None,
            stopped=fields.get("stopped"),
            certain=certain,
            quotient=Quotient._read(fields["quotient"]) if "quotient" in fields else None,
            canonical=CanonicalPattern._read(fields["canonical"]) if "canonical" in fields else None,
            _report=report,
        )

    def __repr__(self) -> str:
        return self._report


class Count(NamedTuple):
    """How many positions the player to move wins and loses.

    >>> lastmove.count("take 2, 3, 5", 70)
    Count(winning=50, losing=20)
    """

    winning: int
    losing: int


class ScoreCount(NamedTuple):
    """The same for a game with a score, which may end in a draw.

    >>> lastmove.count("coins", 3)
    ScoreCount(winning=6, losing=0, drawn=3)
    """

    winning: int
    losing: int
    drawn: int


@dataclass(frozen=True, kw_only=True)
class Conclusion:
    """Who wins the position that a proof is about. `move` is the position to leave, if the argument names one.

    A claim in one direction has its condition in `when`, and no position.

    >>> lastmove.prove("take 2, 3, 5", 20).conclusion
    Conclusion(position=20, when=None, winner='first', move=15)
    """

    position: "Position | None"
    when: str | None
    winner: Literal["first", "second"]
    move: "Position | None"


class Proof:
    """A theorem that the checker accepted. It prints as the four-part proof, and a notebook sets it as mathematics.

    >>> proof = lastmove.prove("take 2, 3, 5")
    >>> proof.rules, proof.statement
    ('take 2, 3, 5', 'The player to move loses exactly when n mod 7 is 0 or 1.')
    >>> proof.formula, proof.strategy[0]
    ('n % 7 in (0, 1)', ('n % 7 in (2, 3)', 'n-2'))
    >>> proof.write("latex").splitlines()[0]
    '\\\\documentclass{article}'
    """

    def __init__(self, native: _native.Proof) -> None:
        self._native = native

    @property
    def rules(self) -> str:
        """The game that the theorem is about."""
        return self._native.rules()

    @property
    def statement(self) -> str:
        """What was proved, in the checker's words."""
        return self._native.statement()

    @cached_property
    def _data(self) -> dict[str, Any]:
        data: dict[str, Any] = json.loads(self.write("json"))
        return data

    @property
    def formula(self) -> str | None:
        """In the rule language: when the player to move (Left, in a partizan game) loses, or what the nim-value is."""
        formula: str | None = self._data.get("formula")
        return formula

    @property
    def explained(self) -> bool:
        """Whether the checker has verified a formula, a reason for each rule, and a strategy."""
        return bool(self._data["explained"])

    @property
    def method(self) -> str | None:
        """The form of the argument, such as "remainders", "mirror" or "nim", if the proof is explained."""
        method: str | None = self._data.get("method")
        return method

    @property
    def conclusion(self) -> Conclusion | None:
        """What follows for the position, or the claim in one direction, that was asked about."""
        fields = self._data.get("conclusion")
        if fields is None:
            return None
        position, move = (read_position(fields[key]) if key in fields else None for key in ("position", "move"))
        return Conclusion(position=position, when=fields.get("when"), winner=fields["winner"], move=move)

    @property
    def reasons(self) -> list[tuple[str, str]]:
        """Each rule, with why it never leads from one losing position to another."""
        return [(reason["rule"], reason["says"]) for reason in self._data["reasons"]]

    @property
    def strategy(self) -> list[tuple[str, str]]:
        """Conditions, each with the position to leave. The first that holds gives a winning move."""
        return [(case["when"], case["move"]) for case in self._data["strategy"]]

    def write(
        self,
        format: Literal["text", "markdown", "latex", "html", "certificate", "lean", "mona", "json", "dot"] = "text",
    ) -> str:
        """The proof in one of its formats."""
        return self._native.write(format)

    def __repr__(self) -> str:
        return self.write()

    def _repr_html_(self) -> str:
        return self.write("html")

    def _repr_markdown_(self) -> str:
        return self.write("markdown")


class Plot:
    """A picture, which a notebook shows.

    >>> lastmove.plot("wythoff", 50).png()[:4]
    b'\\x89PNG'
    """

    def __init__(self, native: _native.Plot) -> None:
        self._native = native

    def svg(self) -> str:
        """The text of an SVG file."""
        return self._native.svg()

    def png(self) -> bytes:
        """The bytes of a PNG file."""
        return self._native.png()

    def _repr_svg_(self) -> str:
        return self.svg()
