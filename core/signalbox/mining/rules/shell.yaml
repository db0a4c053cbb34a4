# The shell, the system and the network, and wordings that many programs share.
rules:
  - id: zsh-empty-glob
    personal: true
    match: '^(?:\(eval\)|zsh):(?:(?:\w+:)?\d+:)? no matches found'
    says: zsh stops a command whose unquoted glob matches nothing
    remedy: Quote globs, URLs and paths that hold brackets in shell commands; zsh aborts one whose pattern matches nothing.
    tip: >-
      In zsh, a glob that matches nothing aborts the command. Use `find` for files that may not
      exist, and quote URLs and patterns that are meant for the program. `setopt nonomatch` in the
      agents' shell ends it for good.
    examples: [{run: rm *.tmp, output: 'zsh:1: no matches found: *.tmp'}]
    counterexamples: [{run: ./search x, output: 'error: no matches found in the index'}]

  - id: zsh-reserved-variable
    personal: true
    match: '^(?:\(eval\)|zsh):(?:\w+:)?\d+: read-only variable: {name}'
    says: Scripts assign to a variable that zsh reserves
    tip: In zsh, `{name}` is read-only. Give shell variables other names.
    examples: [{run: status=1, output: '(eval):1: read-only variable: status'}]
    counterexamples: [{run: tsc, output: 'error: cannot assign to a read-only variable'}]

  - id: backticks-in-quotes
    command: '\A(?:[^"''<]|''[^'']*''|"(?:\\.|[^"\\`])*"|<(?!<))*+"(?:\\.|[^"\\`])*+`'
    match: '^(?:\(eval\)|\S*sh):.{0,60}(?:command not found|unmatched|parse error|unexpected EOF|command substitution|no such file|permission denied).*'
    says: Backticks inside double quotes are run by the shell
    tip: >-
      Pass Markdown and patterns that hold backticks in single quotes or from a file. Inside double
      quotes the shell runs them as commands.
    examples: [{run: 'gh pr create -b "Use `jq`"', output: 'bash: jq: command not found'}]
    counterexamples: [{run: 'jq ''.a | "`"'' x', output: 'bash: jq: command not found'}]

  - id: escaped-bang
    personal: true
    command: '\A(?![\s\S]*\\!)[^!]*!'
    match:
      - '^.*\\!.*'
      - 'unexpected INVALID_CHARACTER|unexpected token "\\\\"'
    says: The shell escapes `!` in inline filters and scripts
    tip: >-
      Avoid `!` in inline `jq` filters and scripts, since the shell escapes it. Write
      `(.a == .b | not)` for `.a != .b`, or put the script in a file.
    examples:
      - {run: 'node -e "if (!a) b()"', output: "if (\\!a) b()\nSyntaxError: Invalid or unexpected token"}
      - {run: "jq 'select(.a != 1)' x", output: 'jq: error: syntax error, unexpected INVALID_CHARACTER'}
    counterexamples: [{run: "jq 'select(.a = 1' x", output: 'jq: error: syntax error, unexpected INVALID_CHARACTER'}]

  - id: bsd-sed
    personal: true
    match: '^sed: 1: .{1,200}(?:invalid command code|extra characters|expects)'
    says: Agents give GNU options to macOS's `sed`
    tip: "On macOS, `sed -i` needs an empty suffix: `sed -i ''`."
    examples: [{run: sed -i s/a/b/ x.txt, output: 'sed: 1: "x.txt": extra characters at the end of x command'}]
    counterexamples: [{run: sed s/a x, output: "sed: -e expression #1, char 3: unterminated `s' command"}]

  - id: missing-program
    kind: no-such-program
    personal: true
    match:
      - 'command not found: {name}'
      - '(?:^|: ){name}: command not found'
      - '^(?:\S{0,200}sh|\S{1,200}: (?:line )?\d+): (?P<name>[\w+][\w.+-]{0,99}): not found'
      - '^(?:/usr/bin/)?env: {q}{name}{q}: No such file'
      - '^make(?:\[\d+\])?: {name}: No such file'
      - '{q}{name}{q} is not recognized as '
      - '"{name}": executable file not found in '
      - '\bspawn(?:Sync)? (?P<name>[\w+][\w.+-]{0,99}) ENOENT'
      - 'Failed to spawn: `{name}`'
      - '^\S*python[\d.]*(?:\.exe)?: No module named {name}'
      - 'EXEC_FIRST_FAIL\s+Command "(?!\w+:|(?:lint|check|type-?check|test|format|build|dev|start)"){name}" not found'
    says: '{name} is not installed'
    examples:
      - {run: jq . a, output: 'zsh: command not found: jq', says: jq is not installed}
      - {run: jq . a, output: 'bash: line 1: jq: command not found', says: jq is not installed}
      - {run: jq . a, output: 'sh: 1: jq: not found', says: jq is not installed}
      - {output: '/usr/bin/env: ‘bun’: No such file or directory', says: bun is not installed}
      - {run: make, output: 'make: protoc: No such file or directory', says: protoc is not installed}
      - {run: rg x, output: "'rg' is not recognized as an internal or external command,"}
      - {output: 'exec: "buf": executable file not found in $PATH', says: buf is not installed}
      - {output: 'Error: spawn ffmpeg ENOENT', says: ffmpeg is not installed}
      - {run: uv run mypy, output: 'error: Failed to spawn: `mypy`', says: mypy is not installed}
      - {run: python -m pytest, output: '/usr/bin/python3: No module named pytest'}
      - {run: pnpm tsc, output: 'ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL  Command "tsc" not found'}
    counterexamples: [{run: ./find-user, output: 'error: the user was not found'}]

  - id: missing-make-target
    kind: no-such-script
    match: 'No rule to make target {q}{name}{q}\.\s+Stop'
    says: There is no make target called `{name}`
    detail: make target
    examples: [{run: make docs, output: "make: *** No rule to make target 'docs'.  Stop."}]
    counterexamples: [{run: make, output: "make: *** No rule to make target 'a.c', needed by 'a.o'.  Stop."}]

  - id: missing-task
    kind: no-such-script
    match:
      - '(?:no task|Task|could not find task) {q}{name}{q} (?:found|does not ex|not f|in )'
      - 'does not contain recipes? {q}{name}'
      - 'know how to build task {q}{name}'
    command: '\A(?!Task\w* )'
    says: There is no task called `{name}`
    detail: task
    examples:
      - run: ./gradlew ktfmt
        output: "FAILURE: Build failed with an exception.\n* What went wrong:\nTask 'ktfmt' not found in root project 'shop'.\nBUILD FAILED in 1s"
        says: There is no task called `ktfmt`
      - {run: just ci, output: 'error: Justfile does not contain recipe `ci`.'}
      - {run: rake lint, output: "Don't know how to build task 'lint' (See the list of available tasks with `rake --tasks`)"}
    counterexamples: [{run: ./gradlew test, output: "Execution failed for task ':test'."}]

  - id: missing-column
    kind: no-such-name
    match: '(?:no such column: |column {q}(?=\S+ does not exist)){name}'
    says: There is no column called `{name}`
    detail: column
    family: Agents guess at the names of the database's tables and columns
    examples:
      - {run: sqlite3 a.db "select cost from runs", output: 'Error: in prepare, no such column: cost'}
      - {run: psql, output: 'ERROR:  column "cost" does not exist', says: There is no column called `cost`}
    counterexamples: [{run: psql, output: 'ERROR:  column reference "id" is ambiguous'}]

  - id: missing-table
    kind: no-such-name
    match: '(?:no such table: |relation {q}(?=\S+ does not exist)){name}'
    says: There is no table called `{name}`
    detail: table
    family: Agents guess at the names of the database's tables and columns
    examples: [{run: sqlite3 a.db "select 1 from runs", output: 'Error: in prepare, no such table: runs'}]
    counterexamples: [{run: psql, output: 'ERROR:  permission denied for table runs'}]

  - id: unknown-option
    kind: wrong-usage
    match:
      - '\b(?:unknown|unrecogni[sz]ed|invalid|illegal|bad) (?:shorthand )?(?:flag|option|switch)s?:? (?:-- )?{q}{flag}'
      - '(?:unrecogni[sz]ed|unexpected|unknown) arguments?:? {q}(?=-){flag}'
      - '(?:no such option:?|flag provided but not defined:) {q}{flag}'
    says: '`{tool}` has no option `{name}`'
    detail: option
    family: '`{form}` is given arguments that it does not take'
    examples:
      - {run: timeout 60 helm list --full, output: 'Error: unknown flag: --full', says: '`helm` has no option `--full`'}
      - {run: grep -P x a, output: "grep: invalid option -- P\nusage: grep [-abc]", says: '`grep` has no option `-P`'}
      - {run: pytest --fast, output: 'pytest: error: unrecognized arguments: --fast'}
      - {run: go test -fast, output: 'flag provided but not defined: -fast'}
    counterexamples: [{run: ./poll, output: 'error: the poll has no options left'}]

  - id: unknown-subcommand
    kind: wrong-usage
    match:
      - '(?:unknown|unrecogni[sz]ed|no such|invalid) (?:sub)?command:? {q}{name}'
      - '{q}{name}{q} is not an? \w+ command'
      - '(?:command|cmd)\S*: invalid choice: {q}{name}'
    says: '`{parent}` has no subcommand `{name}`'
    detail: subcommand
    family: Agents guess at the subcommands of `{program}`
    examples:
      - {run: tickets sync now, output: "Error: No such command 'sync'.", says: '`tickets` has no subcommand `sync`'}
      - {run: git lg -3, output: "git: 'lg' is not a git command.", says: '`git` has no subcommand `lg`'}
      - {run: tool sync, output: "tool: error: argument command: invalid choice: 'sync'"}
    counterexamples: [{run: tickets sync, output: 'error: the command timed out'}]

  - id: wrong-arguments
    kind: wrong-usage
    match:
      - '(?:accepts|requires) (?:at \w+ |between \d+ and )?\d+ arg\(s\)'
      - '(?:unrecogni[sz]ed|unexpected|too many) arguments?\b(?! in call)'
      - '\Ausage: '
    says: '`{form}` is given arguments that it does not take'
    family: '`{form}` is given arguments that it does not take'
    examples:
      - {run: gh pr diff 7 a.go, output: 'accepts at most 1 arg(s), received 2'}
      - {run: tool run a b, output: 'error: too many arguments'}
      - {run: tool run, output: 'usage: tool run FILE'}
    counterexamples: [{run: go build, output: 'a.go:3:9: too many arguments in call to price'}]

  - id: missing-credential
    kind: blocked
    match:
      - '\b(?P<name>(?-i:[A-Z][A-Z0-9_]{0,60}(?:TOKEN|KEY|SECRET|PASSWORD|CREDENTIALS|URL)))\W{0,2}(?: environment variable)? (?:is )?(?:not set|missing|required)'
      - '(?:missing|set the)(?: required)?(?: environment variable)?:? \W?(?P<name>(?-i:[A-Z][A-Z0-9_]{0,60}(?:TOKEN|KEY|SECRET|PASSWORD|CREDENTIALS|URL)))\b'
    says: The credential {name} is not set
    examples:
      - {output: 'Error: NPM_TOKEN is not set', says: The credential NPM_TOKEN is not set}
      - {output: 'Missing required environment variable: DATABASE_URL'}
    counterexamples: [{output: 'error: the token is not set to expire'}]

  - id: docker-daemon
    kind: blocked
    personal: true
    match: connect to the docker (?:daemon|api)
    says: The Docker daemon cannot be reached
    examples: [{run: docker ps, output: 'Cannot connect to the Docker daemon at unix:///var/run/docker.sock.'}]
    counterexamples: [{run: docker pull a, output: 'Error response from daemon: manifest unknown'}]

  - id: aws-credentials
    kind: blocked
    personal: true
    match: Unable to locate credentials|ExpiredToken
    says: AWS credentials are missing or expired
    examples: [{run: aws s3 ls, output: Unable to locate credentials. You can configure credentials by running "aws configure".}]
    counterexamples: [{run: aws s3 ls x, output: 'An error occurred (NoSuchBucket) when calling ListObjectsV2'}]

  - id: gcloud-credentials
    kind: blocked
    personal: true
    match: gcloud auth (?:application-default )?login
    says: Google Cloud credentials are missing
    examples: [{run: gcloud run deploy, output: "ERROR: You do not currently have an active account selected.\n  $ gcloud auth login"}]
    counterexamples: [{run: gcloud run deploy, output: 'ERROR: the service name is not valid'}]

  - id: azure-login
    kind: blocked
    personal: true
    match: Please run .az login
    says: The Azure CLI is not logged in
    examples: [{run: az vm list, output: "ERROR: Please run 'az login' to setup account."}]
    counterexamples: [{run: az vm list, output: 'ERROR: the resource group could not be found'}]

  - id: kubectl-login
    kind: blocked
    personal: true
    match: You must be logged in to the server
    says: kubectl is not logged in to the cluster
    examples: [{run: kubectl get pods, output: 'error: You must be logged in to the server (Unauthorized)'}]
    counterexamples: [{run: kubectl get pod a, output: 'Error from server (NotFound): pods "a" not found'}]

  - id: sudo-password
    kind: blocked
    personal: true
    match: 'sudo: a (?:password|terminal) is required'
    says: sudo needs a password
    examples: [{run: sudo ls, output: 'sudo: a password is required'}]
    counterexamples: [{run: ./login, output: 'error: a password is required'}]

  - id: host-unreachable
    kind: blocked
    match:
      - 'Could not resolve (?:host(?:name)?|proxy):? {q}{host}'
      - 'getaddrinfo (?:ENOTFOUND|EAI_AGAIN) {host}'
      - '(?:Failed to connect to|connect to host) {host} port \d+'
      - 'connect (?:ETIMEDOUT|ENETUNREACH|EHOSTUNREACH|ECONNREFUSED) {host}'
      - '(?:Temporary failure resolving|Failed to resolve) ''{host}'
      - 'dial tcp:? (?:lookup )?{host}.{0,80}(?:no such host|i/o timeout|unreach)'
      - 'host=''{host}''.{0,400}(?:Failed to establish a new conn|ConnectTimeout)'
      - '^error connecting to {host}$'
    says: '{name} is unreachable'
    examples:
      - {output: 'curl: (6) Could not resolve host: mirror.example.com', says: mirror.example.com is unreachable}
      - {output: 'Error: getaddrinfo ENOTFOUND mirror.example.com'}
      - {output: 'ssh: connect to host git.example.com port 22: Operation timed out'}
      - {output: 'Error: connect ETIMEDOUT 192.0.2.7:443'}
      - {output: "Temporary failure resolving 'mirror.example.com'"}
      - {output: 'dial tcp: lookup proxy.example.com: no such host'}
      - {output: "HTTPSConnectionPool(host='api.example.com', port=443): Failed to establish a new connection"}
      - {output: error connecting to api.example.com}
    counterexamples: [{run: curl localhost:3000, output: 'curl: (7) Failed to connect to localhost port 3000 after 0 ms'}]

  - id: network-unreachable
    kind: blocked
    personal: true
    match: 'Network is unreachable|Temporary failure in name resolution|connect: no route to host'
    says: The network is unreachable
    examples: [{output: 'OSError: [Errno 101] Network is unreachable'}]
    counterexamples: [{output: 'warning: this code is unreachable'}]

  - id: tls-certificates
    kind: blocked
    personal: true
    match: 'tls: failed to verify certificate|CERTIFICATE_VERIFY_FAILED|unable to get local issuer certificate'
    says: TLS certificates cannot be verified
    examples: [{output: 'curl: (60) SSL certificate problem: unable to get local issuer certificate'}]
    counterexamples: [{output: 'error: the certificate file has no key'}]

  - id: permission-on-a-path
    kind: blocked
    personal: true
    match:
      - '(?:Permission denied|Read-only file system)[:,] (?:\w+ )?{q}(?=unix://|[~/])(?P<name>[^\s''"’]{1,200}(?<!:))'
      - '(?:^|[\s''"‘])(?P<name>[~/][^\s''"’:]{1,200}){q}(?: - open \(13)?: (?:Permission denied|Read-only file s)'
    says: Permission denied on {name}
    examples:
      - {output: "Error: EACCES: permission denied, open '/etc/hosts'", says: Permission denied on /etc/hosts}
      - {output: "mkdir: cannot create directory ‘/opt/tool’: Permission denied"}
    counterexamples: [{output: 'ERROR:  permission denied for table runs'}]

  - id: not-permitted
    kind: blocked
    personal: true
    match: operation not permitted
    says: The sandbox or the system does not permit what agents try to do
    examples: [{output: 'Error: listen EPERM: operation not permitted 0.0.0.0:3000'}]
    counterexamples: [{output: 'error: that operation is not supported'}]

  - id: shellcheck
    kind: lint-rule
    match:
      - '\b(?P<name>SC\d{4})(?: \(\w+\))?: (?P<message>.+)$'
      - ':\d+ (?P<name>DL\d{4}) \w+: (?P<message>.+)$'
    says: &lint The lint rule `{name}` keeps rejecting work
    detail: '{message}'
    examples:
      - {run: shellcheck a.sh, output: '  ^-- SC2086 (info): Double quote to prevent globbing.'}
      - {run: hadolint Dockerfile, output: 'Dockerfile:3 DL3008 warning: Pin versions in apt get install.'}
    counterexamples: [{output: 'error: ticket SC2086 is closed'}]

  - id: markdownlint
    kind: lint-rule
    match: '\.\w{1,8}:\d+(?::\d+)?:? (?:error )?(?P<name>MD\d{3})/\S+ (?P<message>.+)$'
    says: *lint
    detail: '{message}'
    remedies:
      MD040: Give every fenced code block in Markdown a language, or `text`
      MD022 MD031 MD032: Put blank lines around Markdown headings, lists and code blocks
      MD036: Use Markdown headings, not bold lines
      MD034: Put bare URLs in Markdown in angle brackets or links
    examples: [{output: 'a.md:7 MD040/fenced-code-language Fenced code blocks should have a language specified'}]
    counterexamples: [{output: 'error: MD040 is not a rule'}]

  - id: clang-format
    kind: format
    match: code should be clang-formatted
    says: clang-format's format check keeps rejecting work
    name: clang-format
    remedy: Format the files that you change with {name} before you lint or commit.
    examples: [{output: 'a.c:3:9: error: code should be clang-formatted [-Wclang-format-violations]'}]
    counterexamples: [{output: 'a.c:3:9: error: expected a semicolon'}]

  - id: server-not-started
    kind: ordinary
    match: '(?:connect to|ECONNREFUSED|dial tcp) \[?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|::1)\b'
    command: '\bcurl\b'
    examples: [{run: curl localhost:3000, output: 'curl: (7) Failed to connect to localhost port 3000 after 0 ms'}]
    counterexamples: [{run: curl api.example.com, output: 'curl: (7) Failed to connect to api.example.com port 443'}]

  - id: typo-in-a-command
    kind: ordinary
    command: '\A[^`!]*\Z'
    match: '^(?:\(eval\)|\S*sh):.{0,40}(?:parse error|unmatched ["'']|unexpected EOF|syntax error near)'
    examples: [{run: 'echo "a', output: '(eval):1: unmatched "'}]
    counterexamples: [{run: ./load, output: 'error: parse error in the schema cache'}]
