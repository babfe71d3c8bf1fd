<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tine</groupId>
    <artifactId>tine-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>tine-bom</artifactId>
  <packaging>pom</packaging>
  <name>Tine BOM</name>
  <description>The versions of Tine's libraries, and of the Quarkus that they are built for.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.tine</groupId>
        <artifactId>tine-model</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tine</groupId>
        <artifactId>tine-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tine</groupId>
        <artifactId>tine-cdk</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tine</groupId>
        <artifactId>tine-functions</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tine</groupId>
        <artifactId>tine-functions-deployment</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tine</groupId>
        <artifactId>tine-dynamodb</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tine</groupId>
        <artifactId>tine-cassandra</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tine</groupId>
        <artifactId>tine-hdfs</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tine</groupId>
        <artifactId>tine-memcached</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tine</groupId>
        <artifactId>tine-s3</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tine</groupId>
        <artifactId>tine-upgrade</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tine</groupId>
        <artifactId>tine-lambda</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tine</groupId>
        <artifactId>tine-definition</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
