"""A progress bar for work that turns out to be long."""

import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

PATIENCE = 1.5  # seconds before a bar appears

T = TypeVar("T")


def tracked(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """The items. If they take long, a bar shows on a terminal or in a notebook until they end."""
    remaining, start = iter(items), monotonic()
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    for done, item in enumerate(remaining, 1):
        yield item
        if watched and monotonic() - start > PATIENCE:
            from rich.console import Console
            from rich.progress import track

            left = total and total - done
            yield from track(remaining, description, left, console=Console(stderr=True), transient=True)
