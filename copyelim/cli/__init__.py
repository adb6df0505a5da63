"""The command line: a thin layer over the Python API."""

from __future__ import annotations

import atexit
import gc
import os
from typing import Any

import click

import copyelim
from copyelim.batch import internal_error
from copyelim.cli import terminal
from copyelim.cli.analyze import analyze
from copyelim.cli.rewrite import rewrite, verify
from copyelim.cli.why import explain, graph, rule
from copyelim.settings import BINDINGS


class _Commands(click.Group):
    """Turns every failure into a message and exit status 2, which CI can tell from findings."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except KeyboardInterrupt:
            ctx.exit(130)
        except copyelim.CopyelimError as error:
            terminal.error(str(error))
        except Exception as error:
            terminal.error(internal_error(error))
        raise click.exceptions.Exit(2)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    no_args_is_help=True,
    subcommand_metavar="COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("-V", "--version", is_flag=True, help="Show the version and the MLIR bindings in use.")
@click.option("--bindings", type=click.Choice(BINDINGS), help="The bindings for --version and for any command.")
@click.pass_context
def main(ctx: click.Context, version: bool, bindings: str | None) -> None:
    """Explain and remove the redundant buffer copies in MLIR.

    \b
      copyelim analyze model.mlir
      copyelim rewrite model.mlir -o out.mlir

    Exit status: 0 clean, 1 findings or a difference, 2 error.
    """
    _tune_process(ctx)
    ctx.obj = {"bindings": bindings} if bindings else {}
    if version:
        terminal.write(f"copyelim {copyelim.version()}\n")
        terminal.write(f"bindings: {copyelim.describe_bindings(bindings or copyelim.load_settings().bindings)}\n")
        ctx.exit()
    if ctx.invoked_subcommand is None:
        ctx.fail("Missing command.")


def _tune_process(ctx: click.Context) -> None:
    """Spare a short run the garbage collections during imports and at exit, which are a fifth of its time."""
    if gc.isenabled():
        ctx.call_on_close(_resume_collecting)
    gc.disable()  # The engine collects between modules.
    atexit.register(gc.freeze)
    # The bindings import numpy, whose idle threads would compete with the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def _resume_collecting() -> None:
    """Move the run's garbage to the oldest generation first. The process usually exits before that is collected."""
    gc.freeze()
    gc.unfreeze()
    gc.enable()


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print a shell completion script.

    \b
      bash:  eval "$(copyelim completion bash)"
      zsh:   eval "$(copyelim completion zsh)"
      fish:  copyelim completion fish | source
    """
    from click.shell_completion import get_completion_class

    script = get_completion_class(shell)
    assert script is not None
    terminal.write(script(main, {}, "copyelim", "_COPYELIM_COMPLETE").source() + "\n")


for _command in (analyze, rewrite, verify, explain, graph, rule, completion):
    main.add_command(_command)
