"""Puts the service together from its folder and its extensions. It knows nothing of HTTP."""

import fcntl
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from http import HTTPStatus

from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.files import locked
from rushmore.service import audit, catalogue, checkpoints, location, wire
from rushmore.service.access import Access, Caller
from rushmore.service.database import Database
from rushmore.service.errors import Refused
from rushmore.service.fields import Json, field, flag
from rushmore.service.folder import ServiceFolder
from rushmore.service.installed import EXTENSIONS
from rushmore.service.items import Extension, prefix_of
from rushmore.service.link import Link
from rushmore.service.operations import Operations
from rushmore.service.pacs import settings
from rushmore.service.pacs.intake import Intake
from rushmore.service.store import Store
from rushmore.service.syncing import Syncing


class ContentService:
    """What `rushmore serve` runs: its `link` answers devices, and `call` everyone else."""

    def __init__(
        self, deployment: Deployment, extensions: Sequence[Extension] = EXTENSIONS
    ) -> None:
        self.folder = ServiceFolder(deployment).prepare()
        self.extensions = extensions
        self._makers = {prefix: make for each in extensions for prefix, make in each.items.items()}
        listeners = {p: each for ext in extensions for p, each in ext.listeners.items()}
        with ExitStack() as resources:
            # The database is not moved while anything has it open.
            resources.enter_context(locked(self.folder.path, fcntl.LOCK_SH))
            self.database = resources.enter_context(location.opened(self.folder, extensions))
            self.store = Store(self.folder, self.database)
            self.access = Access(self.database, self.folder.token())
            self.intake = Intake(self.database, self.store)
            self.link = Link(self.folder, self.database, self.store, self._makers, listeners)
            self.syncing = Syncing(self.folder, self.database)
            self._resources = resources.pop_all()
        self.operations = {
            **Operations(self.folder, self.store, self._makers).table(),
            **settings.OPERATIONS,
            "check-publish": self._check_publish,
            "create-token": self.access.create_token,
            "revoke-token": self.access.revoke_token,
            "pull": self._pull,
            **{name: run for each in extensions for name, run in each.operations.items()},
        }

    def close(self) -> None:
        """Signs the log as it stands, if it is sound, and closes the database."""
        with self._resources, suppress(RushmoreError, OSError):
            checkpoints.advance(self.folder, self.database)

    def call(self, operation: str, fields: Json, caller: Caller | None = None) -> Json:
        """Runs an operation, by default for the user of this process."""
        caller = caller or Caller.local()
        if operation not in self.operations:
            raise Refused(f"the service has no command {operation!a}", HTTPStatus.NOT_FOUND)
        catalogue.check(caller, operation, fields)
        with audit.acting(caller.name):
            return self.operations[operation](self.database, fields)

    def check_publishable(self, item: str, size: int, *, replace: bool) -> None:
        """Refuses an id that is taken, and a size that the disk has no room for."""
        if prefix := prefix_of(wire.check_item_id(item), self._makers):
            raise RushmoreError(f"the service makes the items under {prefix}; choose another id")
        self.store.admit(item, size, replace=replace)

    def _check_publish(self, _: Database, fields: Json) -> Json:
        item, size = field(fields, "item", str), field(fields, "bytes", int)
        self.check_publishable(item, size, replace=flag(fields, "replace"))
        return {}

    def _pull(self, database: Database, fields: Json) -> Json:
        from rushmore.service.pacs import pull

        return pull.pull(self.folder.deployment, database, self.intake, fields)
