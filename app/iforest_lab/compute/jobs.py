"""Long work, done a slice at a time so that it shows progress and can be dropped."""

import time

from iforest.utils.arrays import IN_BROWSER
from iforest.utils.progress import Steps

SLICE_SECONDS = 0.08
# NumPy lets go of the interpreter for a moment and takes it back, and each time a waiting thread
# starts its wait afresh. So steps pause for long enough that such a thread can wake.
_PAUSE_SECONDS, _PAUSE_EVERY = 0.0001, 0.002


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
        pause_at = time.monotonic() + _PAUSE_EVERY
        try:
            while time.monotonic() < deadline:
                self.progress = next(self._steps)
                if time.monotonic() > pause_at and not IN_BROWSER:
                    time.sleep(_PAUSE_SECONDS)
                    pause_at = time.monotonic() + _PAUSE_EVERY
        except StopIteration as end:
            self.result, self.progress, self.done = end.value, 1.0, True
        except Exception:
            self.done = True
            raise
