"""The `iforest-lab` command. Its imports wait until they are needed, so that --help is quick."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlencode

from iforest_lab.preferences import LANGUAGES, Preferences, using
from iforest_lab.text import RefusalError, plain, say


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return the exit status."""
    options = _parser().parse_args(arguments)
    if options.classroom and arguments is None and sys.platform == "linux":
        _use_the_system_allocator()
    with using(Preferences(lang=options.lang)):
        return _attempt(options)


def _use_the_system_allocator() -> None:
    """Python's own keeps most of what a class has used. It can only be chosen at the start."""
    if "PYTHONMALLOC" not in os.environ:
        environment = os.environ | {"PYTHONMALLOC": "malloc"}
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], environment)


def _attempt(options: argparse.Namespace) -> int:
    try:
        _run(options)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        sys.stdout = None
        return 0
    except (RefusalError, OSError) as error:
        print(f"iforest-lab: {error}", file=sys.stderr)
        return 1
    return 0


def _run(options: argparse.Namespace) -> None:
    if options.command == "site":
        from iforest_lab.site.build import build

        build(options.folder)
        print(plain(say("site.done", folder=str(options.folder))))
    elif options.command in ("score", "report"):
        from iforest_lab.commands import write_results

        write_results(options)
    else:
        _serve(options)


def _serve(options: argparse.Namespace) -> None:
    from iforest_lab import server

    if options.host and not options.classroom:
        raise RefusalError("command.host_alone")
    fields = Preferences(lang=options.lang).link_fields()
    if options.file:
        from iforest_lab.commands import link_to

        fields |= link_to(options)
    link = f"?{urlencode(fields)}" if fields else ""
    class_host = (options.host or server.EVERY_NETWORK) if options.classroom else None
    server.serve(
        getattr(options, "port", None), not hasattr(options, "no_browser"), link, class_host
    )


def _parser() -> argparse.ArgumentParser:
    # With no defaults, an option counts whether it comes before the word "serve" or after it.
    serving = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    serving.add_argument(
        "--port", type=_port, metavar="N", help="the port (default: 5006, or a free one if busy)"
    )
    serving.add_argument("--no-browser", action="store_true", help="do not open the browser")

    parser = argparse.ArgumentParser(
        prog="iforest-lab",
        description="Learn, teach and explain Isolation Forest in the browser.",
        epilog="With no command, the lab is served on 127.0.0.1 and opened in the browser.",
        parents=[serving],
    )
    parser.set_defaults(file=None, lang="en", classroom=False, host=None)
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('iforest-lab')}")
    commands = parser.add_subparsers(dest="command", title="commands")

    file = "a CSV, TSV, xlsx or saved lab file"
    serve = commands.add_parser("serve", parents=[serving], help="serve the lab")
    serve.add_argument("file", nargs="?", type=Path, metavar="FILE", help=f"{file} to explain")
    serve.add_argument("--classroom", action="store_true", help="open the lab to the local network")
    serve.add_argument("--host", metavar="ADDRESS", help="with --classroom: use only this address")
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
    does = "write the whole lab as a static web site"
    site = commands.add_parser("site", help=does, description=f"{does}; needs pip and npm")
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

    add = command.add_argument_group("scoring").add_argument
    columns = {"action": "append", "default": [], "metavar": "COLUMN"}
    add("--include", **columns, help="score it too; text is scored by frequency")  # type: ignore[arg-type]
    add("--exclude", **columns, help="leave it out")  # type: ignore[arg-type]
    add("--names", metavar="COLUMN", help="the column that names the rows")
    add("--trees", type=int, metavar="N", help="(default: 1000)")
    add("--seed", type=int, metavar="N", help="(default: 0)")

    add = (
        command.add_argument_group("which rows to flag").add_mutually_exclusive_group().add_argument
    )
    add("--score", type=float, metavar="S", help="those with at least this score (default: 0.6)")
    add("--top", type=int, metavar="K", help="the K highest")
    add("--share", type=float, metavar="PERCENT", help="the highest, as a percentage of the rows")


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to 65535, not {text!r}")
    return int(text)
