<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>example</groupId><artifactId>shop</artifactId><version>1</version></parent>
  <artifactId>junit4</artifactId>
  <dependencies>
    <dependency><groupId>example</groupId><artifactId>core</artifactId><version>1</version></dependency>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
  </dependencies>
</project>
