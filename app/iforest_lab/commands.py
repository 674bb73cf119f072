"""The commands that take a table. They run the same steps as the explain lesson."""

import os
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from iforest.steps import Steps
from iforest_lab.jobs import Job
from iforest_lab.lessons.explain.state import Explain
from iforest_lab.report import write_report
from iforest_lab.tables import saved, shelf
from iforest_lab.tables.export import write_csv
from iforest_lab.tables.source import OPTIONS, Source, within
from iforest_lab.tables.table import read_table
from iforest_lab.text import RefusalError, label, plain

T = TypeVar("T")


def link_to(options: Namespace) -> dict[str, str]:
    """For `serve FILE`: the fields of the link that opens the file."""
    lesson = _open(options)
    settings = {name: str(value) for name, value in lesson.link_fields().items()}
    return settings | shelf.put(lesson.data)


def write_results(options: Namespace) -> None:
    """`score` and `report`."""
    with _output(options.output, options.file) as write:
        lesson = _open(options)
        _run(lesson.scoring, "scoring")
        verdict = lesson.verdict
        _tell(plain(verdict.summary))
        for row in verdict.found.far_rows[:10]:
            _tell(f"{verdict.name(row)}: {plain(verdict.note(row))}")
        if noted := verdict.found.noted.sum():
            _tell(label("command.noted", count=noted))
        if options.command == "score":
            _finish(write_csv(verdict, write, for_excel=options.output is not None), "writing")
        else:
            write(_finish(write_report(verdict), "writing"))


def _open(options: Namespace) -> Explain:
    """The lesson as the file and the options set it up."""
    given = {name: value for name, value in vars(options).items() if value is not None}
    within("megabytes", options.file.stat().st_size / 1e6)
    source, settings = saved.unpack(Source(options.file.name, options.file.read_bytes()))
    source = replace(source, **{name: given[name] for name in ("sheet", *OPTIONS) if name in given})
    if source.encoding not in OPTIONS["encoding"]:
        raise RefusalError("command.encoding", names=", ".join(OPTIONS["encoding"]))
    table = _finish(read_table(source), "reading")
    lesson = Explain()
    lesson.use(table, "")
    lesson.restore(settings)

    def place(name: str) -> int:
        names = [column.name for column in table.columns]
        if name not in names:
            raise RefusalError("command.no_column", name=name, names=", ".join(names[:30]))
        return names.index(name)

    for name in options.include:
        if place(name) not in lesson.scored:
            lesson.toggle(place(name))
    for name in options.exclude:
        if place(name) in lesson.scored:
            lesson.toggle(place(name))
    if not lesson.scored:
        table.require_scored()
    if options.names is not None:
        lesson.names = place(options.names) + 1 if options.names else 0
    for name in "seed", "trees", "score", "top", "share":
        if name in given:
            value = min(given[name], len(table)) if name == "top" else given[name]
            try:
                lesson.set(name, str(value))
            except RefusalError as refusal:
                raise RefusalError("command.range", name=name, **refusal.notice.values) from refusal
            lesson.by = name if name in lesson.param.by.objects else lesson.by

    scored = ", ".join(table.columns[j].name for j in lesson.scored[:30])
    _tell(label("command.read", rows=f"{len(table):,}", count=len(lesson.scored), names=scored))
    if len(table.sheets) > 1:
        _tell(label("command.sheet", sheet=table.sheet, sheets=", ".join(table.sheets)))
    for j, column in enumerate(table.columns):
        if j not in lesson.scored and column.kind != "number":
            _tell(label("command.left_out", name=column.name, why=label(f"kind.{column.kind}")))
    for line in table.set_aside:
        _tell(label("command.set_aside", line=line[:80]))
    return lesson


@contextmanager
def _output(path: Path | None, source: Path) -> Iterator[Callable[[bytes], object]]:
    """A file appears under its name only when it is whole."""
    if path is None:
        yield sys.stdout.buffer.write
        return
    if path.exists() and path.samefile(source):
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


def _finish(steps: Steps[T], stage: str) -> T:
    return _run(Job(steps), stage)


def _run(job: Job[T], stage: str) -> T:
    """Show progress where someone is watching."""
    line = ""
    while job.pending:
        job.advance()
        if sys.stderr.isatty():
            line = (
                f"{label(f'stage.{stage}')} {job.progress:.0%}" if job.pending else " " * len(line)
            )
            print(line, end="\r", file=sys.stderr, flush=True)
    return job.result  # type: ignore[return-value]


def _tell(text: str) -> None:
    """A cell must not be able to steer the terminal."""
    print("".join(c for c in text if c.isprintable() or c == "\u200c"), file=sys.stderr)
