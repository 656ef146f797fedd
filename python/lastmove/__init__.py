"""A solver and prover for take-away games.

>>> import lastmove
>>> lastmove.solve("take 2, 3, 5", 10**100).answer.winner
'first'
"""

from ._contests import code, judge, tests
from ._errors import (
    ConjectureWarning,
    Error,
    InputError,
    RefutedError,
    ResourceError,
    SpeedWarning,
    SpellingWarning,
    UndecidedError,
)
from ._games import check, count, plot, prove, solve, table
from ._native import VERSION as __version__
from ._results import (
    Answer,
    CanonicalPattern,
    Conclusion,
    Count,
    PartialPattern,
    Pattern,
    Plot,
    Proof,
    Quotient,
    ScoreCount,
    Solution,
)
from ._survey import Family, Report, survey

__all__ = [
    "Answer",
    "CanonicalPattern",
    "Conclusion",
    "ConjectureWarning",
    "Count",
    "Error",
    "Family",
    "InputError",
    "PartialPattern",
    "Pattern",
    "Plot",
    "Proof",
    "Quotient",
    "RefutedError",
    "Report",
    "ResourceError",
    "ScoreCount",
    "Solution",
    "SpeedWarning",
    "SpellingWarning",
    "UndecidedError",
    "__version__",
    "check",
    "code",
    "count",
    "judge",
    "plot",
    "prove",
    "solve",
    "survey",
    "table",
    "tests",
]
