"""The exceptions. Each carries a message for the user."""


class Error(Exception):
    """What was asked for was not done."""


class InputError(Error, ValueError):
    """Rules, a position, a claim or a certificate cannot be read.

    >>> lastmove.solve("0.78")
    Traceback (most recent call last):
    lastmove.InputError: 8 is not an octal digit
    ...
    """


class RefutedError(Error):
    """A claim is false, or a certificate fails its check. The last line of a claim's message is its counter-example.

    >>> lastmove.prove("take 2, 3, 5", claim="n % 7 == 0")
    Traceback (most recent call last):
    lastmove.RefutedError: The claim is false. ...
    counter-example: 1
    """


class ResourceError(Error, OSError):
    """The system failed the work: results could not be written, a thread could not start, or a cluster was lost.

    >>> issubclass(lastmove.ResourceError, OSError)
    True
    """


class UndecidedError(Error):
    """There is no certain answer within the limits.

    >>> lastmove.prove("grundy", time=0.1)
    Traceback (most recent call last):
    lastmove.UndecidedError: Heaps computed: ...
    """


class SpellingWarning(UserWarning):
    """Rules or a claim have a spelling that people may mean otherwise. The message gives the other spelling.

    >>> import warnings
    >>> with warnings.catch_warnings(record=True) as caught:
    ...     warnings.simplefilter("always")
    ...     _ = lastmove.solve("take [1, 3]")
    >>> caught[0].category is lastmove.SpellingWarning
    True
    """


class ConjectureWarning(UserWarning):
    """Answers rest on a conjecture, which the message states.

    >>> issubclass(lastmove.ConjectureWarning, UserWarning)
    True
    """


class SpeedWarning(UserWarning):
    """A program may take too long at the limits of its input. The message estimates its steps.

    >>> issubclass(lastmove.SpeedWarning, UserWarning)
    True
    """


# Tracebacks and pickles then name each class as users import it.
for _kind in (
    ConjectureWarning,
    Error,
    InputError,
    RefutedError,
    ResourceError,
    SpeedWarning,
    SpellingWarning,
    UndecidedError,
):
    _kind.__module__ = "lastmove"
