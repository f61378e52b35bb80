<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="11" failures="5" errors="1" time="2.363">
  <testsuite name="cart" errors="0" failures="4" skipped="1" timestamp="2027-01-01T09:50:09" time="0.75" tests="8">
    <testcase classname="cart adds" name="cart adds" time="0.002" file="test/cart.test.js">
      <failure>Error: cart
    at Object.&lt;anonymous&gt; (/ci/shop/test/cart.test.js:3:28)
    at new Promise (&lt;anonymous&gt;)
    at runTest (/ci/shop/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="cart when empty adds" name="cart when empty adds" time="0.001" file="test/cart.test.js">
    </testcase>
    <testcase classname="cart when empty sums up" name="cart when empty sums up" time="0" file="test/cart.test.js">
      <failure>Error: sum
    at Object.&lt;anonymous&gt; (/ci/shop/test/cart.test.js:6:33)
    at new Promise (&lt;anonymous&gt;)
    at runTest (/ci/shop/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="cart holds 1 (of 2)" name="cart holds 1 (of 2)" time="0" file="test/cart.test.js">
    </testcase>
    <testcase classname="cart holds 2 (of 2)" name="cart holds 2 (of 2)" time="0.001" file="test/cart.test.js">
      <failure>Error: two
    at Object.&lt;anonymous&gt; (/ci/shop/test/cart.test.js:8:76)
    at new Promise (&lt;anonymous&gt;)
    at runTest (/ci/shop/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="cart later" name="cart later" time="0" file="test/cart.test.js">
      <skipped/>
    </testcase>
    <testcase classname="cart one day" name="cart one day" time="0" file="test/cart.test.js">
    </testcase>
    <testcase classname=" adds" name=" adds" time="0.002" file="test/cart.test.js">
    </testcase>
    <testcase classname=" rounds" name=" rounds" time="0" file="test/cart.test.js">
      <failure>Error: round
    at Object.&lt;anonymous&gt; (/ci/shop/test/cart.test.js:13:28)
    at new Promise (&lt;anonymous&gt;)
    at runTest (/ci/shop/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
  </testsuite>
  <testsuite name="till" errors="0" failures="1" skipped="0" timestamp="2027-01-01T09:50:10" time="0.462" tests="3">
    <testcase classname="till adds" name="till adds" time="0.048" file="test/old/cart.test.js">
    </testcase>
    <testcase classname=" rounds" name=" rounds" time="0" file="test/old/cart.test.js">
    </testcase>
    <testcase classname="drawer opens" name="drawer opens" time="0.002" file="test/old/cart.test.js">
      <failure>Error: hook
    at Object.&lt;anonymous&gt; (/ci/shop/test/old/cart.test.js:4:52)
    at new Promise (&lt;anonymous&gt;)
    at runTest (/ci/shop/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
  </testsuite>
  <testsuite name="test/broken.test.js" errors="1" failures="0" skipped="0" timestamp="1970-01-01T00:00:00" time="0" tests="0">
    <testcase classname="Test suite failed to run" name="test/broken.test.js" time="0" file="test/broken.test.js">
      <error>  ● Test suite failed to run

    Cannot find module &apos;./missing&apos; from &apos;test/broken.test.js&apos;

      1 |
    &gt; 2 | require(&quot;./missing&quot;);
        | ^
      3 | it(&quot;adds&quot;, () =&gt; {});
      4 |
      at Object.require (test/broken.test.js:2:1)
</error>
    </testcase>
    <testcase classname="Test suite failed to run" name="test/broken.test.js" time="0" file="test/broken.test.js">
      <failure>{&quot;code&quot;:&quot;MODULE_NOT_FOUND&quot;,&quot;hint&quot;:&quot;&quot;,&quot;requireStack&quot;:[&quot;/ci/shop/test/broken.test.js&quot;],&quot;siblingWithSimilarExtensionFound&quot;:false,&quot;moduleName&quot;:&quot;./missing&quot;,&quot;_originalMessage&quot;:&quot;Cannot find module &apos;./missing&apos; from &apos;test/broken.test.js&apos;&quot;}</failure>
    </testcase>
  </testsuite>
</testsuites>