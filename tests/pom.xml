<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.casement</groupId>
    <artifactId>casement-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tests</artifactId>
  <name>Casement system tests</name>
  <description>Tests that run jobs of several processes.</description>

  <properties>
    <module.name>io.github.casement.tests</module.name>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.casement</groupId>
      <artifactId>casement</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.casement</groupId>
      <artifactId>mpirun</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.casement</groupId>
      <artifactId>mpi-junit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>${archunit.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- ArchUnit brings SLF4J, which Netty then uses. Without a provider it would complain on every rank. -->
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.20</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${library.options} ${brief.jit}</argLine>
          <systemPropertyVariables>
            <!-- Enough that no common placement is started and warmed up twice. -->
            <casement.junit.idleJobs>12</casement.junit.idleJobs>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <!-- Most tests end before the optimising compiler could matter, and its work would double their time. -->
            <id>default-test</id>
            <configuration>
              <excludedGroups>optimised,long</excludedGroups>
              <systemPropertyVariables>
                <casement.junit.jvmOptions>${brief.jit} -XX:+UseSerialGC</casement.junit.jvmOptions>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <!-- Races and hot loops run on ranks with the JVM's default compilers, as programs do. -->
            <id>optimised</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>${optimised.groups}</groups>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>gates</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <!-- These run from source, so they are compiled here only to be checked. -->
                <id>programs</id>
                <goals>
                  <goal>testCompile</goal>
                </goals>
                <configuration>
                  <compileSourceRoots>
                    <root>${project.basedir}/../examples</root>
                    <root>${project.basedir}/../bench</root>
                  </compileSourceRoots>
                  <outputDirectory>${project.build.directory}/programs</outputDirectory>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} ${nullaway} -Xep:NullAway:OFF -Xep:DefaultPackage:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
