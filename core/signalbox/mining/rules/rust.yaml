# Cargo, Clippy and rustfmt.
rules:
  - id: clippy
    kind: lint-rule
    match: 'rust-clippy/\S*#(?P<name>\w+)'
    says: The lint rule `{name}` keeps rejecting work
    remedies:
      uninlined_format_args: Write variables inside format strings, as in `"{name}"`
      unwrap_used: Return errors with `?` in place of calling `unwrap()`
    examples:
      - run: cargo clippy -- -D warnings
        output: "error: unneeded `return` statement\n = help: for further information visit https://rust-lang.github.io/rust-clippy/master/index.html#needless_return"
        says: The lint rule `needless_return` keeps rejecting work
    counterexamples: [{run: cargo clippy, output: "error[E0425]: cannot find value `price` in this scope\n --> src/a.rs:2:5"}]

  - id: rustfmt
    kind: format
    match: '^Diff in \S+\.rs'
    says: rustfmt's format check keeps rejecting work
    name: rustfmt
    remedy: Run `cargo fmt` before you lint or commit.
    examples: [{run: cargo fmt --check, output: 'Diff in /app/src/a.rs:3:'}]
    counterexamples: [{run: cargo fmt, output: 'error: this file contains an unclosed delimiter'}]

  - id: cargo-missing-target
    kind: no-such-name
    match: 'no (?P<what>test|bin|example|bench) target named {q}{name}'
    says: There is no {what} target called `{name}`
    detail: '{what} target'
    examples: [{run: cargo test --test api, output: 'error: no test target named `api` in default-run packages'}]
    counterexamples: [{run: cargo test, output: 'error: could not find `Cargo.toml` in `/app` or any parent directory'}]
