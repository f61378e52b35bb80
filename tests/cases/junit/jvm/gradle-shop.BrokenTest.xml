<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.BrokenTest" tests="1" skipped="0" failures="1" errors="0" timestamp="2027-01-01T09:51:08.931Z" hostname="vm" time="0.104">
  <properties/>
  <testcase name="initializationError" classname="shop.BrokenTest" time="0.016">
    <failure message="java.lang.IllegalStateException: hook" type="java.lang.IllegalStateException">java.lang.IllegalStateException: hook
	at shop.BrokenTest.open(BrokenTest.java:6)
</failure>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
