<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.casement</groupId>
    <artifactId>casement-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>mpirun</artifactId>
  <name>Casement launcher</name>
  <description>Starts the ranks of a job, serves them PMI and watches them.</description>

  <properties>
    <module.name>io.github.casement.launcher</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.casement</groupId>
      <artifactId>mpi-core</artifactId>
    </dependency>
    <dependency>
      <!-- Not picocli: the AOT cache cannot hold its Java 5 class files, and loading them takes 0.1 s a job. -->
      <groupId>commons-cli</groupId>
      <artifactId>commons-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>fuzz</id>
            <phase>test</phase>
            <configuration>
              <systemPropertyVariables>
                <jazzer.instrument>casement.launcher.plan.**</jazzer.instrument>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
