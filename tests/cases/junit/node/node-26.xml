<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="test/broken.test.mjs" time="0.440038" classname="test" file="/ci/shop/test/broken.test.mjs" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<testsuite name="cart" time="0.012440" disabled="0" errors="0" tests="6" failures="3" skipped="2" timestamp="2027-01-01T09:50:52.545Z" hostname="vm">
		<testcase name="adds" time="0.001405" classname="cart" file="/ci/shop/test/cart.test.mjs" failure="cart">
			<failure type="testCodeFailure" message="cart">
Error [ERR_TEST_FAILURE]: cart
    at new Promise (&lt;anonymous>)
    at Array.map (&lt;anonymous>) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: cart
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:3:28)
      at Test.runInAsyncScope (node:async_hooks:226:14)
      at Test.run (node:internal/test_runner/test:1402:25)
      at Test.start (node:internal/test_runner/test:1262:17)
      at node:internal/test_runner/test:1903:71
      at node:internal/per_context/primordials:505:82
      at new Promise (&lt;anonymous>)
      at new SafePromise (node:internal/per_context/primordials:479:3)
      at node:internal/per_context/primordials:505:9
      at Array.map (&lt;anonymous>)
}
			</failure>
		</testcase>
		<testsuite name="when empty" time="0.005859" disabled="0" errors="0" tests="2" failures="1" skipped="0" timestamp="2027-01-01T09:50:52.536Z" hostname="vm">
			<testcase name="adds" time="0.000173" classname="cart.when empty" file="/ci/shop/test/cart.test.mjs"/>
			<testcase name="sums up" time="0.005404" classname="cart.when empty" file="/ci/shop/test/cart.test.mjs" failure="sum">
				<failure type="testCodeFailure" message="sum">
Error [ERR_TEST_FAILURE]: sum
    at async Promise.all (index 0) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: sum
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:6:33)
      at Test.runInAsyncScope (node:async_hooks:226:14)
      at Test.run (node:internal/test_runner/test:1402:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:974:18)
      at Test.postRun (node:internal/test_runner/test:1542:19)
      at Test.run (node:internal/test_runner/test:1467:12)
      at async Promise.all (index 0)
      at async Suite.run (node:internal/test_runner/test:1905:7)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:974:7)
}
				</failure>
			</testcase>
		</testsuite>
		<testcase name="holds 1 (of 2)" time="0.000116" classname="cart" file="/ci/shop/test/cart.test.mjs"/>
		<testcase name="holds 2 (of 2)" time="0.000065" classname="cart" file="/ci/shop/test/cart.test.mjs" failure="two">
			<failure type="testCodeFailure" message="two">
[Error [ERR_TEST_FAILURE]: two] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: two
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:8:76)
      at Test.runInAsyncScope (node:async_hooks:226:14)
      at Test.run (node:internal/test_runner/test:1402:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:974:18)
      at Test.postRun (node:internal/test_runner/test:1542:19)
      at Test.run (node:internal/test_runner/test:1467:12)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:974:7)
}
			</failure>
		</testcase>
		<testcase name="later" time="0.000058" classname="cart" file="/ci/shop/test/cart.test.mjs">
			<skipped type="skipped" message="true"/>
		</testcase>
		<testcase name="one day" time="0.000085" classname="cart" file="/ci/shop/test/cart.test.mjs">
			<skipped type="todo" message="true"/>
		</testcase>
	</testsuite>
	<testcase name="adds" time="0.000126" classname="test" file="/ci/shop/test/cart.test.mjs"/>
	<testcase name="rounds" time="0.000079" classname="test" file="/ci/shop/test/cart.test.mjs" failure="round">
		<failure type="testCodeFailure" message="round">
[Error [ERR_TEST_FAILURE]: round] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: round
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:13:28)
      at Test.runInAsyncScope (node:async_hooks:226:14)
      at Test.run (node:internal/test_runner/test:1402:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:974:18)
      at Test.postRun (node:internal/test_runner/test:1542:19)
      at Test.run (node:internal/test_runner/test:1467:12)
      at async Test.processPendingSubtests (node:internal/test_runner/test:974:7)
}
		</failure>
	</testcase>
	<testcase name="unfinished" time="0.000138" classname="test" file="/ci/shop/test/cart.test.mjs" failure="todo">
		<skipped type="todo" message="true"/>
		<failure type="testCodeFailure" message="todo">
