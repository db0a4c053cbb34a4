"""Where things are. The hook imports this, so it uses `os.path`, which is already loaded."""

import os
import stat
from contextlib import suppress

from signalbox.paths.worktrees import checkout_top, upward
from signalbox.paths.worktrees import checkouts as checkouts
from signalbox.paths.worktrees import in_main_checkout as in_main_checkout

SETTINGS_FILE = "signalbox.toml"
STATE_FOLDER = ".signalbox"
FIRST_FOLDER = "first-folder"
DESKS_FOLDER = "desks"
SESSION_HOME_VARIABLE = "SIGNALBOX_SESSION_HOME"
COPILOT_HOOKS_FILE = ".github/hooks/signalbox.json"


def find_home(given: str | os.PathLike[str] | None = None, start: str | None = None) -> str:
    """The given folder, else SIGNALBOX_HOME, else the nearest with settings, else `start`.

    From a linked git worktree, the search begins at the same place in the main checkout.
    """
    if chosen := given or os.environ.get("SIGNALBOX_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    start = os.path.abspath(start or os.getcwd())
    own = _nearest_settings(start)
    # The nearest settings may lie above a worktree, or in one and above a clone inside it.
    for folder in (start, own):
        if folder and (twin := in_main_checkout(folder)) != folder:
            if shared := _nearest_settings(twin):
                return shared
            start = in_main_checkout(own or start)
            if not own or is_home(start):
                own = None  # It is kept only by a project that was set up on this branch alone.
            break
    top = checkout_top(start)
    return own or (top if is_home(top) and not is_home(start) else start)


def find_project_home(given: str | None = None) -> str:
    """As `find_home`, but a first home is made at the top of the repository."""
    found = find_home(given)
    is_chosen = given or os.environ.get("SIGNALBOX_HOME") or is_home(found)
    return found if is_chosen else checkout_top(found)


def find_agents_home(given: str | None = None) -> str:
    """As `find_home`, but an agent that has stepped out of its project keeps its session's."""
    found = find_home(given)
    has_own = given or os.path.isfile(os.path.join(found, SETTINGS_FILE))
    return found if has_own else find_home(start=os.environ.get(SESSION_HOME_VARIABLE))


def is_home(folder: str) -> bool:
    """Whether someone has set Signalbox up here, or used it here."""
    return any(os.path.exists(os.path.join(folder, n)) for n in (SETTINGS_FILE, STATE_FOLDER))


def worktree_desks(home: str | os.PathLike[str]) -> list[str]:
    """Where a sandboxed agent, or one that writes its own files, leaves signals in a worktree."""
    main, *trees = checkouts(home)
    desks = (os.path.join(tree, DESKS_FOLDER) for tree in trees if main == os.fspath(home))
    return list(filter(os.path.isdir, desks))


def make_state_folder(home: str | os.PathLike[str]) -> str:
    """Create the home's folder for the database and caches, hidden from git and other users."""
    folder = os.path.join(home, STATE_FOLDER)
    os.makedirs(folder, 0o700, exist_ok=True)
    keep_private(folder)
    ignore_file = os.path.join(folder, ".gitignore")
    # A full disk leaves the file empty.
    if not os.path.exists(ignore_file) or not os.path.getsize(ignore_file):
        with open(ignore_file, "w", encoding="utf-8") as file:
            file.write("*\n")
    return folder


def first_folder(home: str) -> str:
    """Return where the home was when it was first used, which names it after any renaming."""
    try:
        with open(os.path.join(home, STATE_FOLDER, FIRST_FOLDER), encoding="utf-8") as file:
            return file.read() or home
    except (OSError, ValueError):
        return home


def keep_private(path: str) -> None:
    """Take other users' access away, but not a group's where its folder has the setgid bit."""
    if os.name != "posix":
        return
    found = os.stat(path)
    folder = found if stat.S_ISDIR(found.st_mode) else os.stat(os.path.dirname(path) or ".")
    others = 0o007 if folder.st_mode & stat.S_ISGID else 0o077
    if found.st_mode & others and found.st_uid == os.geteuid():
        with suppress(OSError):  # Some file systems have no modes.
            os.chmod(path, stat.S_IMODE(found.st_mode) & ~others)


def bundled(name: str) -> str:
    """A file that a wheel ships inside the package and a checkout keeps at its root."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    shipped = os.path.join(package, "bundled")
    root = shipped if os.path.isdir(shipped) else os.path.dirname(os.path.dirname(package))
    return os.path.join(root, name)


def _nearest_settings(start: str) -> str | None:
    return next((f for f in upward(start) if os.path.isfile(os.path.join(f, SETTINGS_FILE))), None)
