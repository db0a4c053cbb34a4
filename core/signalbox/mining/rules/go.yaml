# Go and golangci-lint.
rules:
  - id: gofmt
    kind: format
    match: 'not properly formatted|not `?gofmt`?-ed'
    says: gofmt's format check keeps rejecting work
    name: gofmt
    remedy: Format the files that you change with {name} before you lint or commit.
    examples: [{run: golangci-lint run, output: 'a.go:3:1: File is not properly formatted (gofmt)', says: gofmt's format check keeps rejecting work}]
    counterexamples: [{run: gofmt a.go, output: "a.go:3:1: expected declaration, found '}'"}]

  - id: golangci-bundled
    kind: lint-rule
    match: '\.go:\d+(?::\d+)?: (?P<inner>(?-i:[A-Z]{1,3}\d{3,4}|[a-z]+(?:[A-Z-][a-z]+)+)): (?P<message>.+) \((?P<linter>gosec|staticcheck|gocritic|revive|stylecheck)\)$'
    says: The lint rule `{linter} {inner}` keeps rejecting work
    name: '{linter} {inner}'
    detail: '{message}'
    remedies:
      G306 G302: Write files with mode `0o600`, unless they must be executable
      G301: Make directories with mode `0o750`
      unused-parameter: Name unused parameters `_`
    examples: [{run: make lint, output: 'b.go:3:4: G304: file inclusion (gosec)', says: The lint rule `gosec G304` keeps rejecting work}]
    counterexamples: [{run: make lint, output: 'a.go:1:2: not checked (errcheck)'}]

  - id: golangci
    kind: lint-rule
    match:
      - '\.go:\d+(?::\d+)?: (?!\S+: .*\((?:gosec|staticcheck|gocritic|revive|stylecheck)\)$)(?P<message>.+) \((?!typecheck|gofmt|goimports)(?P<name>(?-i:[a-z][a-z0-9_]+))\)$'
      - '^(?:\[\S+\] )?\* (?!typecheck|gofmt|goimports|gosec|staticcheck|gocritic|revive|stylecheck)(?P<name>[a-z][a-z0-9_]+): \d+$'
    says: The lint rule `{name}` keeps rejecting work
    detail: '{message}'
    remedies:
      errcheck: Handle every returned error, in tests too, and do not discard one with `_`
      wrapcheck: 'Wrap errors from other packages with `fmt.Errorf("doing x: %w", err)`'
      errorlint: Compare errors with `errors.Is` or `errors.As`, and wrap them with `%w`
      goconst: Give a string a constant once it occurs three times, in tests too
      exhaustive switch-exhaustiveness-check: List every member of an enum in a `switch` on it
      noctx: Use the forms that take a context, such as `exec.CommandContext`
      usetesting: In tests, use `t.Chdir`, `t.Setenv` and `t.TempDir` in place of those in `os`
      nilerr: After `if err != nil`, return the error and not `nil`
      ireturn: Return concrete types from new functions, unless the linter's settings allow that interface
      unused: When a change removes the last use of a function, field or constant, delete it too
      paralleltest: Call `t.Parallel()` in every test and subtest
      thelper: Start every test helper with `t.Helper()`
    examples:
      - {run: make lint, output: 'a.go:1:2: not checked (errcheck)', says: The lint rule `errcheck` keeps rejecting work}
      - {run: make lint, output: "1 issues:\n* wrapcheck: 1"}
    counterexamples: [{run: make lint, output: "a.go:4:2: undefined: price (typecheck)\n* typecheck: 1"}]

  - id: go-missing-package
    kind: no-such-path
    match: '^stat {path}: directory not found'
    examples: [{run: go test ./cart/..., output: 'stat /app/cart: directory not found', says: There is no `cart`}]
    counterexamples: [{run: go test ./..., output: 'go: cannot find main module'}]

  - id: go-modules-out-of-date
    kind: blocked
    match: 'updates to go\.mod needed|missing go\.sum entry'
    says: Go's module files are out of date
    remedy: Run `go mod tidy` after you change imports.
    examples: [{run: go build ./..., output: "go: updates to go.mod needed; to update it:\n\tgo mod tidy"}]
    counterexamples: [{run: go build ./..., output: 'go: errors parsing go.mod'}]
