"""Every game of a family in turn, on this machine or on a Dask cluster."""

import json
import operator
import warnings
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._errors import InputError, SpellingWarning
from ._text import Params, limits, read_number, write_params

if TYPE_CHECKING:
    from distributed import Client


def _ends(numbers: int | range) -> list[int]:
    """The first and the last of a range. One number is both."""
    if not isinstance(numbers, range):
        return [operator.index(numbers)] * 2
    if numbers.step != 1 or not numbers:
        raise InputError(f"{numbers} is empty or has a step; a step can go into the rules, as in `take 2*k`")
    return [numbers.start, numbers.stop - 1]


@dataclass(frozen=True)
class Family:
    """The games of a survey. Make one with `octal`, `subtraction` or `rules`.

    >>> lastmove.survey(lastmove.Family.rules("param k; take 1, k", {"k": range(2, 12)}), "k.jsonl").proved
    10
    """

    _fields: dict[str, Any]

    @classmethod
    def octal(cls, digits: int) -> "Family":
        """The codes 0.d… of up to this many digits."""
        return cls({"octal": {"digits": operator.index(digits)}})

    @classmethod
    def subtraction(cls, largest: int, size: int | range | None = None, *, plus: str | None = None) -> "Family":
        """The sets within 1..largest, by default of any size. `plus` adds amounts in an open k to each, such as "k"."""
        largest = operator.index(largest)
        sizes = [1, largest] if size is None else _ends(size)
        return cls({"subtraction": {"largest": largest, "sizes": sizes, "with": plus}})

    @classmethod
    def rules(cls, rules: str, vary: Mapping[str, range], params: Params | None = None) -> "Family":
        """Rule text over each choice of the parameters in `vary`. Those in `params` stay; the others are open."""
        ranges = {name: _ends(values) for name, values in vary.items()}
        return cls({"rules": {"text": rules, "params": dict(write_params(params)), "vary": ranges}})


@dataclass(frozen=True, kw_only=True)
class Report:
    """How many games ended how, the ten longest proved periods as (rules, period, preperiod), and the open games.

    >>> lastmove.survey(lastmove.Family.subtraction(5, size=2), "pairs.jsonl").longest_periods[0]
    ('take 4, 5', 9, 0)
    """

    proved: int
    conjectured: int
    unknown: int
    invalid: int
    longest_periods: list[tuple[str, int, int]]
    open: list[str]
    _text: str = field(compare=False)

    @classmethod
    def _read(cls, fields: dict[str, Any], text: str) -> "Report":
        periods = [
            (row["rules"], read_number(row["period"]), read_number(row["preperiod"]))
            for row in fields["longest_periods"]
        ]
        counts = {key: fields[key] for key in ("proved", "conjectured", "unknown", "invalid")}
        return cls(longest_periods=periods, open=fields["open"], _text=text, **counts)

    def __repr__(self) -> str:
        return self._text


def _describe(family: Family, of: str, misere: bool, shard: tuple[int, int]) -> str:
    """The JSON that tells the native module which games a survey has, and what it asks of each."""
    asked = of.strip().lower()
    if asked not in ("values", "outcomes", "quotient", "canonical"):
        raise InputError(f"{of!r} is none of outcomes, values, quotient, canonical")
    part, parts = shard
    description = {
        "family": family._fields,
        "shard": f"{part}/{parts}",
        "outcomes": asked == "outcomes",
        "misere": bool(misere) or asked == "quotient",
        "sums": asked in ("quotient", "canonical"),
    }
    return json.dumps(description)


def survey(
    family: Family,
    output: str | PathLike[str],
    *,
    of: Literal["values", "outcomes", "quotient", "canonical"] = "values",
    misere: bool = False,
    shard: tuple[int, int] = (1, 1),
    time: float | None = 1,
    memory: int = 1 << 30,
    threads: int | None = None,
    client: "Client | None" = None,
) -> Report:
    """Adds a line to `output` for each game that it does not have yet. `time` and `memory` are for each game.

    With a Dask `client` the games run on its workers, one to a thread, and only this process writes the file. A game
    that kills its workers is recorded as unknown.

    >>> lastmove.survey(lastmove.Family.subtraction(6), "sets.jsonl").proved
    63
    """
    which = _describe(family, of, misere, shard)
    for warning in _native.survey_warnings(which):
        warnings.warn(warning, SpellingWarning, stacklevel=2)
    with closing(_native.Results(output, which)) as results:
        if client is None:
            results.fill(limits(time, memory, threads))
        else:
            from ._cluster import fill

            fill(results, which, limits(time, memory, 1), client)
        totals, text = results.report()
    return Report._read(json.loads(totals), text)
