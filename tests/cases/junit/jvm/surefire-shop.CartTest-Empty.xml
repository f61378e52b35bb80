<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="shop.CartTest$Empty" time="0.002" tests="6" errors="1" skipped="0" failures="4">
  <properties>
  </properties>
  <testcase name="shared" classname="shop.CartTest" time="0.18">
    <error message="shared" type="java.lang.IllegalStateException"><![CDATA[java.lang.IllegalStateException: shared
	at shop.Shared.shared(Shared.java:4)
]]></error>
    <rerunError message="shared" type="java.lang.IllegalStateException">
      <stackTrace><![CDATA[java.lang.IllegalStateException: shared
	at shop.Shared.shared(Shared.java:4)
]]></stackTrace>
    </rerunError>
  </testcase>
  <testcase name="rounds" classname="shop.CartTest" time="0.036">
    <failure message="round" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: round
	at shop.CartTest.rounds(CartTest.java:11)
]]></failure>
    <rerunFailure message="round" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: round
	at shop.CartTest.rounds(CartTest.java:11)
]]></stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="adds" classname="shop.CartTest" time="0.012">
    <failure message="cart" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: cart
	at shop.CartTest.adds(CartTest.java:10)
]]></failure>
    <rerunFailure message="cart" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: cart
	at shop.CartTest.adds(CartTest.java:10)
]]></stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="flaky" classname="shop.CartTest" time="0.012">
    <flakyFailure message="expected: &lt;true&gt; but was: &lt;false&gt;" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: expected: <true> but was: <false>
	at shop.CartTest.flaky(CartTest.java:14)
]]></stackTrace>
    </flakyFailure>
  </testcase>
  <testcase name="holds(int)[1]" classname="shop.CartTest" time="0.028"/>
  <testcase name="holds(int)[2]" classname="shop.CartTest" time="0.009">
    <failure message="expected: &lt;1&gt; but was: &lt;2&gt;" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: expected: <1> but was: <2>
	at shop.CartTest.holds(CartTest.java:12)
]]></failure>
    <rerunFailure message="expected: &lt;1&gt; but was: &lt;2&gt;" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: expected: <1> but was: <2>
	at shop.CartTest.holds(CartTest.java:12)
]]></stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="later" classname="shop.CartTest" time="0.0">
    <skipped message="not yet"/>
  </testcase>
  <testcase name="adds" classname="shop.CartTest$Empty" time="0.001"/>
  <testcase name="sums" classname="shop.CartTest$Empty" time="0.006">
    <failure message="sum" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: sum
	at shop.CartTest$Empty.sums(CartTest.java:17)
]]></failure>
    <rerunFailure message="sum" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: sum
	at shop.CartTest$Empty.sums(CartTest.java:17)
]]></stackTrace>
    </rerunFailure>
  </testcase>
</testsuite>