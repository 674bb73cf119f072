"""Where the table starts among a sheet's first lines, and what its columns are called."""

import re
from collections import Counter
from functools import cache
from itertools import accumulate, pairwise, zip_longest
from typing import NamedTuple

from iforest_lab.messages import RefusalError
from iforest_lab.tables.lines import Line
from iforest_lab.tables.numerals import kind_of_cell
from iforest_lab.tables.source import Source

_JUDGED_COLUMNS, _JUDGED_LINES = 100, 40
_COMMENT = re.compile(r"\s*(#+|//|%|!)\s*")
_UNIT = re.compile(
    r"[(\[].*|.*[/°^²³µ%].{0,6}|-*|[kcmµn]?(m|g|l|s|v|a|w|hz|pa|wh|bar)|h|min|sec|deg\w?|eur|usd|gbp"
    r"|ppm|rpm|yr|mo|dy|hr|mn|[$€£]|y{2,4}.mm.*",
    re.IGNORECASE,
)


class Profile(NamedTuple):
    """What the table's rows look like."""

    typed: dict[int, str]  # the columns of numbers or of dates
    width: int
    texts: list[int]  # the columns of text

    def matches(self, cells: list[str]) -> tuple[int, int]:
        """How many of those columns hold what they should, and how many hold something else."""
        kinds = [(kind_of_cell(cells[j]), kind) for j, kind in self.typed.items() if j < len(cells)]
        right = sum(found == kind for found, kind in kinds)
        return right, sum(found != "missing" for found, _ in kinds) - right

    def is_described(self, cells: list[str]) -> bool:
        """Whether it has the several cells of text that rows have, even if it has no numbers."""
        return len(self.texts) > 1 and all(cells[j : j + 1] not in ([], [""]) for j in self.texts)

    def is_data(self, cells: list[str]) -> bool:
        right, wrong = self.matches(cells)
        return right > 2 * wrong and (2 * len(cells) > self.width or right > 2)


class Layout(NamedTuple):
    """Places count within the lines that were looked at."""

    names: list[str]
    header: tuple[int, ...]  # the places of the lines that gave those names
    first: int  # the place of the first row
    profile: Profile


def find_layout(top: list[Line], source: Source, padded: set[int] | None) -> Layout:
    """`top` has no empty line, and no line ends with an empty cell.

    `padded` are the lines that did end with one. It is None for a workbook, which cannot tell.
    """
    rows = [cells for _, cells in top]
    profile = _profile(rows)
    if source.verbatim:
        return Layout(rows[0], (0,), 1, profile)
    numbers = [number for number, _ in top]
    if source.header_line:
        if source.header_line not in numbers:
            raise RefusalError("file.no_such_line", line=source.header_line)
        header: int | None = numbers.index(source.header_line)
        data = _first_data(rows, profile, numbers.index(source.header_line) + 1)
    else:
        header, data = _find_header(top, profile, source.header)
    if header is None or (source.header == "no" and not source.header_line):
        return Layout([], (), data if header is None else header, profile)

    names, lines = _uncommented(rows[header], profile), tuple[int, ...]([header])
    if (
        header
        and numbers[header - 1] + 1 == numbers[header]
        and (both := _under(rows[header - 1], names, profile))
    ):
        names, lines = both, (header - 1, header)
    elif header + 1 < data and (both := _under(names, rows[header + 1], profile)):
        names, lines = both, (header, header + 1)
    first = lines[-1] + 1
    while first < min(data, len(rows)) and _is_not_a_row(rows[first], profile):
        first += 1
    if (
        padded is not None
        and numbers[header] not in padded
        and _has_row_names(names, rows[first:][:200])
    ):
        names = ["row", *names]
    return Layout(names, lines, first, profile)


