"""Write the wiring diagram, pin table, faceplate and button card under a folder, for the pins in the settings."""

from __future__ import annotations

import argparse
from pathlib import Path

from sheets import all_sheets
from tabletop.settings.file import SettingsError, load_settings


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m sheets", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("settings", type=Path, nargs="?")
    options = parser.parse_args()
    try:
        if options.settings and not options.settings.exists():
            parser.exit(1, f"{options.settings} does not exist.\n")
        for name, text in all_sheets(load_settings(options.settings)).items():
            (path := options.folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
            print(path)
    except (SettingsError, OSError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
