<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.CartTest" tests="7" skipped="1" failures="5" errors="0" timestamp="2027-01-01T09:51:09.040Z" hostname="vm" time="0.453">
  <properties/>
  <testcase name="shared()" classname="shop.CartTest" time="0.055">
    <failure message="java.lang.IllegalStateException: shared" type="java.lang.IllegalStateException">java.lang.IllegalStateException: shared
	at shop.Shared.shared(Shared.java:4)
</failure>
  </testcase>
  <testcase name="rounds to a cent" classname="shop.CartTest" time="0.027">
    <failure message="org.opentest4j.AssertionFailedError: round" type="org.opentest4j.AssertionFailedError">org.opentest4j.AssertionFailedError: round
	at shop.CartTest.rounds(CartTest.java:11)
</failure>
  </testcase>
  <testcase name="adds()" classname="shop.CartTest" time="0.013">
    <failure message="org.opentest4j.AssertionFailedError: cart" type="org.opentest4j.AssertionFailedError">org.opentest4j.AssertionFailedError: cart
	at shop.CartTest.adds(CartTest.java:10)
</failure>
  </testcase>
  <testcase name="flaky()" classname="shop.CartTest" time="0.025">
    <failure message="org.opentest4j.AssertionFailedError: expected: &lt;true&gt; but was: &lt;false&gt;" type="org.opentest4j.AssertionFailedError">org.opentest4j.AssertionFailedError: expected: &lt;true&gt; but was: &lt;false&gt;
	at shop.CartTest.flaky(CartTest.java:14)
</failure>
  </testcase>
  <testcase name="[1] 1" classname="shop.CartTest" time="0.051"/>
  <testcase name="[2] 2" classname="shop.CartTest" time="0.043">
    <failure message="org.opentest4j.AssertionFailedError: expected: &lt;1&gt; but was: &lt;2&gt;" type="org.opentest4j.AssertionFailedError">org.opentest4j.AssertionFailedError: expected: &lt;1&gt; but was: &lt;2&gt;
	at shop.CartTest.holds(CartTest.java:12)
</failure>
  </testcase>
  <testcase name="later()" classname="shop.CartTest" time="0.011">
    <skipped/>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
