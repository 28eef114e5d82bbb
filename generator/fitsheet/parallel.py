"""Spread a job over the cores, with a progress bar."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from typing import Any, TypeAlias, TypeVar

from fitsheet.errors import FitsheetError

Item = TypeVar("Item")
Result = TypeVar("Result")
# Closing it stops the workers.
Results: TypeAlias = Generator[Result, None, None]

_task: Callable[[Any], Any]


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
    # Windows can wait on no more than 61 processes.
    workers = min(jobs or cores(), (len(items) - warm_up) // least, 61)
    results = _results(task, items, workers * (workers > 1), warm_up)
    return _with_bar(results, len(items), progress) if progress else results


def beside(task: Callable[[], Result], meanwhile: Callable[[], object]) -> Result:
    """The result of a short `task`, done by a worker while `meanwhile` is done here.

    Unless a fork is quick and safe, both are done here.
    """
    alone = threading.active_count() == 1 and not multiprocessing.parent_process()
    workers = int(alone and sys.platform == "linux" and cores() > 1)
    [result] = _results(lambda _: task(), [None], workers, 0, meanwhile)
    return result


def _results(
    task: Callable[[Item], Result],
    items: Sequence[Item],
    workers: int,
    warm_up: int,
    meanwhile: Callable[[], object] = lambda: None,
) -> Results[Result]:
    if not workers:
        meanwhile()
        yield from map(task, items)
        return
    first = list(map(task, items[:warm_up]))
    method = "fork" if sys.platform == "linux" else "spawn"
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start, (task,))
    try:
        with _uninterrupted():
            results = pool.map(
                _run, items[warm_up:], chunksize=min(1 + len(items) // (workers * 40), 20)
            )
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


def _start(task: Callable[[Any], Any]) -> None:
    global _task
    _task = task
    # What was inherited is never garbage, and looking through it would copy every page of it.
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    """Workers of a killed run would otherwise wait for ever, and keep its folder locked."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(item: Any) -> Any:
    return _task(item)


def _with_bar(results: Results[Result], total: int, title: str) -> Results[Result]:
    from tqdm import tqdm

    # The bar's monitor is a thread, and a process with threads cannot be forked safely.
    tqdm.monitor_interval = 0
    layout = "{desc} {bar} {n_fmt}/{total_fmt}, {remaining} left"
    with closing(results):
        yield from tqdm(results, title, total, leave=False, bar_format=layout)
