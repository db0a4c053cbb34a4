# Java, Kotlin, Maven and Gradle. shell.yaml has Gradle's missing tasks.
rules:
  - id: java-not-found
    kind: blocked
    personal: true
    match: 'JAVA_HOME (?:environment variable )?is (?:not set|not defined correctly|set to an invalid)|Unable to locate a Java Runtime'
    says: No Java is set up for the agents' shell
    examples: [{run: mvn test, output: 'The JAVA_HOME environment variable is not defined correctly,'}]
    counterexamples: [{run: mvn test, output: '[ERROR] COMPILATION ERROR :'}]

  - id: java-version
    kind: blocked
    match: '(?:invalid (?:source|target) release:|release version) (?P<name>\d+)|Unsupported class file major version'
    says: The Java that agents run is not the version that the build needs
    examples: [{run: mvn compile, output: '[ERROR] Fatal error compiling: error: release version 21 not supported'}]
    counterexamples: [{run: mvn compile, output: '[ERROR] /app/A.java:[3,9] cannot find symbol'}]

  - id: maven-missing-goal
    kind: no-such-script
    match: '(?:Unknown lifecycle phase|No plugin found for prefix) {q}{name}'
    says: There is no Maven goal called `{name}`
    detail: Maven goal
    examples: [{run: mvn lint, output: '[ERROR] Unknown lifecycle phase "lint". You must specify a valid lifecycle phase'}]
    counterexamples: [{run: mvn test, output: '[ERROR] Failed to execute goal on project shop'}]

  - id: ktlint
    kind: lint-rule
    match:
      - '\.kts?:\d+:\d+:? (?P<message>.+) \((?P<name>standard:[\w-]+)\)$'
      - '^\[(?:ant:checkstyle\] \[)?ERROR\] \S+\.java:\d+(?::\d+)?: (?P<message>.+) \[(?P<name>(?-i:[A-Z])\w+)\]$'
    says: The lint rule `{name}` keeps rejecting work
    detail: '{message}'
    examples:
      - {run: ktlint, output: 'A.kt:1:1: Wildcard import (standard:no-wildcard-imports)'}
      - {run: mvn verify, output: "[ERROR] /app/A.java:3:5: Missing a Javadoc comment. [MissingJavadocMethod]"}
    counterexamples: [{run: ./gradlew build, output: 'e: A.kt:3:9 Unresolved reference: price'}]

  - id: spotless
    kind: format
    match: The following files had format violations
    says: Spotless's format check keeps rejecting work
    name: Spotless
    remedy: Format the files that you change with {name} before you lint or commit.
    examples: [{run: ./gradlew check, output: "> The following files had format violations:\nBUILD FAILED in 2s"}]
    counterexamples: [{run: ./gradlew check, output: BUILD FAILED in 2s}]
