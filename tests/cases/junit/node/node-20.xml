<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="/ci/shop/test/broken.test.mjs" time="0.259523" classname="test" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<testsuite name="cart" time="0.037351" disabled="0" errors="0" tests="6" failures="3" skipped="2" hostname="vm">
		<testcase name="adds" time="0.001004" classname="test" failure="cart">
			<failure type="testCodeFailure" message="cart">
Error [ERR_TEST_FAILURE]: cart
    at new Promise (&lt;anonymous>)
    at Array.map (&lt;anonymous>) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: cart
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:3:28)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Test.start (node:internal/test_runner/test:702:17)
      at node:internal/test_runner/test:1133:71
      at node:internal/per_context/primordials:482:82
      at new Promise (&lt;anonymous>)
      at new SafePromise (node:internal/per_context/primordials:450:29)
      at node:internal/per_context/primordials:482:9
      at Array.map (&lt;anonymous>)
}
			</failure>
		</testcase>
		<testsuite name="when empty" time="0.021182" disabled="0" errors="0" tests="2" failures="1" skipped="0" hostname="vm">
			<testcase name="adds" time="0.000225" classname="test"/>
			<testcase name="sums up" time="0.000090" classname="test" failure="sum">
				<failure type="testCodeFailure" message="sum">
Error [ERR_TEST_FAILURE]: sum
    at async Promise.all (index 0) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: sum
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:6:33)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Promise.all (index 0)
      at async Suite.run (node:internal/test_runner/test:1135:7)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:526:7)
}
				</failure>
			</testcase>
		</testsuite>
		<testcase name="holds 1 (of 2)" time="0.004447" classname="test"/>
		<testcase name="holds 2 (of 2)" time="0.000216" classname="test" failure="two">
			<failure type="testCodeFailure" message="two">
[Error [ERR_TEST_FAILURE]: two] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: two
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:8:76)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:526:7)
}
			</failure>
		</testcase>
		<testcase name="later" time="0.000099" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
		<testcase name="one day" time="0.000077" classname="test">
			<skipped type="todo" message="true"/>
		</testcase>
	</testsuite>
	<testcase name="adds" time="0.000127" classname="test"/>
	<testcase name="rounds" time="0.000138" classname="test" failure="round">
		<failure type="testCodeFailure" message="round">
[Error [ERR_TEST_FAILURE]: round] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: round
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:13:28)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Test.processPendingSubtests (node:internal/test_runner/test:526:7)
}
		</failure>
	</testcase>
	<testcase name="unfinished" time="0.000097" classname="test" failure="todo">
		<skipped type="todo" message="true"/>
		<failure type="testCodeFailure" message="todo">
[Error [ERR_TEST_FAILURE]: todo] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: todo
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:14:50)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Test.processPendingSubtests (node:internal/test_runner/test:526:7)
}
		</failure>
	</testcase>
	<testsuite name="outer" time="0.000628" disabled="0" errors="0" tests="2" failures="1" skipped="0" hostname="vm">
		<testcase name="adds" time="0.000158" classname="test" failure="inner">
			<failure type="testCodeFailure" message="inner">
Error [ERR_TEST_FAILURE]: inner
    at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:16:11)
    at Test.runInAsyncScope (node:async_hooks:206:9) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: inner
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:16:38)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Test.start (node:internal/test_runner/test:702:17)
      at TestContext.test (node:internal/test_runner/test:292:20)
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:16:11)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
}
			</failure>
		</testcase>
		<testcase name="fine" time="0.000126" classname="test"/>
	</testsuite>
	<testsuite name="parent" time="0.000301" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="vm">
		<testcase name="fine" time="0.000098" classname="test"/>
	</testsuite>
	<testcase name="says &amp;quot;a&amp;quot; &amp; &lt;b>" time="0.000147" classname="test" failure="quote">
		<failure type="testCodeFailure" message="quote">
[Error [ERR_TEST_FAILURE]: quote] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: quote
      at TestContext.&lt;anonymous> (file:///ci/shop/test/cart.test.mjs:23:38)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Test.processPendingSubtests (node:internal/test_runner/test:526:7)
}
		</failure>
	</testcase>
	<testsuite name="till" time="0.001636" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="vm">
		<testcase name="adds" time="0.000585" classname="test"/>
	</testsuite>
	<testcase name="rounds" time="0.000100" classname="test"/>
	<testsuite name="drawer" time="0.000336" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="vm">
		<testcase name="opens" time="0.000000" classname="test" failure="test did not finish before its parent and was cancelled">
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
	<!-- duration_ms 1613.595212 -->
</testsuites>
