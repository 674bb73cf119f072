"""The `iforest-lab` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return the exit status."""
    options = _parser().parse_args(arguments)
    from iforest_lab import server  # Panel takes a second to import, which --help need not wait for

    try:
        server.serve(getattr(options, "port", None), not hasattr(options, "no_browser"))
    except server.PortError as error:
        print(f"iforest-lab: {error}", file=sys.stderr)
        return 1
    return 0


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
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('iforest-lab')}")
    commands = parser.add_subparsers(dest="command", title="commands")
    commands.add_parser("serve", parents=[serving], help="serve the lab on this machine")
    return parser


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to 65535, not {text!r}")
    return int(text)
