<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.github.casement</groupId>
  <artifactId>casement-parent</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Casement parent</name>
  <description>MPI one-sided communication in pure Java.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <modules>
    <module>mpi-core</module>
    <module>osc-shm</module>
    <module>osc-tcp</module>
    <module>mpirun</module>
    <module>casement</module>
    <module>mpi-junit</module>
    <module>tests</module>
  </modules>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <archunit.version>1.5.1</archunit.version>
    <errorprone.version>2.54.0</errorprone.version>
    <jackson.version>3.3.1</jackson.version>
    <!-- javac stops at the first file with a warning; set this to false to list them all. -->
    <warningsFail>true</warningsFail>
    <!-- Tests with this JUnit tag (soaks, races, huge windows) run only with -Dlong. -->
    <excludedGroups>long</excludedGroups>
    <!-- The system tests whose shared jobs keep the optimising compiler. -->
    <optimised.groups>optimised</optimised.groups>
    <!-- The JVM options that the library needs, as in mpirun's jvm.options. -->
    <library.options>--enable-native-access=ALL-UNNAMED --add-opens=java.base/jdk.internal.misc=ALL-UNNAMED --add-exports=java.base/jdk.internal.module=ALL-UNNAMED</library.options>
    <!-- For a JVM that ends before the optimising compiler has repaid its cost. -->
    <brief.jit>-XX:TieredStopAtLevel=1</brief.jit>
    <!-- On purpose, hot paths compare identities, index by ordinal and prefer if-chains to switches, and waits yield. -->
    <errorprone>-Xplugin:ErrorProne -Xep:ReferenceEquality:OFF -Xep:MemorySegmentReferenceEquality:OFF -Xep:EnumOrdinal:OFF -Xep:ThreadPriorityCheck:OFF -Xep:ArrayRecordComponent:OFF -Xep:StringSplitter:OFF -Xep:SystemConsoleNull:OFF -Xep:UnnecessaryLambda:OFF -Xep:InlineFormatString:OFF -Xep:IfChainToSwitch:OFF</errorprone>
    <nullaway>-Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=mpi,casement</nullaway>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.github.casement</groupId>
        <artifactId>mpi-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.casement</groupId>
        <artifactId>osc-shm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.casement</groupId>
        <artifactId>osc-tcp</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.casement</groupId>
        <artifactId>mpirun</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.casement</groupId>
        <artifactId>casement</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.casement</groupId>
        <artifactId>mpi-junit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.agrona</groupId>
        <artifactId>agrona</artifactId>
        <version>2.6.1</version>
      </dependency>
      <dependency>
        <groupId>tools.jackson.core</groupId>
        <artifactId>jackson-core</artifactId>
        <version>${jackson.version}</version>
      </dependency>
      <dependency>
        <groupId>commons-cli</groupId>
        <artifactId>commons-cli</artifactId>
        <version>1.11.0</version>
      </dependency>
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-bom</artifactId>
        <version>4.2.22.Final</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>6.1.3</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>com.code-intelligence</groupId>
        <artifactId>jazzer-junit</artifactId>
        <version>0.30.0</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotations</artifactId>
      <version>${errorprone.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- Not 1.10, which forbids use by coding agents and prints an order to them into every test run. -->
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>${project.basedir}/..</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.8.0</version>
        <executions>
          <execution>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <requireJavaVersion>
                  <version>[25,)</version>
                  <message>Casement needs JDK 25 or later, but Maven runs on ${java.version} from ${java.home}. Set JAVA_HOME to a newer JDK.</message>
                </requireJavaVersion>
                <requireMavenVersion>
                  <version>[3.10,)</version>
                  <message>Casement needs Maven 3.10 or later, but this is ${maven.version}. See https://maven.apache.org/install.html.</message>
                </requireMavenVersion>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <parameters>true</parameters>
          <compilerArgs>
            <!-- Bootstrapping invokedynamic for string concatenation would slow every rank's start. -->
            <arg>-XDstringConcat=inline</arg>
            <arg>--add-modules=jdk.incubator.vector</arg>
            <arg>-Xlint:-incubating</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.7.0</version>
        <configuration>
          <argLine>${library.options}</argLine>
          <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          <systemPropertyVariables>
            <jqwik.database>${project.build.directory}/jqwik-database</jqwik.database>
            <jqwik.reporting.onlyfailures>true</jqwik.reporting.onlyfailures>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <excludedGroups>jazzer,${excludedGroups}</excludedGroups>
            </configuration>
          </execution>
          <execution>
            <!--
              Jazzer's agent stays in its JVM, where it would report other tests' connections as findings. A module
              with fuzz tests gives this execution a phase, and says what to instrument.
            -->
            <id>fuzz</id>
            <phase>none</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>jazzer</groups>
              <!-- The agent attaches itself, extends the boot class path and uses Unsafe. The JVM warns of each. -->
              <argLine>${library.options} ${brief.jit} -XX:+EnableDynamicAgentLoading -Xshare:off --sun-misc-unsafe-memory-access=allow</argLine>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
            <manifestEntries>
              <Automatic-Module-Name>${module.name}</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.2.0</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>long</id>
      <activation>
        <property>
          <name>long</name>
        </property>
      </activation>
      <properties>
        <groups>long</groups>
        <optimised.groups>long</optimised.groups>
        <excludedGroups/>
      </properties>
    </profile>

    <profile>
      <!-- Everything that judges the code rather than builds it. -Dquick leaves it out. -->
      <id>gates</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.12.0</version>
            <!-- One run covers the whole checkout, since examples and benchmarks belong to no module. -->
            <inherited>false</inherited>
            <configuration>
              <java>
                <includes>
                  <include>*/src/**/*.java</include>
                  <include>bench/**/*.java</include>
                  <include>examples/**/*.java</include>
                </includes>
                <googleJavaFormat>
                  <version>2.0.0</version>
                  <style>AOSP</style>
                  <maxLineLength>120</maxLineLength>
                  <formatJavadoc>false</formatJavadoc>
                </googleJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <!-- Error Prone runs in Maven's JVM, to which .mvn/jvm.config opens the compiler's packages. -->
              <failOnWarning>${warningsFail}</failOnWarning>
              <compilerArgs combine.children="append">
                <!-- try: an epoch in try-with-resources is never referenced. restricted: casement.os calls libc. -->
                <arg>-Xlint:all,-processing,-serial,-try,-restricted</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>${errorprone.version}</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} ${nullaway}</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} ${nullaway} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.5.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <doclint>all,-missing</doclint>
              <additionalJOption>-J${brief.jit}</additionalJOption>
              <quiet>true</quiet>
              <legacyMode>true</legacyMode>
              <detectOfflineLinks>false</detectOfflineLinks>
              <failOnWarnings>true</failOnWarnings>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
