"""A request for stripes names a study by its digest alone."""

from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    """Keeps every row."""
    op.create_index("releases_by_content", "releases", ["content", "item"])
