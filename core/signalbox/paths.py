"""Where things are. The hook imports this, so it uses `os.path`, which is already loaded."""

import os

SETTINGS_FILE = "signalbox.toml"
STATE_FOLDER = ".signalbox"
DESKS_FOLDER = "desks"


def find_home(given: str | os.PathLike[str] | None = None, start: str | None = None) -> str:
    """The given folder, else SIGNALBOX_HOME, else the nearest with settings, else `start`."""
    if chosen := given or os.environ.get("SIGNALBOX_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    folder = start = os.path.abspath(start or os.getcwd())
    while not os.path.isfile(os.path.join(folder, SETTINGS_FILE)):
        if os.path.dirname(folder) == folder:
            return start
        folder = os.path.dirname(folder)
    return folder


def make_state_folder(home: str | os.PathLike[str]) -> str:
    """Create the home's folder for the database and caches, hidden from git."""
    folder = os.path.join(home, STATE_FOLDER)
    ignore_file = os.path.join(folder, ".gitignore")
    if not os.path.exists(ignore_file):
        os.makedirs(folder, exist_ok=True)
        with open(ignore_file, "w", encoding="utf-8") as file:
            file.write("*\n")
    return folder


def bundled(name: str) -> str:
    """A file that a wheel ships inside the package and a checkout keeps at its root."""
    package = os.path.dirname(os.path.abspath(__file__))
    shipped = os.path.join(package, "bundled")
    root = shipped if os.path.isdir(shipped) else os.path.dirname(os.path.dirname(package))
    return os.path.join(root, name)
