"""The installer's last step, run as the service's user: everything that the service imports must load.

The arguments name further modules that this system should have.
"""

import importlib
import pkgutil
import sys


def main() -> None:
    for name in (*sys.argv[1:], "cv2", "onnxruntime", "gpiozero", "luma.oled.device", "uvicorn"):
        importlib.import_module(name)

    import numpy as np

    import tabletop
    from tabletop.camera.profiles import known_profiles
    from tabletop.vision.reader import Reader

    if np.__file__.startswith(sys.prefix):
        sys.exit(f"numpy {np.__version__} has replaced the system's, which picamera2 is built for.")
    for module in pkgutil.walk_packages(tabletop.__path__, "tabletop."):
        if module.name != "tabletop.__main__":
            importlib.import_module(module.name)
    known_profiles()
    Reader().read(np.zeros((240, 320, 3), np.uint8), 32)
    print(f"Everything loads, on Python {sys.version.split()[0]} and numpy {np.__version__}.")


if __name__ == "__main__":
    main()
