"""Showing a lesson's replay frame by frame for a GIF, and putting the lesson back afterwards."""

from iforest_lab.ui.lesson import Animation, Lesson

_UNASKED = "work", "point_at"  # requests that the page sends without a press


class Recorder:
    """Any request but the next frame first undoes the recording, so none can act on a frame."""

    def __init__(self) -> None:
        self.frame: int | None = None  # the one that is shown
        self._before: dict[str, object] = {}

    def animation_of(self, lesson: Lesson) -> Animation | None:
        """What may be recorded. A replay that would give away an open question's answer may not."""
        if lesson.is_asking and "play" not in lesson.WHILE_ASKING:
            return None
        return lesson.animation

    def handle(self, lesson: Lesson, action: str, *arguments: object) -> bool:
        """Whether the request was the recorder's own."""
        match action, arguments:
            case "show_frame", [int(frame)]:
                self._show(lesson, frame)
            case _ if action not in _UNASKED:
                lesson.set_up(**self._before)
                self.frame, self._before = None, {}
        return action in ("show_frame", "end_frames")

    def _show(self, lesson: Lesson, frame: int) -> None:
        animation = self.animation_of(lesson)
        # After an interruption, the frames that were still on their way are not wanted.
        if animation and 0 <= frame < len(animation.values) and (frame == 0 or self._before):
            names = animation.setting, "running"
            self._before = self._before or {name: getattr(lesson, name) for name in names}
            lesson.set_up(**{animation.setting: animation.values[frame], "running": False})
            self.frame = frame
