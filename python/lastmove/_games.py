"""The calls on one game.

`params` gives the rules' parameters their values, and `first` says who starts a partizan game. `time` is in seconds,
with None for no limit, and `memory` in bytes, by default 4 GiB. By default all cores are used.
"""

import json
import warnings
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import SpellingWarning
from ._results import Count, Plot, Proof, ScoreCount, Solution
from ._text import Number, Params, Position, limits, read_number, write_number, write_params, write_position

Side: TypeAlias = Literal["left", "right"]


def read_game(rules: str, params: Params | None, first: Side, claim: str | None = None) -> _native.Game:
    """Reads the rules, and warns the caller's caller of doubtful spellings in them and in the claim."""
    game = _native.Game(rules, write_params(params), first)
    for warning in game.warnings(claim):
        warnings.warn(warning, SpellingWarning, stacklevel=3)
    return game


def solve(
    rules: str,
    position: "Position | None" = None,
    *,
    all_moves: bool = False,
    params: Params | None = None,
    first: Side = "left",
    time: float | None = 10,
    memory: int | None = None,
    threads: int | None = None,
) -> Solution:
    """The patterns of a game and, for a position, the winner and a winning move.

    A position is an int, a tuple of coordinates, a list or range of heaps, or text.

    >>> lastmove.solve("param k; take 1..k", 10**30 + 2, params={"k": 9}).answer.move == 10**30
    True
    """
    text = None if position is None else write_position(position)
    game = read_game(rules, params, first)
    fields, report, certain = game.solve(text, all_moves, limits(time, memory, threads))
    return Solution._read(json.loads(fields), report, certain)


def prove(
    rules: str,
    position: "Position | None" = None,
    *,
    claim: str | None = None,
    won: str | None = None,
    lost: str | None = None,
    of: Literal["outcomes", "values", "quotient", "canonical"] = "outcomes",
    to: Number | None = None,
    start: bool = False,
    params: Params | None = None,
    first: Side = "left",
    time: float | None = 10,
    memory: int | None = None,
    threads: int | None = None,
) -> Proof:
    """Proves the pattern, or a claim: of when the player to move loses or, with `of="values"`, about the nim-value `G`.

    With a position, it gives the shortest argument for who wins there. `won` and `lost` are claims in one
    direction: that the player to move wins, or loses, each position that meets the condition.

    With `start`, it speaks only of the positions whose coordinates have their start values. A misère
    quotient covers all heaps, or those up to `to`.

    >>> lastmove.prove("grundy; misere", of="quotient", to=28).statement[:64]
    'For sums of heaps up to 28, the misère quotient has order 48, wi'
    >>> lastmove.prove("take 2, 3, 5", claim="n % 7 < 2").statement
    'The player to move loses exactly when n mod 7 < 2.'
    >>> lastmove.prove("take 2, 3, 5", 20).conclusion.move
    15
    >>> lastmove.prove("kayles", won="n >= 1").method
    'mirror'
    """
    game = read_game(rules, params, first, claim or won or lost)
    asked = (None if position is None else write_position(position), claim, won, lost)
    last = None if to is None else write_number(to)
    return Proof(game.prove(of, asked, start, last, limits(time, memory, threads)))


def check(certificate: str, *, memory: int | None = None, threads: int | None = None) -> Proof:
    """Checks the text of a certificate.

    >>> lastmove.check(lastmove.prove("nim").write("certificate")).rules
    'take 1..'
    """
    return Proof(_native.Proof.check(certificate, limits(None, memory, threads)))


def table(
    rules: str,
    to: Number,
    *,
    start: Number = 0,
    length: int | None = None,
    of: Literal["values", "outcomes", "losing", "scores", "quotient", "canonical"] | None = None,
    params: Params | None = None,
    first: Side = "left",
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> NDArray[Any]:
    """The positions from `start` to `to`, with one axis for each coordinate that has no start value.

    Nim-values are the default where a game has them. They are unsigned and as narrow as can be, so widen them before
    arithmetic. An outcome is True if the player to move wins. What is not a position is masked. `losing` lists the
    lost positions instead, one to a row. Canonical forms, and the elements of a misère quotient, are strings. A score
    is the margin of the player to move. A game on a list has an axis for each of `length` entries, by default two.

    >>> lastmove.table("take 2, 3, 5", 7)
    array([0, 0, 1, 1, 2, 2, 3, 0], dtype=uint8)
    >>> lastmove.table("wythoff", 2, of="losing").tolist()
    [[0, 0], [1, 2], [2, 1]]
    >>> lastmove.table("left take 1; right take 2", 3, of="canonical").tolist()
    ['0', '1', '{1|0}', '0']
    """
    game = read_game(rules, params, first).with_length(length)
    ends = write_number(start), write_number(to)
    entries, gaps, shape, are_outcomes, origin = game.table(ends, of, limits(time, memory, threads))
    if isinstance(entries, list):
        entries = np.array(entries, dtype=object)
    if are_outcomes:
        entries = entries.view(np.bool_)
    # The first coordinate varies fastest.
    array = entries.reshape(shape, order="F")
    mask = None if gaps is None else gaps.reshape(shape, order="F")
    if of is not None and of.strip().lower() == "losing":
        lost = ~array if mask is None else ~(array | mask)
        return origin + (np.flatnonzero(lost) if len(shape) == 1 else np.argwhere(lost))
    return array if mask is None else np.ma.MaskedArray(array, mask)


def count(
    rules: str,
    to: Number,
    *,
    start: Number = 1,
    length: int | None = None,
    heaps: int = 1,
    sorted: bool = False,
    params: Params | None = None,
    first: Side = "left",
    time: float | None = 10,
    memory: int | None = None,
    threads: int | None = None,
) -> Count | ScoreCount:
    """Counts the sums of `heaps` heaps from `start` to `to`; with `sorted`, each multiset once.

    In a game on a list it counts the lists of `length` entries, by default two.

    >>> lastmove.count("take squares", 29, start=0, heaps=3, sorted=True).losing
    1160
    """
    game = read_game(rules, params, first).with_length(length)
    ends = write_number(start), write_number(to)
    winning, losing, drawn = game.count(ends, heaps, sorted, limits(time, memory, threads))
    if drawn is None:
        return Count(read_number(winning), read_number(losing))
    return ScoreCount(read_number(winning), read_number(losing), read_number(drawn))


def plot(
    rules: str,
    to: Number,
    *,
    length: int | None = None,
    params: Params | None = None,
    first: Side = "left",
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Plot:
    """Plots the nim-values or scores from 0 to `to`, or the losing positions of two coordinates or entries.

    >>> "Period 12 from heap 71" in lastmove.plot("kayles", 200).svg()
    True
    """
    game = read_game(rules, params, first).with_length(length)
    return Plot(game.plot(write_number(to), limits(time, memory, threads)))
