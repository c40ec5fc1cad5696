import errno

import pytest
from filelock import Timeout

from delegit.errors import DelegitError
from delegit.guards.locking import locked

fcntl = pytest.importorskip("fcntl")


def test_a_second_call_waits_and_then_gives_up(tmp_path):
    with locked(tmp_path / "lock", 0), pytest.raises(DelegitError, match="still at work"), locked(tmp_path / "lock", 0):
        pass


def test_an_error_frees_the_lock(tmp_path):
    with pytest.raises(OSError, match="disk"), locked(tmp_path / "lock", 0):
        raise OSError("the disk is full")
    with locked(tmp_path / "lock", 0):
        pass


@pytest.mark.filterwarnings("ignore")
def test_a_file_system_without_flock_is_locked_all_the_same(tmp_path, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", unsupported)
    with locked(tmp_path / "lock", 0), pytest.raises(Timeout), locked(tmp_path / "lock", 0):
        pass
