"""The lesson's table, how it is read, and the reference beside it."""

from typing import Any, NamedTuple

import param

from iforest.utils.progress import Steps
from iforest_lab.compute.jobs import Job
from iforest_lab.findings.carrying import carried
from iforest_lab.findings.case import Case
from iforest_lab.findings.choices import usable
from iforest_lab.findings.examples import EXAMPLES, example
from iforest_lab.findings.lab_file import Contents
from iforest_lab.lessons.explain import tokens
from iforest_lab.messages import RefusalError
from iforest_lab.tables.lines import Preview, ReadingError
from iforest_lab.tables.source import OPTIONS
from iforest_lab.tables.table import Table
from iforest_lab.ui.lesson import Lesson, MissingError, action

UPLOADED = "uploaded"


class Offer(NamedTuple):
    """What is to be opened, and where its "table" and any "reference" came from."""

    contents: Contents
    origins: dict[str, str]  # a token, or the name under which the browser keeps the file


class TableLesson(Lesson):
    """A new table replaces the old one only once it has been read, so a refusal loses nothing."""

    table = param.String(
        default="", doc='A token, "uploaded", or a made-up case; "" is the orders.'
    )

    def __init__(self, **settings: object) -> None:
        self.case, self.origins = example().case, dict[str, str]()
        self.refused: tuple[Offer, Preview] | None = None  # until its reading has been mended
        self.loading: Job[None] | None = None
        super().__init__(**settings)

    @property
    def data(self) -> Table:
        return self.case.table

    @property
    def is_made_up(self) -> bool:
        return self.table in ("", *EXAMPLES)

    @property
    def offer(self) -> Offer:
        """The file that the options for reading apply to."""
        return self.refused[0] if self.refused else Offer(Contents.of(self.case), self.origins)

    @property
    def preview(self) -> Preview:
        return self.refused[1] if self.refused else self.data.preview

    @property
    def can_reread(self) -> bool:
        """A frame leaves nothing to guess, and a pipeline's rows are fixed."""
        source, model, *_ = self.offer.contents
        is_fixed = source.is_frame or (model and model.X is not None)
        return not is_fixed and bool(self.refused or not self.is_made_up)

    @property
    def jobs(self) -> list[Job[Any]]:
        return [self.loading] if self.loading else []

    @property
    def irreplaceable(self) -> bool:
        return bool(self.table == UPLOADED)

    @property
    def is_private(self) -> bool:
        return not self.is_made_up

    def link_fields(self) -> dict[str, object]:
        """A link may be sent to others, so it tells nothing about an upload."""
        return {"table": UPLOADED} if self.irreplaceable else super().link_fields()

    def afresh(self) -> Lesson:
        """The settings are reset, but the user's table stays."""
        lesson = type(self)()
        if not self.is_made_up:
            lesson.use(self.case, self.table, self.origins)
            if not self.case.usual_scored:  # It could only be opened with a choice of columns.
                lesson.restore({"changed": self.fields["changed"]})
        return lesson

    @property
    def fields(self) -> dict[str, str]:
        """Every setting, as text."""
        return {name: str(getattr(self, name)) for name in self.settings()}

    def start_over(self) -> None:
        """Reset whatever belonged to the previous table."""

    def use(self, case: Case, token: str, origins: dict[str, str]) -> None:
        self.case, self.table, self.origins, self.refused = case, token, origins, None
        self.start_over()

    def restore(self, settings: dict[str, str]) -> list[str]:
        """Apply these settings, and give the names of any that cannot be used."""
        unusable = []
        for name in self.settings():
            if name in settings and name != "table":
                try:
                    self.set(name, settings[name])
                except RefusalError:
                    unusable.append(name)
        return unusable

    @action
    def set(self, name: str, text: str) -> None:
        if name == "table" and text in ("", *EXAMPLES):
            self.use(example(text).case, text, {})
            self.restore(example(text).fields)
        elif name == "table":
            if not (case := tokens.case_with(text)):
                raise MissingError("explain.gone" if text == UPLOADED else "explain.bad_token")
            self.use(case, text, {"table": text})
        elif name == "sheet":
            self._reread(sheet=text, header_line=0, skip_lines=(), keep_lines=())
        elif name == "header" and text in OPTIONS[name]:
            self._reread(header=text, header_line=0)
        elif text in OPTIONS.get(name, ()):
            self._reread(**{name: text})
        else:
            super().set(name, text)

    @action
    def mark_line(self, line: int, mark: str) -> None:
        """Take a line for the "header", for "data", or set it "aside"."""
        source = self.offer.contents.source
        skipped, kept = ({*lines} - {line} for lines in (source.skip_lines, source.keep_lines))
        header: dict[str, Any] = {"header_line": 0} if line == source.header_line else {}
        if mark == "header":
            header = {"header_line": line, "header": "auto"}
        elif mark == "data" and self.preview.marks.get(line) == "header":
            header = {"header_line": 0, "header": "no"}
        elif mark == "aside" or line not in source.skip_lines:
            (skipped if mark == "aside" else kept).add(line)
        self._reread(**header, skip_lines=sorted(skipped), keep_lines=sorted(kept))

    @action
    def mark_missing(self, cell: str) -> None:
        """Take this text for a missing value in every column, or no longer."""
        self._reread(missing=sorted({*self.offer.contents.source.missing} ^ {cell}))

    @action
    def drop_refused(self) -> None:
        self.refused = None

    @action
    def drop_reference(self) -> None:
        contents = Contents.of(self.case).with_reference(None)
        self.loading = Job(
            self.load(Offer(contents, {"table": self.origins.get("table", self.table)}))
        )

    def _reread(self, **changes: Any) -> None:
        contents, origins = self.offer
        source, unusable = contents.source.read_as(changes)
        if unusable or not self.can_reread:
            raise RefusalError("notice.bad_value")
        self.loading = Job(self.load(Offer(contents._replace(source=source), origins)))

    def load(self, offer: Offer) -> Steps[None]:
        """If it is the open file again, the user's choices are carried over."""
        contents = offer.contents
        try:
            case, settings = yield from contents.read()
        except ReadingError as refusal:
            if refusal.preview.source.data is contents.source.data:
                self.refused, self.tab = (offer, refusal.preview), "lines"
            raise
        is_same_file = contents.source.data is self.data.source.data
        if is_same_file:
            settings = carried(self.fields, self.case, case)
        settings, unusable = usable(case, settings)
        if not settings.get("changed") and not case.usual_scored and not case.model:
            if not case.lacking:
                self.refused, self.tab = (offer, case.table.preview), "lines"
            case.require_scored()

        self.use(case, UPLOADED, offer.origins)
        unusable += [*contents.unusable, *self.restore(settings)]
        if unusable and not is_same_file:
            raise RefusalError("file.bad_settings", names=", ".join(unusable)[:200])
