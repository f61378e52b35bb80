<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="shop.BrokenTest" time="0.016" tests="1" errors="1" skipped="0" failures="0">
  <properties>
  </properties>
  <testcase name="" classname="shop.BrokenTest" time="0.032">
    <error message="hook" type="java.lang.IllegalStateException"><![CDATA[java.lang.IllegalStateException: hook
	at shop.BrokenTest.open(BrokenTest.java:6)
]]></error>
    <rerunError message="hook" type="java.lang.IllegalStateException">
      <stackTrace><![CDATA[java.lang.IllegalStateException: hook
	at shop.BrokenTest.open(BrokenTest.java:6)
]]></stackTrace>
    </rerunError>
  </testcase>
</testsuite>