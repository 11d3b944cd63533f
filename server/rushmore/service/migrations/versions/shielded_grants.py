"""Grants that say whether the app must be shielded."""

from alembic import op

from rushmore.service.migrations.columns import WHOLE, needed

revision = "2"
down_revision = "1"


def upgrade() -> None:
    """A grant that was given before apps could be shielded needs a shielded one too."""
    op.add_column("permissions", *needed(WHOLE, "allow_unshielded", default="0"))
