<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="7" failures="2" errors="0" uuid="70c489e2-2e7e-47f3-8397-35dcbf9afe6b" timestamp="2027-01-01T09:53:11.451+00:00" time="0.127">
    <testsuite name="shop-core" tests="4" disabled="0" errors="0" failures="1">
        <testcase name="cart::tests::empty::adds" classname="shop-core" timestamp="2027-01-01T09:53:11.451+00:00" time="0.026">
        </testcase>
        <testcase name="tests::adds" classname="shop-core" timestamp="2027-01-01T09:53:11.478+00:00" time="0.015">
        </testcase>
        <testcase name="cart::tests::adds" classname="shop-core" timestamp="2027-01-01T09:53:11.453+00:00" time="0.032">
            <failure message="thread &apos;cart::tests::adds&apos; (24349) panicked at crates/shop-core/src/cart.rs:4:17" type="test failure with exit code 101">thread &apos;cart::tests::adds&apos; (24349) panicked at crates/shop-core/src/cart.rs:4:17:
cart
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2027-01-01T09:53:11.500+00:00" time="0.016" message="thread &apos;cart::tests::adds&apos; (24353) panicked at crates/shop-core/src/cart.rs:4:17" type="test failure with exit code 101">thread &apos;cart::tests::adds&apos; (24353) panicked at crates/shop-core/src/cart.rs:4:17:
cart
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test cart::tests::adds ... FAILED

failures:

failures:
    cart::tests::adds

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 4 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;cart::tests::adds&apos; (24353) panicked at crates/shop-core/src/cart.rs:4:17:
cart
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test cart::tests::adds ... FAILED

failures:

failures:
    cart::tests::adds

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 4 filtered out; finished in 0.02s

</system-out>
            <system-err>
thread &apos;cart::tests::adds&apos; (24349) panicked at crates/shop-core/src/cart.rs:4:17:
cart
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="tests::flaky" classname="shop-core" timestamp="2027-01-01T09:53:11.528+00:00" time="0.019">
            <flakyFailure timestamp="2027-01-01T09:53:11.503+00:00" time="0.023" message="thread &apos;tests::flaky&apos; (24355) panicked at crates/shop-core/src/lib.rs:10:18" type="test failure with exit code 101">thread &apos;tests::flaky&apos; (24355) panicked at crates/shop-core/src/lib.rs:10:18:
assertion `left != right` failed
  left: &quot;1&quot;
 right: &quot;1&quot;
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test tests::flaky ... FAILED

failures:

failures:
    tests::flaky

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 4 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;tests::flaky&apos; (24355) panicked at crates/shop-core/src/lib.rs:10:18:
assertion `left != right` failed
  left: &quot;1&quot;
 right: &quot;1&quot;
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </flakyFailure>
        </testcase>
    </testsuite>
    <testsuite name="till" tests="1" disabled="0" errors="0" failures="0">
        <testcase name="tests::adds" classname="till" timestamp="2027-01-01T09:53:11.547+00:00" time="0.010">
        </testcase>
    </testsuite>
    <testsuite name="shop-core::api" tests="1" disabled="0" errors="0" failures="1">
        <testcase name="adds" classname="shop-core::api" timestamp="2027-01-01T09:53:11.520+00:00" time="0.019">
            <failure message="thread &apos;adds&apos; (24357) panicked at crates/shop-core/tests/api.rs:2:13" type="test failure with exit code 101">thread &apos;adds&apos; (24357) panicked at crates/shop-core/tests/api.rs:2:13:
api
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2027-01-01T09:53:11.540+00:00" time="0.021" message="thread &apos;adds&apos; (24363) panicked at crates/shop-core/tests/api.rs:2:13" type="test failure with exit code 101">thread &apos;adds&apos; (24363) panicked at crates/shop-core/tests/api.rs:2:13:
api
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test adds ... FAILED

failures:

failures:
    adds

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;adds&apos; (24363) panicked at crates/shop-core/tests/api.rs:2:13:
api
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test adds ... FAILED

failures:

failures:
    adds

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s

</system-out>
            <system-err>
thread &apos;adds&apos; (24357) panicked at crates/shop-core/tests/api.rs:2:13:
api
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
    </testsuite>
    <testsuite name="till::bin/till" tests="1" disabled="0" errors="0" failures="0">
        <testcase name="tests::adds" classname="till::bin/till" timestamp="2027-01-01T09:53:11.558+00:00" time="0.020">
        </testcase>
    </testsuite>
</testsuites>
