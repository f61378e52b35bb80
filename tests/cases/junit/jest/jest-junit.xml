<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="11" failures="5" errors="0" time="4.082">
  <testsuite name="cart" errors="0" failures="4" skipped="1" timestamp="2027-01-01T09:50:04" time="1.875" tests="8">
    <testcase classname="cart adds" name="cart adds" time="0.002">
      <failure>Error: cart
    at Object.&lt;anonymous&gt; (/ci/shop/test/cart.test.js:3:28)
    at new Promise (&lt;anonymous&gt;)
    at runTest (/ci/shop/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="cart when empty adds" name="cart when empty adds" time="0">
    </testcase>
    <testcase classname="cart when empty sums up" name="cart when empty sums up" time="0.001">
      <failure>Error: sum
    at Object.&lt;anonymous&gt; (/ci/shop/test/cart.test.js:6:33)
    at new Promise (&lt;anonymous&gt;)
    at runTest (/ci/shop/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="cart holds 1 (of 2)" name="cart holds 1 (of 2)" time="0">
    </testcase>
    <testcase classname="cart holds 2 (of 2)" name="cart holds 2 (of 2)" time="0.001">
      <failure>Error: two
    at Object.&lt;anonymous&gt; (/ci/shop/test/cart.test.js:8:76)
    at new Promise (&lt;anonymous&gt;)
    at runTest (/ci/shop/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="cart later" name="cart later" time="0">
      <skipped/>
    </testcase>
    <testcase classname="cart one day" name="cart one day" time="0">
    </testcase>
    <testcase classname=" adds" name=" adds" time="0">
    </testcase>
    <testcase classname=" rounds" name=" rounds" time="0.039">
      <failure>Error: round
    at Object.&lt;anonymous&gt; (/ci/shop/test/cart.test.js:13:28)
    at new Promise (&lt;anonymous&gt;)
    at runTest (/ci/shop/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
  </testsuite>
  <testsuite name="till" errors="0" failures="1" skipped="0" timestamp="2027-01-01T09:50:06" time="0.137" tests="3">
    <testcase classname="till adds" name="till adds" time="0.001">
    </testcase>
    <testcase classname=" rounds" name=" rounds" time="0.001">
    </testcase>
    <testcase classname="drawer opens" name="drawer opens" time="0.013">
      <failure>Error: hook
    at Object.&lt;anonymous&gt; (/ci/shop/test/old/cart.test.js:4:52)
    at new Promise (&lt;anonymous&gt;)
    at runTest (/ci/shop/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
  </testsuite>
</testsuites>