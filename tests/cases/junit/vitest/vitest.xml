<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="16" failures="6" errors="0" time="0.094434825">
    <testsuite name="test/broken.test.js" timestamp="2027-01-01T09:50:16.826Z" hostname="vm" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="test/broken.test.js" name="test/broken.test.js" time="0">
            <failure message="Cannot find module &apos;./missing.js&apos; imported from &apos;/ci/shop/test/broken.test.js&apos;" type="Error">
Error: Cannot find module &apos;./missing.js&apos; imported from &apos;/ci/shop/test/broken.test.js&apos;
 ❯ test/broken.test.js:2:1

⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯
Serialized Error: { code: &apos;ERR_MODULE_NOT_FOUND&apos; }
Caused by: Error: Failed to load url ./missing.js (resolved id: ./missing.js) in /ci/shop/test/broken.test.js. Does the file exist?
 ❯ loadAndTransform /ci/shop/node_modules/vite/dist/node/chunks/config.js:22907:33
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="test/cart.test.js" timestamp="2027-01-01T09:50:16.886Z" hostname="vm" tests="11" failures="4" errors="0" skipped="2" time="0.061701623">
        <testcase classname="test/cart.test.js" name="cart &gt; adds" time="0.058251701">
            <failure message="cart" type="Error">
Error: cart
 ❯ test/cart.test.js:3:28
            </failure>
        </testcase>
        <testcase classname="test/cart.test.js" name="cart &gt; when empty &gt; adds" time="0.000273428">
        </testcase>
        <testcase classname="test/cart.test.js" name="cart &gt; when empty &gt; sums up" time="0.000592846">
            <failure message="sum" type="Error">
Error: sum
 ❯ test/cart.test.js:6:33
            </failure>
        </testcase>
        <testcase classname="test/cart.test.js" name="cart &gt; holds 1 (of 2)" time="0.000175091">
        </testcase>
        <testcase classname="test/cart.test.js" name="cart &gt; holds 2 (of 2)" time="0.000320409">
            <failure message="two" type="Error">
Error: two
 ❯ test/cart.test.js:8:76
            </failure>
        </testcase>
        <testcase classname="test/cart.test.js" name="cart &gt; later" time="0">
            <skipped/>
        </testcase>
        <testcase classname="test/cart.test.js" name="cart &gt; one day" time="0">
            <skipped/>
        </testcase>
        <testcase classname="test/cart.test.js" name="adds" time="0.00006661">
        </testcase>
        <testcase classname="test/cart.test.js" name="rounds" time="0.000229943">
            <failure message="round" type="Error">
Error: round
 ❯ test/cart.test.js:13:28
            </failure>
        </testcase>
        <testcase classname="test/cart.test.js" name="flaky" time="0.000375821">
        </testcase>
        <testcase classname="test/cart.test.js" name="a &gt; b" time="0.000078887">
        </testcase>
    </testsuite>
    <testsuite name="test/old/cart.test.js" timestamp="2027-01-01T09:50:17.090Z" hostname="vm" tests="4" failures="1" errors="0" skipped="1" time="0.032733202">
        <testcase classname="test/old/cart.test.js" name="till &gt; adds" time="0.000655409">
        </testcase>
        <testcase classname="test/old/cart.test.js" name="rounds" time="0.000081211">
        </testcase>
        <testcase classname="test/old/cart.test.js" name="drawer &gt; opens" time="0">
            <skipped/>
        </testcase>
        <testcase classname="test/old/cart.test.js" name="drawer" time="0.021172982">
            <failure message="hook" type="Error">
Error: hook
 ❯ test/old/cart.test.js:4:52
            </failure>
        </testcase>
    </testsuite>
</testsuites>
