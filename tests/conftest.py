import os
import shutil

os.environ["OMP_NUM_THREADS"] = "1"  # test files run side by side

import pytest
from filelock import FileLock
from hypothesis import settings
from support import SHADOWER, run, run_recipe

from espnet_shadower.bin.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("espnet_shadower.data.packed.cache_folder", lambda: tmp_path / "cache")


@pytest.fixture
def command(capsys):
    """Runs a `shadower` command in this process, and returns all that it printed."""

    def call(*arguments, status=0):
        code = main([str(argument) for argument in arguments])
        output = "".join(capsys.readouterr())
        assert code == status, output
        return output

    return call


@pytest.fixture(scope="session")
def finished_recipe(tmp_path_factory, worker_id):
    """The demo recipe at a tiny size, run once through stage 8 under a path with spaces."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "my recipe"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            run(SHADOWER, "new", folder)
        run_recipe(folder, "--stop_stage", "8")
    return folder


@pytest.fixture
def recipe(finished_recipe, tmp_path):
    """A copy to change. Its data still point at the original's audio."""
    return shutil.copytree(finished_recipe, tmp_path / "copy", symlinks=True)


@pytest.fixture(scope="session")
def shadower():
    from espnet_shadower import Shadower

    return Shadower.from_pretrained()
