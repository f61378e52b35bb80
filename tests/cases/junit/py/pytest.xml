<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="2" failures="8" skipped="3" tests="18" time="0.533" timestamp="2027-01-01T09:49:57.307017+00:00" hostname="vm"><testcase classname="" name="tests.test_absent" time="0.000"><skipped message="collection skipped">('/ci/shop/tests/test_absent.py', 2, "Skipped: could not import 'missing': No module named 'missing'")</skipped></testcase><testcase classname="" name="tests.test_broken" time="0.000"><error message="collection failure">ImportError while importing test module '/ci/shop/tests/test_broken.py'.
Hint: make sure your test modules/packages have valid Python names.
Traceback:
/usr/lib/python3.11/importlib/__init__.py:126: in import_module
    return _bootstrap._gcd_import(name[level:], package, level)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
tests/test_broken.py:1: in &lt;module&gt;
    import missing
E   ModuleNotFoundError: No module named 'missing'</error></testcase><testcase classname="tests.old.test_till" name="test_total" time="0.000" /><testcase classname="tests.test_cart" name="test_total" time="0.001"><failure message="assert 1 == 2">tests/test_cart.py:6: in test_total
    assert 1 == 2
E   assert 1 == 2</failure></testcase><testcase classname="tests.test_cart" name="test_names[ok]" time="0.000" /><testcase classname="tests.test_cart" name="test_names[a.b::c [d]]" time="0.001"><failure message="AssertionError: assert 'a.b::c [d]' == 'ok'&#10;  &#10;  - ok&#10;  + a.b::c [d]">tests/test_cart.py:10: in test_names
    assert name == "ok"
E   AssertionError: assert 'a.b::c [d]' == 'ok'
E     
E     - ok
E     + a.b::c [d]</failure></testcase><testcase classname="tests.test_cart.TestCart" name="test_shared" time="0.000"><failure message="AssertionError">tests/base.py:3: in test_shared
    assert False
E   AssertionError</failure></testcase><testcase classname="tests.test_cart.TestCart" name="test_total" time="0.006" /><testcase classname="tests.test_cart.TestCart.TestInner" name="test_total" time="0.001"><failure message="assert False">tests/test_cart.py:16: in test_total
    assert False
E   assert False</failure></testcase><testcase classname="tests.test_cart" name="test_known" time="0.000"><skipped type="pytest.xfail" message="known" /></testcase><testcase classname="tests.test_cart" name="test_later" time="0.000"><skipped type="pytest.skip" message="not yet">/ci/shop/tests/test_cart.py:22: not yet</skipped></testcase><testcase classname="tests.test_cart" name="test_twice" time="0.000"><failure message="assert False">tests/test_cart.py:31: in test_twice
    assert False
E   assert False</failure></testcase><testcase classname="tests.test_cart" name="test_twice" time="0.000"><error message="failed on teardown with &quot;OSError: teardown&quot;">tests/test_cart.py:28: in leaky
    raise OSError("teardown")
E   OSError: teardown</error></testcase><testcase classname="tests.test_cart" name="test_flaky" time="0.000" /><testcase classname="tests.test_cart" name="test_flaky" time="0.000" /><testcase classname="tests.test_cart" name="test_never" time="0.000" /><testcase classname="tests.test_cart" name="test_never" time="0.000"><failure message="assert False">tests/test_cart.py:41: in test_never
    assert False
E   assert False</failure></testcase><testcase classname="tests.test_cart" name="test_subs" time="0.031"><failure message="assert 0">tests/test_cart.py:46: in test_subs
    assert n
E   assert 0</failure><failure message="contains 1 failed subtest">contains 1 failed subtest</failure></testcase></testsuite></testsuites>