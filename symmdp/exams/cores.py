"""Sharing out work, and a pool of processes that leaves none behind if its command is killed."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import parent_process
from threading import Thread
from typing import TypeVar

from symmdp.progress import tracked

T = TypeVar("T")
R = TypeVar("R")


def shared_out(
    executor: Executor | None, work: Callable[[T], R], items: Sequence[T], what: str, chunk: int = 1
) -> Iterator[R]:
    """The results in order, with a progress bar. A `chunk` of items goes to a worker together."""
    done = executor.map(work, items, chunksize=chunk) if executor and len(items) > chunk else map(work, items)
    return tracked(done, what, len(items))


@contextmanager
def cores() -> Iterator[Executor]:
    pool = ProcessPoolExecutor(initializer=_follow_the_parent)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_the_parent() -> None:
    def end_with_it() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_it, daemon=True).start()
