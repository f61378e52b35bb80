<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.old.CartTest" tests="1" skipped="0" failures="0" errors="0" timestamp="2027-01-01T09:51:09.558Z" hostname="vm" time="0.001">
  <properties/>
  <testcase name="adds()" classname="shop.old.CartTest" time="0.001"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
