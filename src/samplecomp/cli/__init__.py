"""The `samplecomp` command. Each module here is one command: parse, call the library, print."""

import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from importlib import import_module
from typing import Annotated, Any

import typer

from samplecomp.cli._output import BAD_INPUT, CLOSED_PIPE, KEYWORDS, NO, tell
from samplecomp.errors import NoCornerError, SampleCompError, UnrealizableSampleError
from samplecomp.runtime.progress import show_progress

_PANELS = {
    "Concept classes": ("info", "generate", "derive", "draw"),
    "Compression schemes": ("build", "compress", "reconstruct", "verify", "trace"),
    "Open problems": ("search", "census", "counterexample", "orbits"),
    "Real points": ("keep", "label"),
    "Certified models": ("fit", "certify", "predict", "check", "bound"),
}
_OUTPUTS = ("output", "plot", "report", "sql")  # the parameters that name a file to write


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("samplecomp", version("samplecomp"))
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the release.")
    ] = False,
) -> None:
    """Sample compression: keep a few points of a sample, rebuild every label, and say what that proves.

    Exit status: 0 done, 1 the answer is no, 2 bad input or usage, 3 out of time.
    """


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    """The command, which refuses to write over one of its inputs, and whose messages name its own options."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        KEYWORDS.set(frozenset(arguments))
        texts = [
            (name, text)
            for name, value in arguments.items()
            for text in (value if isinstance(value, list) else [value])
            if isinstance(text, str)
        ]
        inputs = [0 if text == "-" else text for name, text in texts if name not in _OUTPUTS]
        for output in (text for name, text in texts if name in _OUTPUTS and os.path.isfile(text)):
            if any(os.path.exists(path) and os.path.samefile(output, path) for path in inputs):
                raise SampleCompError(f"{output} is this command's input; write the result to another file")
        command(**arguments)

    return run


def _application(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_root)
    panels = {name: panel for panel, names in _PANELS.items() for name in names}
    for name in [first for first in arguments[:1] if first in panels] or panels:
        app.command(name, rich_help_panel=panels[name])(_guarded(import_module(f"{__name__}.{name}").command))
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command and exit with its status."""
    if arguments is None:  # The collector would spend much of a short run on the objects of imports.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the locale cannot spell is escaped
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with show_progress(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell(f"samplecomp: warning: {message}")
            _application(arguments)(arguments, prog_name="samplecomp")
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # Typer's status 1 would mean that the answer is no
            sys.exit(CLOSED_PIPE)
        raise
    except (UnrealizableSampleError, NoCornerError) as error:
        status, message = NO, str(error)
    except SampleCompError as error:
        status, message = BAD_INPUT, str(error)
    except OSError as error:
        status, message = BAD_INPUT, f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        status, message = BAD_INPUT, "this input needs more memory than the machine has"
    else:
        return
    tell(f"samplecomp: {message}")
    sys.exit(status)
