<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Projects written for commit 1b803fa. They stay as they are, whatever changes in Tine. -->
  <groupId>com.example</groupId>
  <artifactId>released-projects</artifactId>
  <version>1.0.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <modules>
    <module>app</module>
    <module>model</module>
    <module>quarkus</module>
    <module>bom</module>
    <module>cdk</module>
  </modules>
</project>
