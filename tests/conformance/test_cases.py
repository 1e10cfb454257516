import pytest

from fande.formats.cases import Trial
from tests.conformance.suite import CASES


@pytest.mark.parametrize(("file", "case"), CASES, ids=[str(case) for _, case in CASES])
def test_case(rules, file, case):
    failure = Trial(rules).run(case)
    assert failure is None, f"{file}, line {failure.line}: {failure.reason}"
