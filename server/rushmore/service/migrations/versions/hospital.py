"""Named callers, groups, retention, the chained log, and studies from a PACS."""

import sqlalchemy as sa
from alembic import op

from rushmore.service import chain
from rushmore.service.migrations.columns import BYTES, TEXT, TIME, WHOLE, key, needed, optional

revision = "3"
down_revision = "2"


def upgrade() -> None:
    """Keeps every row."""
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    _challenges_and_prompts()
    _access()
    _pacs()
    _chain_the_log()
    for table, column in (("permissions", "granted"), ("prompts", "asked")):
        # The number of the log's entry, by which rows are put in order.
        op.add_column(table, *needed(WHOLE, column, default="0"))
        if is_sqlite:
            op.execute(f"UPDATE {table} SET {column} = rowid")
    # With the item, or PostgreSQL may answer a release by reading all of a group's grants.
    op.create_index("permissions_by_device", "permissions", ["device", "app", "item"])
    op.add_column("items", *optional(TIME, "expires"))
    op.create_index("items_by_expiry", "items", ["expires"])
    op.create_index("items_by_file", "items", ["file"])
    op.create_table("owner", key("store_key", BYTES))
    if not is_sqlite:
        # Unlogged, so that no link's keys reach the write-ahead log, an archive or a replica.
        columns = (key("name", BYTES), *needed(BYTES, "value"), *needed(TIME, "ends"))
        op.create_table("transient", *needed(TEXT, "kind"), *columns, prefixes=["UNLOGGED"])


def _challenges_and_prompts() -> None:
    """An earlier release made these only if it ran their extensions."""
    tables: dict[str, list[sa.schema.SchemaItem]] = {
        # An account is named by its item, such as keypad/ada.
        "accounts": [key("item"), *needed(WHOLE, "wrong"), *needed(BYTES, "secret")],
        "challenges": [
            key("id"),
            *needed(TEXT, "item", "device", "app", "grant_id"),
            *needed(TIME, "expires"),
            *needed(BYTES, "layout"),
            sa.UniqueConstraint("item", "device"),
        ],
        "prompts": [
            key("nonce"),
            *needed(TEXT, "device", "text"),
            *needed(TIME, "expires"),
            *needed(TEXT, "answer"),
            *optional(TEXT, "statement", "certificate"),
        ],
    }
    for name, columns in tables.items():
        op.create_table(name, *columns, if_not_exists=True)
    op.create_index("waiting_prompts", "prompts", ["answer", "device"], if_not_exists=True)


def _access() -> None:
    op.create_table(
        "tokens",
        key("digest", BYTES),
        *needed(TEXT, "name", "role"),
        *needed(TIME, "expires"),
        *needed(WHOLE, "revoked"),
    )
    op.create_table("people", key("name"), *needed(TEXT, "role"))
    op.create_table("device_groups", key("name"))
    op.create_table("members", key("device"), key("name"))


def _pacs() -> None:
    op.create_table(
        "senders",
        key("name"),
        *needed(TEXT, "called"),
        *optional(TEXT, "address"),
        *optional(WHOLE, "port", "keep"),
        *optional(BYTES, "dicomweb"),
        *needed(WHOLE, "plain"),
    )
    op.create_table(
        "rules",
        key("name"),
        *optional(TEXT, "sender", "modality", "ward"),
        *needed(TEXT, "app", "device"),
        *needed(WHOLE, "ttl"),
    )
    op.create_table(
        "studies",
        key("item"),
        *needed(TEXT, "sender", "patient", "state"),
        # `newest` is the log's entry for the last instance to come.
        *needed(WHOLE, "newest", "instances", "bytes"),
        *needed(TIME, "arrived"),
        *optional(TIME, "expires"),
        *optional(BYTES, "note"),
    )
    op.create_index("studies_by_state", "studies", ["state"])
    op.create_table(
        "instances",
        *map(key, ("item", "name")),
        *needed(TEXT, "digest", "file"),
        *needed(WHOLE, "bytes"),
    )
    op.create_index("instances_by_file", "instances", ["file"])
    op.create_table("matches", key("item"), key("rule"), *needed(WHOLE, "applied"))


def _chain_the_log() -> None:
    for column in needed(TEXT, "actor", "hash", default=""):
        op.add_column("audit", column)
    connection, last, link = op.get_bind(), 0, chain.START
    page = sa.text("SELECT * FROM audit WHERE number > :last ORDER BY number LIMIT 10000")
    while rows := connection.execute(page, {"last": last}).mappings().all():
        hashes = []
        for row in rows:
            last, link = row["number"], chain.link(link, chain.entry_of(dict(row)))
            hashes.append({"number": last, "hash": link})
        connection.execute(sa.text("UPDATE audit SET hash = :hash WHERE number = :number"), hashes)
    for name in ("item", "device", "actor", "time"):
        op.create_index(f"audit_by_{name}", "audit", [name, "number"])
