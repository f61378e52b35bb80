<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>example</groupId><artifactId>shop</artifactId><version>1</version></parent>
  <artifactId>junit5</artifactId>
  <dependencies>
    <dependency><groupId>example</groupId><artifactId>core</artifactId><version>1</version></dependency>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.10.2</version></dependency>
  </dependencies>
</project>
