"""The commands and their options."""

import argparse
import re
from pathlib import Path
from typing import Any
lazy from importlib.metadata import version

from iforest_lab.cli.exercise_arguments import add_exercise_options
from iforest_lab.messages.preferences import LANGUAGES


class _Version(argparse.Action):
    """argparse's own wants the number beforehand, and finding it would delay every command."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        print(parser.prog, version("iforest-lab"))
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    # With no defaults, an option counts whether it comes before the word "serve" or after it.
    serving = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    serving.add_argument(
        "--port", type=_port, metavar="N", help="the port (default: 5006, or a free one if busy)"
    )
    serving.add_argument(
        "--allow-host",
        type=_host_name,
        action="append",
        metavar="NAME[:PORT]",
        help="answer under this name too, such as that of a proxy",
    )
    serving.add_argument("--no-browser", action="store_true", help="do not open the browser")

    parser = argparse.ArgumentParser(
        prog="iforest-lab",
        description="Learn, teach and explain Isolation Forest in the browser.",
        epilog="With no command, the lab is served on 127.0.0.1 and opened in the browser.",
        parents=[serving],
    )
    parser.set_defaults(file=None, lang="en", classroom=False, host=None, invite=None)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", title="commands")

    file = "a CSV, TSV, xlsx, Parquet or saved lab file"
    serve = commands.add_parser("serve", parents=[serving], help="serve the lab")
    serve.add_argument("file", nargs="?", type=Path, metavar="FILE", help=f"{file} to explain")
    serve.add_argument("--classroom", action="store_true", help="open the lab to the local network")
    serve.add_argument("--host", metavar="ADDRESS", help="with --classroom: use only this address")
    invite = "with --classroom: put this address or name in the QR code"
    serve.add_argument("--invite", type=_host_name, metavar="ADDRESS[:PORT]", help=invite)
    _add_table_options(serve)
    for name, does, output in [
        ("score", "write a table as CSV, with each row's score, rank and reason", "OUT.csv"),
        ("report", "write a report on a table's most unusual rows", "OUT.html"),
    ]:
        command = commands.add_parser(name, help=does, description=does)
        command.add_argument("file", type=Path, metavar="FILE", help=file)
        command.add_argument(
            "-o", "--output", type=Path, metavar=output, help="(default: standard output)"
        )
        _add_table_options(command)
        if name == "report":
            command.add_argument(
                "--cards", type=int, metavar="N", help="rows told in full (default: 10)"
            )
    does = "write an exercise sheet for each student, and a separate key"
    add_exercise_options(commands.add_parser("exercises", help=does, description=does))
    does = "write the whole lab as a static web site"
    site = commands.add_parser("site", help=does, description=f"{does}; needs pip and Node.js")
    site.add_argument("folder", type=Path, metavar="DIR")
    return parser


def _add_table_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--lang", choices=LANGUAGES, default="en", help="the language to speak")
    add = command.add_argument_group("reading the file (default: worked out from it)").add_argument
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--separator", choices=["comma", "semicolon", "tab", "bar", "space"])
    add("--decimal", choices=["point", "comma"], help="the decimal mark in a number like 1,234")
    add("--encoding", metavar="NAME", help="such as cp1256, if not Unicode or Windows-1252")
    add("--header", choices=["yes", "no"], help="whether a line names the columns")
    add("--header-line", type=_line, metavar="N", help="the line that names the columns")
    lines: dict[str, Any] = {"type": _line, "action": "append", "metavar": "N"}
    add("--skip-line", dest="skip_lines", **lines, help="leave this line out")
    add("--keep-line", dest="keep_lines", **lines, help="take this line as a row after all")
    add("--missing", action="append", metavar="VALUE", help="a cell that stands for no value")
    add("--missing-codes", choices=["no"], help="take a number such as -999 as it is")

    add = command.add_argument_group("scoring").add_argument
    columns = {"action": "append", "default": [], "metavar": "COLUMN"}
    add("--include", **columns, help="score it too; text is scored by its rarity")  # type: ignore[arg-type]
    add("--exclude", **columns, help="leave it out")  # type: ignore[arg-type]
    add("--names", action="append", metavar="COLUMN", help="a column that names the rows")
    roles = "take it as a quantity, log (on a log scale), category, code, name, time or label"
    add("--role", dest="roles", type=_role, action="append", metavar="COLUMN=ROLE", help=roles)
    add(
        "--reference", type=Path, metavar="FILE", help="healthy rows to learn from and compare with"
    )
    add("--within", metavar="COLUMN", help="compare each row with those that share this value")
    add("--time", metavar="COLUMN", help="gather flags that follow one another into episodes")
    add("--label", metavar="COLUMN", help="count how many of these known cases are caught")
    add("--trees", type=int, metavar="N", help="(default: 1000)")
    add("--seed", type=int, metavar="N", help="(default: 0)")

    group = command.add_argument_group("which rows to flag (default: a line that suits the data)")
    far = "flag far-out rows first, or only list them (default: flag, but list with --score)"
    group.add_argument("--far", choices=["flag", "list"], help=far)
    add = group.add_mutually_exclusive_group().add_argument
    add("--score", type=float, metavar="S", help="those with at least this score")
    add("--top", type=int, metavar="K", help="the K highest")
    add("--share", type=float, metavar="PERCENT", help="the highest, as a percentage of the rows")


def _role(text: str) -> tuple[str, str]:
    name, _, role = text.rpartition("=")
    if not name:
        raise argparse.ArgumentTypeError(
            f"expected a column and a role, as amount=log, not {text!r}"
        )
    return name, role


def _line(text: str) -> int:
    if not text.isdecimal() or not 0 < len(text.lstrip("0")) < 10:
        raise argparse.ArgumentTypeError(f"lines are counted from 1, so {text!r} is not one")
    return int(text)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to 65535, not {text!r}")
    return int(text)


def _host_name(text: str) -> str:
    if not re.fullmatch(r"[\w.-]+(:\d{1,5})?", text, re.ASCII):
        raise argparse.ArgumentTypeError(f"expected a name such as lab.example.org, not {text!r}")
    return text.lower()
