"""The `tabletop` command. Each subcommand imports what it needs as it runs, so that all of them start quickly."""

import importlib
import importlib.util

import typer

app = typer.Typer(
    help="A referee for real games of Perudo.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name in ("play", "calibrate", "doctor", "read", "replay", "export", "restore", "report", "benchmark"):
    if importlib.util.find_spec(f"tabletop.cli.{_name}"):
        app.command()(getattr(importlib.import_module(f"tabletop.cli.{_name}"), _name))


@app.callback()
def _tabletop() -> None:
    pass


def main() -> None:
    app(prog_name="tabletop")
