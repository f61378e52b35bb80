<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="14" failures="9" errors="0" time="2.980569">
	<testsuite tests="14" failures="9" skipped="1" time="0.013000" name="example.com/shop/cart" timestamp="2027-01-01T09:50:47Z">
		<properties>
			<property name="go.version" value="go1.26.8 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/shop/cart" name="TestAdd/one_item" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestAdd/one_item&#xA;    cart_test.go:9: no&#xA;--- FAIL: TestAdd/one_item (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestAdd" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestAdd&#xA;--- FAIL: TestAdd (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestTable/a/b" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestTable/a/b&#xA;    cart_test.go:17: no&#xA;--- FAIL: TestTable/a/b (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestTable" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestTable&#xA;--- FAIL: TestTable (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestFlaky" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestFlaky&#xA;    cart_test.go:28: once&#xA;--- FAIL: TestFlaky (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestAdd/one_item" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestAdd/one_item&#xA;    cart_test.go:9: no&#xA;--- FAIL: TestAdd/one_item (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestAdd" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestAdd&#xA;--- FAIL: TestAdd (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestTable/a/b" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestTable/a/b&#xA;    cart_test.go:17: no&#xA;--- FAIL: TestTable/a/b (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestTable" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestTable&#xA;--- FAIL: TestTable (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestLater" time="0.000000">
			<skipped message="=== RUN   TestLater&#xA;    cart_test.go:23: not yet&#xA;--- SKIP: TestLater (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestAdd/none" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestTable/ok" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestTable/ok#01" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestFlaky" time="0.000000"></testcase>
	</testsuite>
</testsuites>