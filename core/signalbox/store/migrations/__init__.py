"""Alembic migrations, named `NNNN_what.py`. One that has been released is never edited."""

from pathlib import Path

from sqlalchemy import Connection, inspect

from signalbox.errors import StoreError

FOLDER = Path(__file__).parent
REVISIONS = sorted(path.name[:4] for path in FOLDER.glob("versions/[0-9]*.py"))


def is_current(db: Connection) -> bool:
    """Asks without importing Alembic, which would slow every command."""
    if not inspect(db).has_table("alembic_version"):
        return False
    revision = db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if revision is not None and revision not in REVISIONS:
        raise StoreError(
            f"The database has format {revision}, from a newer Signalbox. Upgrade to open it."
        )
    return revision == REVISIONS[-1]


def upgrade(db: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
