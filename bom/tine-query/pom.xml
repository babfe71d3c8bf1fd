<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tine</groupId>
    <artifactId>tine-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>tine-query</artifactId>
  <packaging>pom</packaging>
  <name>Tine query (relocated)</name>
  <description>Sends a project that names this artifact to tine-lambda, which holds its classes.</description>

  <distributionManagement>
    <relocation>
      <artifactId>tine-lambda</artifactId>
    </relocation>
  </distributionManagement>
</project>
