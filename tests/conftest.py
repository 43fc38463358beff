import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from earmark.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def _cache_for_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EARMARK_CACHE", str(_scratch_cache(tmp_path_factory)))
        yield


@pytest.fixture(autouse=True)
def _cache_for_each_test(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("EARMARK_CACHE", str(_scratch_cache(tmp_path_factory)))


def _scratch_cache(tmp_path_factory):
    """Tests never touch the user's cache. Models are kept between runs, so a test that clears them sets its own."""
    folder, models = tmp_path_factory.mktemp("cache"), ROOT / ".models_cache"
    models.mkdir(exist_ok=True)
    (folder / "models").symlink_to(models, target_is_directory=True)
    return folder


@pytest.fixture(scope="session")
def outside_data():
    """The folder of third-party corpora, recordings and transcripts, which is not part of the repository."""
    folder = Path(os.environ.get("EARMARK_TEST_DATA", ROOT.parent / "shared"))
    if not (folder / "corpora").is_dir():
        pytest.skip("needs third-party data; set EARMARK_TEST_DATA to its folder")
    return folder


@dataclass
class Result:
    status: int
    out: str
    err: str

    def assert_refused(self, *phrases):
        """One clear line, a non-zero exit and no result."""
        assert self.status != 0
        assert self.out == ""
        assert len(self.err.splitlines()) == 1, self.err
        for phrase in phrases:
            assert phrase in self.err


@pytest.fixture
def cli(capsys):
    """Run the command in this process."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return run
