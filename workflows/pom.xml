<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.alterflow</groupId>
    <artifactId>alterflow-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>alterflow-workflows</artifactId>
  <description>The job workflow and its activity interfaces.</description>

  <dependencies>
    <dependency>
      <groupId>dev.alterflow</groupId>
      <artifactId>alterflow-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.temporal</groupId>
      <artifactId>temporal-sdk</artifactId>
    </dependency>
    <dependency>
      <groupId>io.temporal</groupId>
      <artifactId>temporal-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