[Error [ERR_TEST_FAILURE]: todo] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: todo
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:14:50)
      at Test.runInAsyncScope (node:async_hooks:226:14)
      at Test.run (node:internal/test_runner/test:1402:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:974:18)
      at Test.postRun (node:internal/test_runner/test:1542:19)
      at Test.run (node:internal/test_runner/test:1467:12)
      at async Test.processPendingSubtests (node:internal/test_runner/test:974:7)
}
		</failure>
	</testcase>
	<testsuite name="outer" time="0.006531" disabled="0" errors="0" tests="2" failures="1" skipped="0" timestamp="2027-01-01T09:50:52.567Z" hostname="vm">
		<testcase name="adds" time="0.000102" classname="outer" file="/ci/shop/test/cart.test.mjs" failure="inner">
			<failure type="testCodeFailure" message="inner">
Error [ERR_TEST_FAILURE]: inner
    at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:16:11)
    at Test.runInAsyncScope (node:async_hooks:226:14) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: inner
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:16:38)
      at Test.runInAsyncScope (node:async_hooks:226:14)
      at Test.run (node:internal/test_runner/test:1402:25)
      at Test.start (node:internal/test_runner/test:1262:17)
      at TestContext.test (node:internal/test_runner/test:400:20)
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:16:11)
      at Test.runInAsyncScope (node:async_hooks:226:14)
      at Test.run (node:internal/test_runner/test:1402:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:974:18)
      at Test.postRun (node:internal/test_runner/test:1542:19)
}
			</failure>
		</testcase>
		<testcase name="fine" time="0.005214" classname="outer" file="/ci/shop/test/cart.test.mjs"/>
	</testsuite>
	<testsuite name="parent" time="0.000388" disabled="0" errors="0" tests="1" failures="0" skipped="0" timestamp="2027-01-01T09:50:52.573Z" hostname="vm">
		<testcase name="fine" time="0.000093" classname="parent" file="/ci/shop/test/cart.test.mjs"/>
	</testsuite>
	<testcase name="says &quot;a&quot; &amp; &lt;b>" time="0.000054" classname="test" file="/ci/shop/test/cart.test.mjs" failure="quote">
		<failure type="testCodeFailure" message="quote">
[Error [ERR_TEST_FAILURE]: quote] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: quote
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:23:38)
      at Test.runInAsyncScope (node:async_hooks:226:14)
      at Test.run (node:internal/test_runner/test:1402:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:974:18)
      at Test.postRun (node:internal/test_runner/test:1542:19)
      at Test.run (node:internal/test_runner/test:1467:12)
      at async Test.processPendingSubtests (node:internal/test_runner/test:974:7)
}
		</failure>
	</testcase>
	<testsuite name="till" time="0.003841" disabled="0" errors="0" tests="1" failures="0" skipped="0" timestamp="2027-01-01T09:50:52.902Z" hostname="vm">
		<testcase name="adds" time="0.000814" classname="till" file="/ci/shop/test/old/cart.test.mjs"/>
	</testsuite>
	<testcase name="rounds" time="0.000152" classname="test" file="/ci/shop/test/old/cart.test.mjs"/>
	<testsuite name="drawer" time="0.000633" disabled="0" errors="0" tests="1" failures="1" skipped="0" timestamp="2027-01-01T09:50:52.939Z" hostname="vm">
		<testcase name="opens" time="0.000000" classname="drawer" file="/ci/shop/test/old/cart.test.mjs" failure="test did not finish before its parent and was cancelled">
			<failure type="cancelledByParent" message="test did not finish before its parent and was cancelled">
[Error [ERR_TEST_FAILURE]: test did not finish before its parent and was cancelled] { code: 'ERR_TEST_FAILURE', failureType: 'cancelledByParent', cause: 'test did not finish before its parent and was cancelled' }
			</failure>
		</testcase>
	</testsuite>
	<!-- tests 20 -->
	<!-- suites 4 -->
	<!-- pass 7 -->
	<!-- fail 9 -->
	<!-- cancelled 1 -->
	<!-- skipped 1 -->
	<!-- todo 2 -->
	<!-- duration_ms 1420.554735 -->
</testsuites>
