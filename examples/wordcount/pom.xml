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

  <artifactId>wordcount</artifactId>
  <name>Tine example: word count</name>
  <description>Counts words exactly once, and sums their counts on request.</description>

  <properties>
    <argLine>${tine.testJvm}</argLine>
  </properties>
</project>
