"""Hands a survey's games to Dask, which places them and runs them again if a worker dies."""

import importlib.util
import logging
from collections import deque
from concurrent.futures import CancelledError
from contextlib import suppress
from threading import Event, Thread
from time import monotonic

from distributed import Client, Future, KilledWorker, as_completed

from . import _native
from ._errors import Error, ResourceError
from ._text import Limits

# A task is made to take about this many seconds, so that quick games do not drown in the scheduler's overhead.
_TASK_SECONDS = 0.5
# A task has no more games than this, since one that is lost with its worker is run again game by game.
_MOST_GAMES = 256
# So many tasks are under way for each thread, and some more, so that no worker waits for its next.
_TASKS_A_THREAD = 4
_SPARE_TASKS = 8
# Seconds between two warnings that there is no worker.
_REMINDER = 600
_KILLED = "Each worker that ran this game died. If they ran out of memory, lower `memory` or give them more."
_MISSING = "cannot import lastmove; install the package on the scheduler and on every worker"

_log = logging.getLogger("lastmove")


def _task(which: str, indices: list[int], limits: Limits) -> tuple[str, float]:
    """Runs these games of a survey. Returns their lines, and the seconds that a game took on average."""
    start = monotonic()
    return _native.records(which, indices, limits), (monotonic() - start) / len(indices)


class _Census(Thread):
    """Counts the workers' threads each second. It runs beside the survey, whose waits last as long as there is none."""

    def __init__(self, client: Client) -> None:
        super().__init__(daemon=True)
        self.client = client
        self.done = Event()
        self.threads: int = sum(client.nthreads().values())

    def run(self) -> None:
        warned = float("-inf")
        while not self.done.wait(1):
            # The survey itself reports a scheduler that is gone.
            with suppress(Exception):
                self.threads = sum(self.client.nthreads().values())
                if self.threads:
                    warned = float("-inf")
                elif monotonic() > warned + _REMINDER:
                    _log.warning("The survey is waiting: the cluster has no worker. Start one, or stop with Ctrl-C.")
                    warned = monotonic()


def _next_task_size(size: int, seconds_a_game: float) -> int:
    """How many games fill the time of a task. The size at most doubles, since later games may be slower."""
    fitting = int(_TASK_SECONDS / max(seconds_a_game, 1e-6))
    return max(1, min(2 * size, _MOST_GAMES, fitting))


def _share_out(results: _native.Results, which: str, limits: Limits, census: _Census) -> list[int]:
    """Records the missing games, but for those that were on dying workers too often, which it returns."""
    client = census.client
    missing = results.missing()
    sent = 0
    size = 1
    running = as_completed(loop=client.loop)
    games: dict[Future[tuple[str, float]], list[int]] = {}
    # The games of tasks whose workers died. Each is sent again by itself.
    singly: deque[int] = deque()
    suspects = []
    try:
        while sent < len(missing) or singly or games:
            while (sent < len(missing) or singly) and len(games) < _TASKS_A_THREAD * census.threads + _SPARE_TASKS:
                if singly:
                    indices = [singly.popleft()]
                else:
                    indices = missing[sent : sent + size]
                    sent += size
                future = client.submit(_task, which, indices, limits, pure=False)
                games[future] = indices
                running.add(future)
            future = next(running)
            indices = games.pop(future)
            try:
                lines, seconds = future.result()
            except KilledWorker:
                if len(indices) > 1:
                    singly += indices
                else:
                    suspects += indices
            else:
                results.append(lines)
                size = _next_task_size(size, seconds)
    finally:
        if games and client.status == "running":
            client.cancel(list(games))
    return suspects


def _try_alone(results: _native.Results, which: str, limits: Limits, client: Client, index: int) -> None:
    """Runs one game by itself, and records it as unknown if it still kills its workers.

    Dask blames all the tasks of a worker that dies, so a game is given up only if it fails with none beside it.
    """
    future = client.submit(_task, which, [index], limits, pure=False)
    try:
        results.append(future.result()[0])
    except KilledWorker:
        _log.warning("Game %d is recorded as unknown. %s", index, _KILLED)
        results.give_up(index, _KILLED)
    finally:
        future.release()


def _require_package(client: Client) -> None:
    """Refuses a cluster whose scheduler lacks this package.

    The scheduler unpacks each task, which names this package. A lambda travels whole, so it can ask without it.
    """
    if not client.run_on_scheduler(lambda: importlib.util.find_spec("lastmove") is not None):
        raise ResourceError(f"Dask's scheduler {_MISSING}")


def fill(results: _native.Results, which: str, limits: Limits, client: Client) -> None:
    """Records each game that the results lack. `which` describes the survey, as JSON."""
    try:
        _require_package(client)
        census = _Census(client)
        census.start()
        try:
            for index in _share_out(results, which, limits, census):
                _try_alone(results, which, limits, client, index)
        finally:
            census.done.set()
    except Error:
        raise
    except ModuleNotFoundError as error:
        raise ResourceError(f"a worker {_MISSING}") from error
    except Exception as error:
        # Dask has no one exception for a scheduler that is gone.
        if isinstance(error, OSError | CancelledError) or client.status != "running":
            raise ResourceError(f"the cluster was lost ({error}); the same call goes on from the file") from error
        raise
