<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="when empty" tests="2" skipped="0" failures="1" errors="0" timestamp="2027-01-01T09:51:09.502Z" hostname="vm" time="0.006">
  <properties/>
  <testcase name="adds()" classname="shop.CartTest$Empty" time="0.0"/>
  <testcase name="sums()" classname="shop.CartTest$Empty" time="0.001">
    <failure message="org.opentest4j.AssertionFailedError: sum" type="org.opentest4j.AssertionFailedError">org.opentest4j.AssertionFailedError: sum
	at shop.CartTest$Empty.sums(CartTest.java:17)
</failure>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
