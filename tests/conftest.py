import pytest
from support import Arena


@pytest.fixture
def arena(tmp_path):
    command = Arena(tmp_path)
    yield command
    command.close()
