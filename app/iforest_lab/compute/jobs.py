"""Long work, done a slice at a time so that it shows progress and can be dropped."""

import asyncio
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial

from iforest.utils.progress import Steps

SLICE_SECONDS = 0.08
# NumPy lets go of the interpreter for a moment and takes it back, and each time a waiting thread
# starts its wait afresh. So steps pause for long enough that such a thread can wake.
_PAUSE_SECONDS = 0.0001
# All visitors' slices queue for one thread, so heavy work never takes more than one core.
_worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="jobs")


class Job[T]:
    """Steps, and how far they have come."""

    def __init__(self, steps: Steps[T], waits: bool = False) -> None:
        """A job that `waits` on the network does not queue with those that compute."""
        self._steps, self.waits = steps, waits
        self.progress = 0.0
        self.result: T | None = None
        self.started = self.done = self.cancelled = False

    @property
    def pending(self) -> bool:
        """Whether it wants more time."""
        return not (self.done or self.cancelled)

    def advance(self) -> None:
        """Take steps for one slice of time."""
        self.started, deadline = True, time.monotonic() + SLICE_SECONDS
        pause_at = time.monotonic() + sys.getswitchinterval()
        try:
            while time.monotonic() < deadline:
                self.progress = next(self._steps)
                if time.monotonic() > pause_at and sys.platform != "emscripten":
                    time.sleep(_PAUSE_SECONDS)
                    pause_at = time.monotonic() + sys.getswitchinterval()
        except StopIteration as end:
            self.result, self.progress, self.done = end.value, 1.0, True
        except Exception:
            self.done = True
            raise


async def in_background(work: Callable[[], None], waits: bool) -> None:
    """Do a slice of work without holding up other visitors. Pyodide has no threads, or others."""
    if sys.platform == "emscripten":
        work()
    else:
        threads, task = (None, work) if waits else (_worker, partial(_work_then_rest, work))
        await asyncio.get_running_loop().run_in_executor(threads, copy_context().run, task)


def _work_then_rest(work: Callable[[], None]) -> None:
    """Time that a slice spent waiting means that clicks need the processor, so rest as long."""
    start = time.monotonic() - time.thread_time()
    work()
    _worker.submit(time.sleep, min(max(time.monotonic() - time.thread_time() - start, 0), 0.5))
