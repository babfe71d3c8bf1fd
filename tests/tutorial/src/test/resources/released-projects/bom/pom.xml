<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Names, with no version, the artifacts of the released BOM that the other projects do not. -->
  <groupId>com.example</groupId>
  <artifactId>bom</artifactId>
  <version>1.0.0-SNAPSHOT</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.tine</groupId>
        <artifactId>tine-bom</artifactId>
        <version>{{version}}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.tine</groupId>
      <artifactId>tine-model</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tine</groupId>
      <artifactId>tine-functions-deployment</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tine</groupId>
      <artifactId>tine-dynamodb</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tine</groupId>
      <artifactId>tine-lambda</artifactId>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>../app/src/main/java</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
      </plugin>
    </plugins>
  </build>
</project>
