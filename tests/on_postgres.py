"""A plug-in that puts every service that a test makes on PostgreSQL, with two workers."""

import pytest

from rushmore.service import running
from rushmore.service.folder import ServiceFolder
from rushmore_board.neighbours.postgres import postgres


@pytest.fixture(scope="session", autouse=True)
def every_service_on_postgres():
    prepare, command = ServiceFolder.prepare, running._rushmore

    def prepare_there(folder):
        if not prepare(folder).has_database:
            folder.database_url_path.write_text(server.new_database())
            folder.database_url_path.chmod(0o600)
        return folder

    def with_workers(deployment, *arguments):
        # A service that has been restored is on SQLite.
        is_there = ServiceFolder(deployment).prepare().database_url_path.exists()
        workers = ("--workers", 2) * (is_there and arguments[0] == "serve")
        return command(deployment, *arguments, *workers)

    with postgres() as server, pytest.MonkeyPatch.context() as patch:
        patch.setattr(ServiceFolder, "prepare", prepare_there)
        patch.setattr(running, "_rushmore", with_workers)
        yield
