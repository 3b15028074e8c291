"""Where the `tabletop` command starts."""

import sys


def main() -> None:
    try:
        from tabletop import cli  # takes seconds on a Pi, and Ctrl-C must not end it in a traceback

        cli.main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
