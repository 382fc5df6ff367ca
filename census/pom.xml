<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.ttcensus</groupId>
    <artifactId>ttcensus-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>census</artifactId>
  <description>Keys, rows, fits and verdicts: pure values, no I/O</description>

  <properties>
    <!-- These tests take less time than starting more JVMs would. -->
    <forkCount>1</forkCount>
  </properties>

  <profiles>
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.hipparchus</groupId>
          <artifactId>hipparchus-stat</artifactId>
          <version>4.1</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
