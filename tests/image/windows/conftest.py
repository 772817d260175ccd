import pytest

from support.windows import PowerShell, Wine


@pytest.fixture(scope="session")
def wine(store):
    return Wine(store)


@pytest.fixture(scope="session")
def pwsh(conda_prefix):
    return PowerShell(conda_prefix("powershell"))