def _profile(rows: list[list[str]]) -> Profile:
    """From the last lines that hold numbers, as a preamble of any length comes before the table.

    A line counts by its width, so that the table outweighs the metadata and notes around it.
    """
    votes: list[Counter[str]] = [Counter() for _ in range(_JUDGED_COLUMNS)]
    widths: Counter[int] = Counter()
    judged = 0
    for cells in reversed(rows):
        kinds = list(map(kind_of_cell, cells[:_JUDGED_COLUMNS]))
        if "number" in kinds or "date" in kinds:
            weight = sum(kind != "missing" for kind in kinds)
            widths[len(cells)] += weight
            for column, kind in zip(votes, kinds, strict=False):
                column[kind] += weight * (kind != "missing")
            if (judged := judged + 1) == _JUDGED_LINES:
                break
    commonest = {j: column.most_common(1)[0][0] for j, column in enumerate(votes) if +column}
    widths = widths or Counter(map(len, rows))
    typed = {j: kind for j, kind in commonest.items() if kind != "text"}
    return Profile(typed, widths.most_common(1)[0][0], [j for j in commonest if j not in typed])


def _first_data(rows: list[list[str]], profile: Profile, start: int) -> int:
    """A line of metadata may look like a row, but then the lines after it do not."""

    @cache
    def is_data(i: int) -> bool:
        return profile.is_data(rows[i])

    def starts_the_table(i: int) -> bool:
        ahead = range(i + 1, min(i + 4, len(rows)))
        is_headed = any(
            _names_the_columns(rows[k], profile) and rows[k] not in rows[:i] for k in ahead
        )
        return not is_headed and 2 * sum(map(is_data, ahead)) >= len(ahead) - 1

    candidates = (i for i in range(start, len(rows)) if is_data(i))
    first = next(candidates, start)
    if first < len(rows) and not starts_the_table(first):
        return next(filter(starts_the_table, candidates), first)
    return first


def _names_the_columns(cells: list[str], profile: Profile) -> bool:
    names = {cell.strip() for cell in cells if kind_of_cell(cell) == "text"}
    return len(names) >= max(profile.width, 2) and not any(map(_COMMENT.match, cells[:1]))


