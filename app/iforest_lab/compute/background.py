"""Doing slices of long work without holding up anyone's clicks."""

import asyncio
import time
from collections.abc import Callable
from weakref import WeakKeyDictionary

from iforest.utils.arrays import IN_BROWSER

_LONGEST_REST = 0.6  # seconds
_turns: WeakKeyDictionary[object, asyncio.Lock] = WeakKeyDictionary()  # by event loop


def is_busy() -> bool:
    """Whether a slice would have to wait for its turn."""
    return _turn().locked()


async def run(work: Callable[[], None], waits: bool) -> None:
    """Slices take turns, so they use one core at most. One that `waits` on the network need not."""
    if IN_BROWSER:  # Pyodide has no threads, and no other visitors.
        work()
    elif waits:
        await asyncio.to_thread(work)
    else:
        await _turn().acquire()
        start, clicks_start = time.monotonic(), time.thread_time()
        try:
            await asyncio.to_thread(work)
        finally:
            _rest(time.monotonic() - start, time.thread_time() - clicks_start)


def _rest(seconds: float, on_clicks: float) -> None:
    """Python runs one thread at a time. The more that clicks needed, the longer the work rests."""
    if on_clicks < max(seconds / 10, 0.003):
        _turn().release()
    else:
        rest = min(30 * on_clicks**2 / seconds, _LONGEST_REST)
        asyncio.get_running_loop().call_later(rest, _turn().release)


def _turn() -> asyncio.Lock:
    return _turns.setdefault(asyncio.get_running_loop(), asyncio.Lock())
