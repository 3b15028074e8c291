"""The `tabletop` command. Each subcommand imports what it needs as it runs, so that all of them start quickly."""

from typing import Annotated

import typer

from tabletop.cli import benchmark, calibrate, doctor, export, play, read, replay, report, restore

app = typer.Typer(
    help="A referee for real games of Perudo.",
    epilog="\b\nTo try it with no hardware:\n  tabletop play --camera sim --opponents --port 8080 --open",
    rich_markup_mode=None,  # the boxed help lists every switch as if it took a value
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(epilog=play.EXAMPLES)(play.play)
app.command()(calibrate.calibrate)
app.command()(doctor.doctor)
app.command()(read.read)
app.command()(replay.replay)
app.command()(export.export)
app.command()(restore.restore)
app.command()(report.report)
app.command()(benchmark.benchmark)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        typer.echo(f"tabletop {metadata.version('perudo-tabletop')}")
        raise typer.Exit


@app.callback()
def _tabletop(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    app(prog_name="tabletop")
