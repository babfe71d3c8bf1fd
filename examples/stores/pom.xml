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

  <artifactId>stores</artifactId>
  <name>Tine example: stores</name>
  <description>Word count, with the driver for every kind of store.</description>

  <!-- A real app names only the drivers that it uses. Every app has S3's. -->
  <dependencies>
    <dependency>
      <groupId>dev.tine</groupId>
      <artifactId>tine-cassandra</artifactId>
      <version>${tine.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tine</groupId>
      <artifactId>tine-hdfs</artifactId>
      <version>${tine.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tine</groupId>
      <artifactId>tine-memcached</artifactId>
      <version>${tine.version}</version>
    </dependency>
  </dependencies>

  <!-- The topology says nothing of stores, so it is word count's own, unchanged. -->
  <build>
    <sourceDirectory>../wordcount/src/main/java</sourceDirectory>
  </build>
</project>
