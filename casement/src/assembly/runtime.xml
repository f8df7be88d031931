<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars that the commands in bin/ use. In a checkout they find them in target/runtime. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>runtime</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
    </dependencySet>
    <dependencySet>
      <!-- Apart, so that ranks do not see the launcher's libraries. -->
      <outputDirectory>lib/launcher</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
      <scope>test</scope>
      <includes>
        <include>io.github.casement:mpirun</include>
        <include>commons-cli:commons-cli</include>
        <include>tools.jackson.core:jackson-core</include>
      </includes>
    </dependencySet>
  </dependencySets>
  <files>
    <file>
      <source>../mpirun/src/main/resources/casement/launcher/agent/jvm.options</source>
      <outputDirectory>lib</outputDirectory>
    </file>
  </files>
</assembly>
