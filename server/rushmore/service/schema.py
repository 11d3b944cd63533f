"""The service's own tables."""

from rushmore.service.database import Schema

SCHEMA: Schema = [
    [
        """CREATE TABLE devices (
            name TEXT PRIMARY KEY, key BLOB NOT NULL, certificate BLOB NOT NULL)""",
        "CREATE INDEX devices_by_key ON devices (key)",
        # By key, so that enrolling a revoked device under another name does not bring it back.
        "CREATE TABLE revoked_devices (key BLOB PRIMARY KEY)",
        "CREATE TABLE items (id TEXT PRIMARY KEY, file TEXT NOT NULL)",
        """CREATE TABLE permissions (
            item TEXT NOT NULL, app TEXT NOT NULL, device TEXT NOT NULL,
            ttl INTEGER NOT NULL, measurement BLOB, PRIMARY KEY (item, app, device))""",
        # `receipted` is the progress of the last receipt that was logged, or 0.
        """CREATE TABLE releases (
            id BLOB PRIMARY KEY, device TEXT NOT NULL, app TEXT NOT NULL, item TEXT NOT NULL,
            content BLOB NOT NULL, receipt_key BLOB NOT NULL, receipted INTEGER NOT NULL)""",
        """CREATE TABLE audit (
            number INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, event TEXT NOT NULL,
            device TEXT NOT NULL, app TEXT NOT NULL, item TEXT NOT NULL, detail TEXT NOT NULL)""",
    ],
    # A permission that was given before apps could be shielded needs a shielded one too.
    ["ALTER TABLE permissions ADD COLUMN allow_unshielded INTEGER NOT NULL DEFAULT 0"],
]
