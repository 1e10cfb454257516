import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from fande.cli import main
from fande.model.ruleset import load_rules

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def rules():
    return load_rules()


@pytest.fixture
def fande(tmp_path, monkeypatch):
    """Runs a command in an empty folder, and fails the test on a traceback or an unexpected exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0, input=None):
        result = CliRunner().invoke(main, [str(word) for word in words], input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
