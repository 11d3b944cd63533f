"""The tables of the first release, which made its own."""

from alembic import op

from rushmore.service.migrations.columns import BYTES, TEXT, WHOLE, key, needed, optional

revision = "1"
down_revision = None


def upgrade() -> None:
    """Only a new database runs this."""
    op.create_table("versions", key("part"), *optional(WHOLE, "version"), if_not_exists=True)
    op.create_table("devices", key("name"), *needed(BYTES, "key", "certificate"))
    op.create_index("devices_by_key", "devices", ["key"])
    # By key, so that enrolling a revoked device under another name does not bring it back.
    op.create_table("revoked_devices", key("key", BYTES))
    op.create_table("items", key("id"), *needed(TEXT, "file"))
    op.create_table(
        "permissions",
        *map(key, ("item", "app", "device")),
        *needed(WHOLE, "ttl"),
        *optional(BYTES, "measurement"),
    )
    op.create_table(
        "releases",
        key("id", BYTES),
        *needed(TEXT, "device", "app", "item"),
        *needed(BYTES, "content", "receipt_key"),
        # The progress of the last receipt that was logged, or 0.
        *needed(WHOLE, "receipted"),
    )
    op.create_table(
        "audit",
        key("number", WHOLE),
        *needed(TEXT, "time", "event", "device", "app", "item", "detail"),
    )
