"""The history of the service's tables, for Alembic. A released revision never changes."""

from pathlib import Path

import sqlalchemy as sa

from rushmore.errors import RushmoreError

HEAD = 5


def upgrade(connection: sa.Connection, name: str) -> None:
    """Runs within the caller's transaction, so a failure leaves the database as it was."""
    version = 0
    if sa.inspect(connection).has_table("versions"):
        stated = sa.text("SELECT version FROM versions WHERE part = 'service'")
        version = connection.scalar(stated) or 0
    if version > HEAD:
        raise too_new(name, "service", version)
    if version == HEAD:
        return
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    if version:
        command.stamp(settings, str(version), purge=True)
    command.upgrade(settings, str(HEAD))
    # Every release reads this, and leaves alone a database that is newer than itself.
    connection.execute(sa.text("DELETE FROM versions WHERE part = 'service'"))
    connection.execute(sa.text(f"INSERT INTO versions VALUES ('service', {HEAD})"))


def too_new(name: str, part: str, version: int) -> RushmoreError:
    """The refusal for tables that a later release has made."""
    return RushmoreError(
        f"{name} has version {version} of the {part} tables, which is newer than this rushmore;"
        " upgrade it"
    )
