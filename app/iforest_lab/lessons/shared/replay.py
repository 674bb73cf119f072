"""Playing a replay of cuts to its end."""

import param

from iforest_lab.ui.lesson import Lesson, action


class ReplayLesson(Lesson):
    """A lesson that declares the setting `cut`, and says how to make one more."""

    cut: param.Integer[int]

    @property
    def done(self) -> bool:
        raise NotImplementedError

    def cut_once(self) -> None:
        raise NotImplementedError

    @action
    def play(self) -> None:
        """Run to the end, from the start if it has been reached, or stop."""
        self.running = not self.running
        if self.running and self.done:
            self.cut = 0
        else:
            self.tick()

    @action
    def tick(self) -> None:
        if self.running:
            self.cut_once()
            self.running = not self.done
