"""An endless list of tasks, spread over an executor whose number of workers is unknown."""

import itertools
import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future
from typing import Any, TypeVar

from _mparith.integer import config

Result = TypeVar("Result")

FEWEST_PENDING = 4
MOST_PENDING = 4096


def check_executor(executor: object) -> None:
    if not isinstance(executor, Executor):
        hint = "; pass its get_executor()" if hasattr(executor, "get_executor") else ""
        name = type(executor).__name__
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {name}{hint}")


def _timed(task: Callable[..., Result], arguments: tuple[Any, ...]) -> tuple[Result, float]:
    start = time.perf_counter()
    with config(threads=1):  # The executor decides how many run at once.
        return task(*arguments), time.perf_counter() - start


def spread(
    executor: Executor, task: Callable[..., Result], arguments: Iterable[tuple[Any, ...]]
) -> Generator[Result, None, None]:
    """As itertools.starmap. Closing it cancels the tasks that have not started."""
    pending: deque[tuple[Future[tuple[Result, float]], float]] = deque()
    arguments, wanted = iter(arguments), FEWEST_PENDING
    try:
        while True:
            for each in itertools.islice(arguments, max(wanted - len(pending), 0)):
                pending.append((executor.submit(_timed, task, each), time.perf_counter()))
            if not pending:
                return
            result, seconds = pending[0][0].result()
            # By Little's law, this share of the pending tasks is running. Keep as many in reserve.
            running = seconds / max(time.perf_counter() - pending[0][1], seconds, 1e-9)
            wanted = min(max(math.ceil(2 * running * len(pending)), FEWEST_PENDING), wanted + 1)
            wanted = min(wanted, MOST_PENDING)
            pending.popleft()
            yield result
    finally:
        for future, _ in pending:
            future.cancel()
