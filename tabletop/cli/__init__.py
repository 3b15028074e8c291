"""The `tabletop` command. Each subcommand imports what it needs as it runs, so that all of them start quickly."""

import typer

from tabletop.cli import benchmark, calibrate, doctor, export, play, read, replay, report, restore

app = typer.Typer(
    help="A referee for real games of Perudo.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(play.play)
app.command()(calibrate.calibrate)
app.command()(doctor.doctor)
app.command()(read.read)
app.command()(replay.replay)
app.command()(export.export)
app.command()(restore.restore)
app.command()(report.report)
app.command()(benchmark.benchmark)


def main() -> None:
    app(prog_name="tabletop")
