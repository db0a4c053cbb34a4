# Node, its package managers, and JavaScript's linters and formatters.
rules:
  - id: npm-missing-script
    kind: no-such-script
    match: 'Missing script: {q}{name}'
    says: There is no npm script called `{name}`
    detail: npm script
    examples: [{run: npm run lint, output: 'npm error Missing script: "lint"', says: There is no npm script called `lint`}]
    counterexamples: [{run: npm run lint, output: 'npm error Lifecycle script `lint` failed with error'}]

  - id: missing-package-script
    kind: no-such-script
    match:
      - 'has an? {q}{name}{q} script'
      - 'Command "(?=\w+:|(?:lint|check|type-?check|test|format|build|dev|start)"){name}" not found'
      - '(?:Script not found|find a script named) {q}{name}'
      - '^error Command {q}{name}{q} not found'
    says: Agents run `{name}` where there is no such package script
    detail: package script
    examples:
      - {run: pnpm -F web lint, output: None of the selected packages has a "lint" script}
      - {run: pnpm lint, output: 'ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL  Command "lint" not found'}
      - {run: bun run lint, output: 'error: Script not found "lint"'}
      - {run: yarn fmt, output: error Command "fmt" not found.}
    counterexamples: [{run: pnpm tsc, output: 'ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL  Command "tsc" not found'}]

  - id: missing-workspace-package
    kind: no-such-name
    match: '(?:No package found with name|package ID specification) {q}{name}'
    says: There is no package in the workspace called `{name}`
    detail: package in the workspace
    examples:
      - {run: turbo run build -F web, output: "  x No package found with name 'web' in workspace"}
      - {run: cargo test -p cart, output: 'error: package ID specification `cart` did not match any packages'}
    counterexamples: [{run: npm i cart, output: 'npm error 404 Not Found - GET cart'}]

  - id: stale-next-types
    kind: stale-build
    match: '(?P<name>\.next/(?:dev/)?types)/\S+ .*Cannot find module'
    says: The types that Next.js generated in `{name}` are out of date
    remedy: After you move or delete a route, delete `{name}` before you check types.
    examples: [{run: tsc, output: ".next/types/validator.ts(5,39): error TS2307: Cannot find module '../../app/a/page.js'"}]
    counterexamples: [{run: tsc, output: "src/a.ts(5,39): error TS2307: Cannot find module './b'"}]

  - id: package-not-built
    kind: stale-build
    match: '(?:Cannot find module|Failed to resolve entry for package) {q}(?P<name>@[\w-]+/[\w.-]+){q}(?: from |\. The package)'
    says: Imported packages are not found
    examples: [{run: bun test, output: "error: Cannot find module '@shop/core' from '/app/cli/a.ts'"}]
    counterexamples: [{run: bun test, output: "error: Cannot find module './core' from '/app/cli/a.ts'"}]

  - id: stale-build
    kind: stale-build
    match:
      - '(?:Export named .{1,100} not found in|Cannot find) module ''(?P<name>[^''\n]*?/(?:dist|build|out))/'
      - 'requested module ''(?P<name>[^''\n]*?/(?:dist|build|out))/[^''\n]*'' does not provide'
    says: The build in `{name}` is missing or out of date
    examples:
      - {run: node cli.js, output: "Error: Cannot find module '/app/lib/dist/a.js'", says: The build in `lib/dist` is missing or out of date}
      - {run: node cli.js, output: "SyntaxError: The requested module './lib/dist/a.js' does not provide an export named 'b'"}
    counterexamples: [{run: node cli.js, output: "Error: Cannot find module './cart'"}]

  - id: npm-login
    kind: blocked
    personal: true
    match: npm (?:ERR!|error) code E(?:401|NEEDAUTH)
    says: npm is not logged in to the registry
    examples: [{run: npm publish, output: npm error code ENEEDAUTH}]
    counterexamples: [{run: npm ci, output: npm error code ERESOLVE}]

  - id: eslint
    kind: lint-rule
    match:
      - '^.{0,60}?\s\d+:\d+\s+error\s\s+(?P<message>\S.*?)\s\s+(?!no-undef$)(?P<name>[@a-z][\w@/-]+)$'
      - '^\d+:\d+\s+Error: (?P<message>\S.*?)\s\s+(?P<name>[@a-z][\w@/-]+)$'
      - '^\s*[×x✖] [\w-]+\((?P<name>[\w/-]+)\): (?P<message>.+)$'
    says: &lint The lint rule `{name}` keeps rejecting work
    detail: '{message}'
    remedies:
      no-explicit-any noExplicitAny: Give values real types, or `unknown`; do not use `any`
      no-non-null-assertion noNonNullAssertion: Check for `null` in place of asserting with `!`
      no-floating-promises: Await every promise, or mark it with `void`
      consistent-type-imports useImportType: Import types with `import type`
      useNodejsImportProtocol prefer-node-protocol: Import Node's modules as `node:NAME`
      noForEach no-array-for-each: Loop with `for...of`, not `forEach`
      useTemplate prefer-template: Build strings with template literals, not `+`
    examples:
      - run: pnpm lint
        output: "/app/a.ts\n  3:7  error  Unexpected any  @typescript-eslint/no-explicit-any"
        says: The lint rule `@typescript-eslint/no-explicit-any` keeps rejecting work
      - {run: next lint, output: "./a.tsx\n3:7  Error: Unexpected any.  no-explicit-any"}
      - {run: oxlint, output: "  × eslint(no-debugger): `debugger` statement is not allowed"}
    counterexamples: [{run: pnpm lint, output: "/app/a.ts\n  3:7  warning  Unexpected any  no-explicit-any"}]

  - id: biome
    kind: lint-rule
    match:
      - '\s(?P<name>lint/\w+/\w+)\s.*\n(?:\s*\n)?\s*[×✖] (?P<message>.*)'
      - '\s(?P<name>lint/\w+/\w+)\s.*\n(?:\s*\n)?\s*[!⚠] (?P<message>.*)(?=[\s\S]*Some warnings were emitted)'
      - '\s(?:assist/source/)?(?P<name>organizeImports)\s.*━'
    says: *lint
    detail: '{message}'
    examples:
      - {run: biome check, output: "a.ts:3:7 lint/suspicious/noExplicitAny ━━━━\n\n  × Unexpected any."}
      - {run: biome check, output: "a.ts:3:7 lint/style/useConst ━━━━\n\n  ! Use const.\n× Some warnings were emitted"}
      - {run: biome check, output: 'a.ts:1:1 assist/source/organizeImports  FIXABLE  ━━━━'}
    counterexamples: [{run: biome check, output: "a.ts:3:7 lint/style/useTemplate ━━━━\n\n  ! Template literals are preferred."}]

  - id: biome-format
    kind: format
    match: Formatter would have printed
    says: Biome's format check keeps rejecting work
    name: Biome
    remedy: &format Format the files that you change with {name} before you lint or commit.
    examples: [{run: biome check, output: '  × Formatter would have printed the following content:'}]
    counterexamples: [{run: biome format, output: '  × The configuration resulted in errors.'}]

  - id: prettier
    kind: format
    match: Code style issues (?:were )?found
    says: Prettier's format check keeps rejecting work
    name: Prettier
    remedy: *format
    examples: [{run: prettier --check ., output: "[warn] a.ts\n[warn] Code style issues found in the above file. Run Prettier with --write to fix."}]
    counterexamples: [{run: prettier --check ., output: '[error] No parser could be inferred for file "a.x".'}]

  - id: oxfmt
    kind: format
    match: ^Format issues found
    says: oxfmt's format check keeps rejecting work
    name: oxfmt
    remedy: *format
    examples: [{run: oxfmt --check, output: Format issues found in above 1 files. Run without `--check` to fix.}]
    counterexamples: [{run: oxfmt --check, output: Expected at least one target file}]
