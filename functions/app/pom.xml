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

  <artifactId>tine-app</artifactId>
  <packaging>pom</packaging>
  <name>Tine app parent</name>
  <description>The parent of an app: it packages a topology as target/function.zip.</description>

  <properties>
    <!-- An app has a version of its own, so project.version will not do. -->
    <tine.version>0.3.0</tine.version>
    <!-- How Tine runs its own tests must not change how an app runs its tests. -->
    <argLine/>
    <excludedGroups/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tine</groupId>
      <artifactId>tine-functions</artifactId>
      <version>${tine.version}</version>
    </dependency>
    <!-- Adds nothing to any class path. It has Maven build the extension before an app beside it. -->
    <dependency>
      <groupId>dev.tine</groupId>
      <artifactId>tine-functions-deployment</artifactId>
      <version>${tine.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>io.quarkus</groupId>
        <artifactId>quarkus-maven-plugin</artifactId>
        <extensions>true</extensions>
        <executions>
          <execution>
            <goals>
              <goal>build</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>native</id>
      <properties>
        <quarkus.native.enabled>true</quarkus.native.enabled>
      </properties>
    </profile>
  </profiles>
</project>
