<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>cli</id>
  <!-- Nearly all of it is compressed already. -->
  <formats>
    <format>tar</format>
  </formats>

  <!-- No pom.xml goes at the top: that is how the launcher and the CLI know to build nothing. -->
  <files>
    <file>
      <source>${project.basedir}/../../tine</source>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.basedir}/../../mvnw</source>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.basedir}/../../LICENSE</source>
    </file>
    <file>
      <source>${project.basedir}/../local/target/tine-cli.jar</source>
      <outputDirectory>cli</outputDirectory>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>${project.basedir}/../local/target/lib</directory>
      <outputDirectory>cli/lib</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../../examples</directory>
      <outputDirectory>examples</outputDirectory>
      <includes>
        <include>*/target/function.zip</include>
        <include>*/target/tine-topology.json</include>
        <include>*/target/tine-drivers.txt</include>
        <include>*/sample/*</include>
      </includes>
    </fileSet>
    <!-- For `tine new` and `tine publish`, laid out as in a checkout. -->
    <fileSet>
      <directory>${project.basedir}/../..</directory>
      <outputDirectory>libraries</outputDirectory>
      <includes>
        <include>pom.xml</include>
        <include>bom/pom.xml</include>
        <include>shared-model/pom.xml</include>
        <include>shared-model/target/*-${project.version}.jar</include>
        <include>functions/*/pom.xml</include>
        <include>functions/*/target/*-${project.version}.jar</include>
        <include>infra/aws/pom.xml</include>
        <include>infra/aws/target/*-${project.version}.jar</include>
        <include>infra/client/pom.xml</include>
        <include>infra/client/target/*-${project.version}.jar</include>
      </includes>
      <excludes>
        <exclude>functions/conformance/**</exclude>
        <exclude>functions/tests/**</exclude>
      </excludes>
    </fileSet>
  </fileSets>
</assembly>
