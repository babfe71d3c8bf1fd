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

  <artifactId>tine-e2e-tests</artifactId>
  <name>Tine end to end</name>
  <description>Drives ./tine and the packaged examples as a user does.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <tine.native>false</tine.native>
    <!-- Classes run at once in one JVM, unless @Shares or @OwnStack has them take turns. -->
    <tine.parallel>true</tine.parallel>
  </properties>

  <!-- As in the CLI, whose SQS emulator one test runs. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.scala-lang</groupId>
        <artifactId>scala-library</artifactId>
        <version>2.13.18</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.tine</groupId>
      <artifactId>tine-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.tine</groupId>
      <artifactId>tine-client</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Gives the policies against which the functions' requests are checked. -->
    <dependency>
      <groupId>dev.tine</groupId>
      <artifactId>tine-cdk</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Lambda's runtime needs it, in the test that starts a stack in its own JVM. -->
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>utils-lite</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Adds nothing to the class path. It has Maven package the examples and the archive first. -->
    <dependency>
      <groupId>dev.tine</groupId>
      <artifactId>tine-distribution</artifactId>
      <version>${project.version}</version>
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
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.4</version>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <runOrder>alphabetical</runOrder>
          <properties>
            <configurationParameters>
              junit.jupiter.execution.parallel.enabled = ${tine.parallel}
              junit.jupiter.execution.parallel.mode.classes.default = concurrent
              junit.jupiter.execution.parallel.config.strategy = fixed
              junit.jupiter.execution.parallel.config.fixed.parallelism = 2
            </configurationParameters>
          </properties>
          <environmentVariables>
            <TINE_CLASS_ARCHIVES>${project.build.directory}/class-archives</TINE_CLASS_ARCHIVES>
            <!-- For the stack that one test starts in its own JVM. -->
            <TINE_REQUEST_LOG>${project.build.directory}/requests/in-process</TINE_REQUEST_LOG>
            <!-- Text in a command's arguments is encoded by the locale. -->
            <LC_ALL>C.UTF-8</LC_ALL>
            <!-- The CDK's own linter only warns, and takes most of a synthesis. -->
            <CDK_VALIDATION>false</CDK_VALIDATION>
          </environmentVariables>
          <systemPropertyVariables>
            <tine.checkout>${project.basedir}/../..</tine.checkout>
            <tine.version>${project.version}</tine.version>
            <tine.native>${tine.native}</tine.native>
            <!-- As the CLI sets them, for the servers that tests put in front of a stack. -->
            <sun.net.httpserver.nodelay>true</sun.net.httpserver.nodelay>
            <sun.net.httpserver.idleInterval>3600</sun.net.httpserver.idleInterval>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>servers</id>
      <dependencies>
        <!-- These two add nothing to the class path. They have Maven package those apps first. -->
        <dependency>
          <groupId>dev.tine</groupId>
          <artifactId>tine-mixed-app</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
        <dependency>
          <groupId>dev.tine</groupId>
          <artifactId>tine-sinks-app</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
        <!-- Reads the files of the S3 sink. -->
        <dependency>
          <groupId>org.duckdb</groupId>
          <artifactId>duckdb_jdbc</artifactId>
          <version>1.4.1.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>native</id>
      <properties>
        <tine.native>true</tine.native>
        <tine.slow/>
      </properties>
    </profile>
    <profile>
      <id>localstack</id>
      <properties>
        <!-- Two stacks of one app would share its tables and queues. -->
        <tine.parallel>false</tine.parallel>
        <tine.slow/>
      </properties>
      <dependencies>
        <dependency>
          <groupId>dev.tine</groupId>
          <artifactId>tine-localstack</artifactId>
          <version>${project.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
