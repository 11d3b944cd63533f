"""Puts the service together from its folder and its extensions. It knows nothing of HTTP."""

from collections.abc import Sequence
from http import HTTPStatus

from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.service import wire
from rushmore.service.database import Database
from rushmore.service.errors import Refused
from rushmore.service.folder import ServiceFolder
from rushmore.service.installed import EXTENSIONS
from rushmore.service.items import Extension, prefix_of
from rushmore.service.link import Link
from rushmore.service.operations import Json, Operations, field, flag
from rushmore.service.schema import SCHEMA
from rushmore.service.store import Store


class ContentService:
    """What `rushmore serve` runs: its `link` answers devices, and `call` the administrator."""

    def __init__(
        self, deployment: Deployment, extensions: Sequence[Extension] = EXTENSIONS
    ) -> None:
        self.folder = ServiceFolder(deployment).prepare()
        self.extensions = extensions
        self._makers = {prefix: make for each in extensions for prefix, make in each.items.items()}
        self._operations = Operations(deployment, self._makers).table()
        self._operations["check-publish"] = self._check_publish
        self.database = Database(self.folder.database_path)
        try:
            self.database.migrate("service", SCHEMA)
            for extension in extensions:
                self.database.migrate(extension.name, extension.schema)
                self._operations.update(extension.operations)
            self.store = Store(self.folder, self.database)
            listeners = {p: each for ext in extensions for p, each in ext.listeners.items()}
            self.link = Link(self.folder, self.database, self.store, self._makers, listeners)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Closes the database."""
        self.database.close()

    def call(self, operation: str, fields: Json) -> Json:
        """Runs one of the administrator's operations."""
        if operation not in self._operations:
            raise Refused(f"the service has no command {operation!a}", HTTPStatus.NOT_FOUND)
        return self._operations[operation](self.database, fields)

    def check_publishable(self, item: str, size: int, *, replace: bool) -> None:
        """Refuses an id that is taken, and a size that the disk has no room for."""
        if prefix := prefix_of(wire.check_item_id(item), self._makers):
            raise RushmoreError(f"the service makes the items under {prefix}; choose another id")
        self.store.admit(item, size, replace=replace)

    def _check_publish(self, _: Database, fields: Json) -> Json:
        item, size = field(fields, "item", str), field(fields, "bytes", int)
        self.check_publishable(item, size, replace=flag(fields, "replace"))
        return {}
