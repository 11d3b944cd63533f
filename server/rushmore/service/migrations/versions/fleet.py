"""What each device last said of itself, and the image that each group should run."""

from alembic import op

from rushmore.service.migrations.columns import BYTES, TIME, WHOLE, key, needed, optional

revision = "4"
down_revision = "3"


def upgrade() -> None:
    """Keeps every row."""
    op.create_table(
        "contacts",
        key("key", BYTES),
        *needed(TIME, "seen"),
        *optional(BYTES, "receipt_key", "report"),
    )
    op.create_table(
        "updates", key("name"), *needed(WHOLE, "version", "size"), *needed(BYTES, "hash")
    )
    op.create_index("devices_by_key", "devices", ["key"], if_not_exists=True)