def _find_header(top: list[Line], profile: Profile, told: str) -> tuple[int | None, int]:
    """The place of the header, if there is one, and of the first row of data."""
    rows = [cells for _, cells in top]
    if not profile.typed:
        return 0, 1
    data = _first_data(rows, profile, 0)
    in_reach = [i for i in range(data) if not _COMMENT.match(rows[i][0]) or i >= data - 2]
    # Rows with no numbers may lie between, so the likeliest line is taken and not the nearest.
    likeness = {i: _likeness_to_names(rows[i], profile) for i in in_reach[-200:]}
    least = max(1 if data == 1 and len(rows[0]) > 1 else min(2, profile.width), profile.width // 3)
    best = max(likeness.values(), default=0)
    header = None
    if best >= least:
        header = max(i for i in likeness if likeness[i] == best)
        # Of two lines that are alike, the upper has the names and the lower describes them.
        while (
            profile.width > 1
            and likeness.get(header - 1) == best
            and len(rows[header - 1]) <= len(rows[header])
            and top[header - 1][0] + 1 == top[header][0]
        ):
            header -= 1
    is_unsure, below = header is None or best < profile.width - 1, rows[data + 1 :][:50]
    if is_unsure and _are_labels(top[data], below, profile, ask=told == "auto" and header is None):
        return data, data + 1
    if header is None and told == "yes":
        return data, data + 1
    return header, data


def _likeness_to_names(cells: list[str], profile: Profile) -> int:
    """How many cells could be names: not units, and not labels such as "Exported:"."""
    cells = _uncommented(cells, profile)
    right, wrong = profile.matches(cells)
    if not wrong or len(cells) > 2 * profile.width + 2:
        return 0
    names = {cell for cell in cells if kind_of_cell(cell) != "missing" and not cell.endswith(":")}
    bracketed = sum(name[0] in "([" for name in names)
    return min(len(names) - bracketed, profile.width) - (right if right < wrong else 2 * right)


def _uncommented(cells: list[str], profile: Profile) -> list[str]:
    """A header may be written as a comment, with or without a space after the mark."""
    if not (mark := _COMMENT.match(cells[0])):
        return cells
    if rest := cells[0][mark.end() :]:
        return [rest, *cells[1:]]
    return cells[1:] if len(cells) > profile.width else cells


def _are_labels(line: Line, below: list[list[str]], profile: Profile, ask: bool) -> bool:
    """Whether a line of numbers names the columns, as 2019, 2020, 2021 or 0, 1, 2 does."""

    def numbers(cells: list[str]) -> list[float]:
        typed = (cells[j].strip() for j in profile.typed if j < len(cells))
        return [float(cell) for cell in typed if re.fullmatch(r"\d{1,8}(\.\d+)?", cell)]

    def are_years(values: list[float]) -> bool:
        return all(1800 <= value <= 2200 and value % 1 == 0 for value in values)

    def steps(values: list[float]) -> list[float]:
        return [round(b - a, 6) for a, b in pairwise(values)]

    def rises(values: list[float]) -> bool:
        return len(values) > 1 and min(steps(values)) > 0

    own, others = numbers(line[1]), list(map(numbers, below))
    has_names = sum(kind_of_cell(cell) == "text" for cell in line[1])
    if len(own) < min(2, len(profile.typed)) or not others:
        return False
    if are_years(own) and (len(own) > 1 or has_names):
        return not any(values and are_years(values[-len(own) :]) for values in others)
    if len(own) < len(profile.typed) - 1 or not rises(own) or any(map(rises, others[:1])):
        return False
    is_even = len(set(steps(own))) == 1
    if is_even and own[:2] == [0, 1]:
        return True
    if len(own) < 4 or len(others) < 5 or any(map(rises, others)):
        return False
    if ask and not is_even:
        raise RefusalError("file.header", line=line[0])
    return is_even


def _under(upper: list[str], lower: list[str], profile: Profile) -> list[str] | None:
    """The names from two lines, if those of the lower repeat or are missing without the upper.

    A merged cell is stored in the first of its columns.
    """
    pairs = [(a.strip(), b.strip()) for a, b in zip_longest(upper, lower, fillvalue="")]
    counts = Counter(name for _, name in pairs if name)
    if not any(top for top, _ in pairs[1:]) or _is_units(lower) or _COMMENT.match(upper[0]):
        return None
    if not profile.matches(lower)[1] and not all(
        re.fullmatch(r"\d{4}|\D*", name) for name in counts
    ):
        return None
    repeats = max(counts.values(), default=0) > 1
    spans = accumulate([top for top, _ in pairs], _or_the_one_before)
    names = [
        f"{span} {name}".strip() if name and repeats else name or top
        for span, (top, name) in zip(spans, pairs, strict=True)
    ]
    is_merged = not all(top for top, _ in pairs) or len({top for top, _ in pairs}) < len(pairs)
    is_better = len(set(filter(None, names))) > max(len(counts), len(set(filter(None, upper))))
    return names if is_merged and is_better else None


def _or_the_one_before(before: str, cell: str) -> str:
    return cell or before


def _is_units(cells: list[str]) -> bool:
    filled = [cell.strip() for cell in cells if cell.strip()]
    return 3 * sum(bool(_UNIT.fullmatch(cell)) for cell in filled) >= 2 * len(filled)


def _is_not_a_row(cells: list[str], profile: Profile) -> bool:
    """Just under the header: units or descriptions, rather than a row whose numbers are missing."""
    right, wrong = profile.matches(cells)
    if right:
        return wrong > 2 * right
    has_unit = any(cell.strip().startswith(("(", "[")) for cell in cells)
    if has_unit or _is_units(cells) or _COMMENT.match(cells[0]):
        return True
    is_named = any(kind_of_cell(c) == "text" for j, c in enumerate(cells) if j not in profile.typed)
    return bool(wrong) and (not is_named or len(set(cells)) > wrong > 1)


def _has_row_names(names: list[str], rows: list[list[str]]) -> bool:
    """R writes a name before each row, and no header over those."""
    firsts = [cells[0] for cells in rows]
    is_longer = sum(len(cells) == len(names) + 1 for cells in rows) > 0.9 * len(rows)
    if not is_longer or len(set(firsts)) < len(firsts):
        return False
    is_counted = all(map(str.isdecimal, firsts)) and firsts == sorted(
        firsts, key=lambda n: (len(n), n)
    )
    return is_counted or {*map(kind_of_cell, firsts)} == {"text"}
