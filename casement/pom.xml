<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.casement</groupId>
    <artifactId>casement-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>casement</artifactId>
  <name>Casement</name>
  <description>MPI in pure Java: the one dependency that a program needs.</description>

  <properties>
    <module.name>io.github.casement.all</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.casement</groupId>
      <artifactId>mpi-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.casement</groupId>
      <artifactId>osc-shm</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.casement</groupId>
      <artifactId>osc-tcp</artifactId>
    </dependency>
    <dependency>
      <!-- Only for the archive: programs do not inherit it. -->
      <groupId>io.github.casement</groupId>
      <artifactId>mpirun</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.8.0</version>
        <configuration>
          <attach>false</attach>
          <appendAssemblyId>false</appendAssemblyId>
          <!--
            Turns off Maven's fixed date. bin/cache.sh and the JVM tell a new jar from an old one by its time, so
            with one date for every build they would keep the AOT caches of the old jars.
          -->
          <outputTimestamp>-</outputTimestamp>
        </configuration>
        <executions>
          <execution>
            <id>runtime</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <finalName>runtime</finalName>
              <descriptors>
                <descriptor>src/assembly/runtime.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
          <execution>
            <id>archive</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/assembly/archive.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
