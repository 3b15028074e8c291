"""The `tabletop` command. Each subcommand imports what it needs as it runs, so that all of them start quickly."""

import typer

from tabletop.cli import read

app = typer.Typer(
    help="A referee for real games of Perudo.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(read.read)


@app.callback()
def _tabletop() -> None:
    pass


def main() -> None:
    app(prog_name="tabletop")
