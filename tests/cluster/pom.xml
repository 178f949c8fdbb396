<!-- The jars of a Flink cluster and of Beam's job server, which `make test-cluster` copies to jars/. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>smartreply</groupId>
  <artifactId>test-cluster</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.beam</groupId>
      <artifactId>beam-runners-flink-1.20</artifactId>
      <version>2.77.0</version>
    </dependency>
    <!-- Without it, the servers log nothing. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>2.0.16</version>
    </dependency>
  </dependencies>
</project>
