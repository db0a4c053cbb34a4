# Git Bash, PowerShell and cmd.
rules:
  - id: eaten-backslashes
    personal: true
    command: '[A-Za-z]:\\\w'
    match: '[ ''](?-i:[A-Za-z]):[^\\/\s:]{2,}''?: (?:No such file or directory|command not found)'
    says: Git Bash drops the backslashes in unquoted Windows paths
    tip: In Git Bash, write Windows paths with forward slashes, or put them in quotes.
    examples: [{run: 'cd C:\work\shop', output: '/usr/bin/bash: line 1: cd: C:workshop: No such file or directory'}]
    counterexamples: [{run: 'cd "C:\work\shop"', output: '/usr/bin/bash: line 1: cd: C:\work\shop: No such file or directory'}]

  - id: powershell-operators
    personal: true
    match: The token '(?:&&|\|\|)' is not a valid statement separator
    says: Agents chain commands with `&&`, which Windows PowerShell lacks
    tip: In Windows PowerShell 5, chain commands with `;`, and check `$?` between them.
    examples: [{run: npm ci && npm test, output: "The token '&&' is not a valid statement separator in this version."}]
    counterexamples: [{run: 'if (a', output: "Missing closing ')' after expression in 'if' statement."}]

  - id: powershell-policy
    kind: blocked
    personal: true
    match: running scripts is disabled on this system
    says: PowerShell's execution policy blocks scripts
    examples: [{run: npm test, output: 'File C:\nodejs\npm.ps1 cannot be loaded because running scripts is disabled on this system.'}]
    counterexamples: [{run: npm test, output: 'File a.ps1 cannot be loaded because it is not signed.'}]

  - id: powershell-unix-options
    personal: true
    match: A parameter cannot be found that matches parameter name
    command: '(?:^|[;|] *)(?:ls|rm|cp|mv|cat|mkdir) +-'
    says: Agents give Unix options to PowerShell's commands
    tip: In PowerShell, `ls` and `rm` are other commands, which take `-Force` and `-Recurse`.
    examples: [{run: rm -rf build, output: "Remove-Item : A parameter cannot be found that matches parameter name 'rf'."}]
    counterexamples: [{run: Get-Item -Deep a, output: "Get-Item : A parameter cannot be found that matches parameter name 'Deep'."}]

  - id: powershell-missing-path
    kind: no-such-path
    match: 'Cannot find path {q}{path}{q} because'
    examples: [{run: Get-Content a.md, output: "Get-Content : Cannot find path 'docs/a.md' because it does not exist.", says: There is no `docs/a.md`}]
    counterexamples: [{run: Get-Content a.md, output: 'Get-Content : Access to the path is denied.'}]
