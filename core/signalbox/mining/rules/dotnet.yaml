# .NET and MSBuild.
rules:
  - id: dotnet-which-project
    match: 'error MSB10(?:03|11)\b'
    says: '`dotnet` is run where it cannot tell which project is meant'
    tip: Name the solution or the project in `dotnet` commands.
    examples: [{run: dotnet build, output: 'MSBUILD : error MSB1011: Specify which project or solution file to use'}]
    counterexamples: [{run: dotnet build, output: "A.cs(3,9): error CS0103: The name 'price' does not exist"}]

  - id: dotnet-sdk
    kind: blocked
    personal: true
    match: 'A compatible \.NET SDK was not found|error NETSDK1045'
    says: The .NET SDK that the project needs is not installed
    examples: [{run: dotnet build, output: A compatible .NET SDK was not found.}]
    counterexamples: [{run: dotnet build, output: 'error NETSDK1004: Assets file not found.'}]

  - id: dotnet-analyser
    kind: lint-rule
    match: '\(\d+,\d+\): error (?P<name>(?-i:CA|SA|IDE)\d{4}): (?P<message>.+)$'
    says: The lint rule `{name}` keeps rejecting work
    detail: '{message}'
    examples: [{run: dotnet build, output: 'A.cs(3,9): error CA1822: Member does not access instance data'}]
    counterexamples: [{run: dotnet build, output: "A.cs(3,9): error CS0103: The name 'price' does not exist"}]

  - id: dotnet-format
    kind: format
    match: 'error (?:WHITESPACE|FINALNEWLINE|ENDOFLINE): '
    says: The format check of `dotnet format` keeps rejecting work
    remedy: Run `dotnet format` before you lint or commit.
    examples: [{run: dotnet format --verify-no-changes, output: 'A.cs(3,1): error WHITESPACE: Fix whitespace formatting.'}]
    counterexamples: [{run: dotnet format, output: 'error: the workspace could not be loaded'}]
