# Ruby, Bundler, Rails and RuboCop. shell.yaml has Rake's missing tasks.
rules:
  - id: gems-not-installed
    kind: blocked
    match: 'Could not find (?:gem )?.{1,200} in (?:locally installed gems|any of the sources)'
    says: The project's gems are not installed
    remedy: Run `bundle install` first in a fresh checkout.
    examples: [{run: bundle exec rspec, output: Could not find rack-3.1.0 in locally installed gems (Bundler::GemNotFound)}]
    counterexamples: [{run: bundle install, output: Could not fetch specs from the source}]

  - id: ruby-version
    kind: blocked
    personal: true
    match: Your Ruby version is \S+ but your Gemfile specified
    says: The Ruby that agents run is not the version that the project needs
    examples: [{run: bundle exec rspec, output: 'Your Ruby version is 2.6.10, but your Gemfile specified 3.3.0'}]
    counterexamples: [{run: bundle exec rspec, output: 'Could not locate Gemfile'}]

  - id: rails-migrations
    kind: blocked
    match: Migrations are pending
    says: The database lacks the latest migrations
    examples: [{run: bin/rails test, output: 'Migrations are pending. To resolve this issue, run:'}]
    counterexamples: [{run: bin/rails db:migrate, output: 'An error has occurred, this and all later migrations canceled'}]

  - id: rubocop
    kind: lint-rule
    match: '\.\w{1,8}:\d+:\d+: [CWE]: (?:\[Correctable\] )?(?!Lint/Syntax)(?P<name>\w+/\w+): (?P<message>.+)$'
    says: The lint rule `{name}` keeps rejecting work
    detail: '{message}'
    examples:
      - {run: rubocop, output: 'a.rb:1:1: C: [Correctable] Style/StringLiterals: Prefer single quotes.'}
    counterexamples: [{run: rubocop, output: 'a.rb:1:1: E: Lint/Syntax: unexpected token'}]
