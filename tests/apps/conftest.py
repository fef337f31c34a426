import pytest
from tellerbox.apps import create_app
from tellerbox.engines.snapshot import Snapshot


@pytest.fixture(scope="session")
def flask_app(store):
    app = create_app(store)
    app.testing = True  # An exception fails the test with its own traceback, and not as a 500.
    return app


@pytest.fixture
def visit(flask_app, store):
    """Stores a world, and returns a client that has opened it, and the world's id."""

    def open_world(world):
        id, client = store.create(Snapshot.of(world), scratch=True), flask_app.test_client()
        client.get(f"/open/{id}")
        return client, id

    return open_world
