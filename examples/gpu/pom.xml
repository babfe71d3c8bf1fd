<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tine</groupId>
    <artifactId>tine-app</artifactId>
    <version>0.3.0</version>
    <relativePath>../../functions/app/pom.xml</relativePath>
  </parent>

  <artifactId>gpu</artifactId>
  <name>Tine example: GPU time</name>
  <description>GPU time from start and end events that come in any order.</description>

  <!-- Tine's own build only tests this example. `tine up` skips the tests, and so packages it. -->
  <profiles>
    <profile>
      <id>tests-only</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <properties>
        <argLine>${tine.testJvm}</argLine>
        <quarkus.build.skip>true</quarkus.build.skip>
      </properties>
    </profile>
  </profiles>
</project>
