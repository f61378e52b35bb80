import unittest
import pytest
from base import Shared

def test_total():
    assert 1 == 2

@pytest.mark.parametrize("name", ["ok", "a.b::c [d]"])
def test_names(name):
    assert name == "ok"

class TestCart(Shared):
    def test_total(self): ...
    class TestInner:
        def test_total(self):
            assert False

@pytest.mark.xfail(reason="known")
def test_known():
    assert False

@pytest.mark.skip(reason="not yet")
def test_later(): ...

@pytest.fixture
def leaky():
    yield
    raise OSError("teardown")

def test_twice(leaky):
    assert False

TRIES = []
@pytest.mark.flaky(reruns=2)
def test_flaky():
    TRIES.append(1)
    assert len(TRIES) > 1

@pytest.mark.flaky(reruns=1)
def test_never():
    assert False

def test_subs(subtests):
    for n in (0, 1):
        with subtests.test(n=n):
            assert n
