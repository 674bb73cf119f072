"""The `iforest-lab` command. Each command's imports are lazy, so that --help is quick."""

import argparse
import os
import sys
from collections.abc import Sequence
from urllib.parse import urlencode

from iforest_lab.cli.arguments import build_parser
from iforest_lab.cli.paths import in_plain_words, require_writable_folder
from iforest_lab.messages import RefusalError, plain, say
from iforest_lab.messages.preferences import Preferences, using
lazy from iforest_lab.cli.exercises import write_exercises
lazy from iforest_lab.cli.tables import link_to, write_results
lazy from iforest_lab.serving import server
lazy from iforest_lab.site.build import build


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return the exit status."""
    options = build_parser().parse_args(arguments)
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
        why = in_plain_words(error) if isinstance(error, OSError) else error
        print(f"iforest-lab: {why}", file=sys.stderr)
        return 1
    return 0


def _run(options: argparse.Namespace) -> None:
    if options.command == "site":
        require_writable_folder(options.folder)
        build(options.folder)
        print(plain(say("site.done", folder=str(options.folder))))
    elif options.command == "exercises":
        write_exercises(options)
    elif options.command in ("score", "report"):
        write_results(options)
    else:
        _serve(options)


def _serve(options: argparse.Namespace) -> None:
    if options.host and not options.classroom:
        raise RefusalError("command.host_alone")
    if options.invite and not options.classroom:
        raise RefusalError("invitation.alone")
    fields = Preferences(lang=options.lang).link_fields()
    if options.file:
        fields |= link_to(options)
    link = f"?{urlencode(fields)}" if fields else ""
    class_host = (options.host or server.EVERY_NETWORK) if options.classroom else None
    names = tuple(getattr(options, "allow_host", ()))
    names += (options.invite,) if options.invite else ()
    address = server.Address(getattr(options, "port", None), class_host, names, options.invite)
    server.serve(address, not hasattr(options, "no_browser"), link)
