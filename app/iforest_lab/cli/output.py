"""Where a command's results, notes and progress go."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from iforest.utils.progress import Steps, finish
from iforest_lab.messages import RefusalError, label


@contextmanager
def results_to(path: Path | None, sources: list[Path]) -> Iterator[Callable[[bytes], object]]:
    """A file appears under its name only when it is whole."""
    if path is None:
        yield sys.stdout.buffer.write
        return
    if path.exists() and any(map(path.samefile, sources)):
        raise RefusalError("command.same_file")
    if path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
        with path.open("wb") as stream:
            yield stream.write
        return
    if not path.parent.is_dir():
        raise RefusalError("command.no_folder", folder=str(path.parent))
    with tempfile.TemporaryDirectory(dir=path.resolve().parent) as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            yield file.write
        if path.exists():
            draft.chmod(path.stat().st_mode)
        os.replace(draft, path.resolve())  # noqa: PTH105


def with_progress[T](steps: Steps[T], stage: str) -> T:
    """Take all the steps, with a progress bar if a terminal is watching."""
    look = "{desc} {percentage:3.0f}%|{bar}| {remaining}"
    with tqdm(
        desc=label(f"stage.{stage}"), total=1, bar_format=look, leave=False, disable=None
    ) as bar:
        return finish(steps, lambda done: bar.update(done - bar.n))


def tell(text: str) -> None:
    """A note for the user. A cell must not be able to steer the terminal."""
    print("".join(c for c in text if c.isprintable() or c == "\u200c"), file=sys.stderr)
