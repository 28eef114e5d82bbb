"""Spread a job over the cores, with a progress bar."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from itertools import chain
from typing import TypeAlias, TypeVar

from fitsheet import worker
from fitsheet.errors import FitsheetError

Item = TypeVar("Item")
Result = TypeVar("Result")
# Closing it stops the workers.
Results: TypeAlias = Generator[Result, None, None]

_BATCH = 3


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def spread(
    task: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: int | None = None,
    progress: str = "",
    least: int = 2,
    warm_up: int = 1,
) -> Results[Result]:
    """`task` of each item, in order. A worker is started only for `least` items or more.

    The first `warm_up` are done here, so that forked workers inherit imports and caches. The
    workers have begun by the time of the first result, and go on while the caller uses it.
    """
    workers = _workers(jobs, (len(items) - warm_up) // least)
    chunk = min(1 + len(items) // (40 * workers or 1), 20)
    results = _results(task, items, workers, warm_up, chunk)
    return _with_bar(results, len(items), progress) if progress else results


def spread_in_batches(
    task: Callable[[Sequence[Item]], Sequence[Result]],
    items: Sequence[Item],
    jobs: int | None,
    progress: str,
    least: int,
) -> Results[Result]:
    """The same, for a `task` that is quicker on a few items at once and gives a result for each.

    The last batches are smaller, so that the workers end together.
    """
    workers = _workers(jobs, len(items) // least)
    batches, start = [], 0
    while start < len(items):
        size = max(1, min(_BATCH, (len(items) - start) // (2 * workers or 1)))
        batches.append(items[start : (start := start + size)])

    def results() -> Results[Result]:
        with closing(_results(task, batches, workers)) as done:
            yield from chain.from_iterable(done)

    return _with_bar(results(), len(items), progress) if progress else results()


def beside(task: Callable[[], Result], meanwhile: Callable[[], object]) -> Result:
    """The result of a short `task`, done by a worker while `meanwhile` is done here.

    Unless a fork is quick and safe, both are done here.
    """
    alone = threading.active_count() == 1 and not multiprocessing.parent_process()
    workers = int(alone and sys.platform == "linux" and cores() > 1)
    [result] = _results(lambda _: task(), [None], workers, meanwhile=meanwhile)
    return result


def _workers(jobs: int | None, most: int) -> int:
    """One would be no quicker than none. Windows can wait on no more than 61 processes."""
    count = min(jobs or cores(), most, 61)
    return count if count > 1 else 0


def _results(
    task: Callable[[Item], Result],
    items: Sequence[Item],
    workers: int,
    warm_up: int = 0,
    chunk: int = 1,
    meanwhile: Callable[[], object] = lambda: None,
) -> Results[Result]:
    if not workers:
        meanwhile()
        yield from map(task, items)
        return
    first = list(map(task, items[:warm_up]))
    method = "fork" if sys.platform == "linux" else "spawn"
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), worker.start, (task,))
    try:
        with _uninterrupted():
            results = pool.map(worker.run, items[warm_up:], chunksize=chunk)
        meanwhile()
        yield from first
        yield from results
    except BrokenProcessPool:
        raise FitsheetError(
            "A worker process stopped, perhaps for lack of memory. Run the same command again, "
            "with --jobs 1 if it happens twice."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C while the workers are being forked would leave a pool that never shuts down."""
    if sys.platform != "linux":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _with_bar(results: Results[Result], total: int, title: str) -> Results[Result]:
    from tqdm import tqdm

    # The bar's monitor is a thread, and a process with threads cannot be forked safely.
    tqdm.monitor_interval = 0
    layout = "{desc} {bar} {n_fmt}/{total_fmt}, {remaining} left"
    with closing(results):
        yield from tqdm(results, title, total, leave=False, bar_format=layout)
