# Agents' own tools, and the hooks and permission rules that guard them.
rules:
  - id: guard-hook
    kind: guard
    match:
      - '\APreToolUse:\S+ hook (?:blocking )?error: (?:\[.*?\]: )?(?P<message>.*)'
      - '\A(?:Command |Tool call )?(?:blocked|denied) by (?:a |\w+ )?hook:? ?(?P<message>.*)'
      - '\AHook \S+ denied this tool'
      - '\A(?:Tool execution denied by policy|The user has specified a rule which prevents you)'
      - '\APermission to use \w+ with command [\s\S]{1,2000} has been denied\.$'
    examples:
      - run: git push origin main
        output: 'PreToolUse:Bash hook error: [guard.sh]: Do not git push to main'
        says: 'A guard denies `git push`: Do not git push to main'
      - {run: npm publish, output: 'Command blocked by PreToolUse hook: CI publishes'}
      - {run: git merge fix, output: 'Hook PreToolUse:Bash denied this tool', says: A guard denies `git merge`}
      - {run: rm -r build, output: Tool execution denied by policy.}
      - {run: rm -r build, output: Permission to use Bash with command rm -r build has been denied.}
    counterexamples:
      - {run: git commit -m x, output: 'error: the commit-msg hook refused the subject'}

  - id: permission-not-granted
    kind: blocked
    personal: true
    match:
      - '\AClaude requested permissions to .{1,500}haven.t granted it'
      - '\APermission to use [\s\S]{1,2000}(?:has been|was) (?:auto-)?denied'
      - '\APermission (?:for this action (?:was|has been) denied|denied and could not request)'
      - '\AThis (?:Bash )?command .{0,200}requires? approval'
    says: '{called} needs a permission that the agent was not granted'
    examples:
      - {tool: WebFetch, output: "Claude requested permissions to use WebFetch, but you haven't granted it yet."}
      - {tool: Write, output: Permission to use Write has been auto-denied (prompts unavailable).}
      - {output: Permission denied and could not request permission from user}
      - {output: This command requires approval, says: Bash needs a permission that the agent was not granted}
    counterexamples:
      - {run: ./deploy, output: 'The release requires approval by a second reviewer'}

  - id: no-such-tool
    kind: no-such-tool
    personal: true
    match: '\A(?:Error: )?No such tool available: (?P<name>[\w-]+)$'
    says: 'No such tool: {name}'
    examples: [{tool: LS, output: 'Error: No such tool available: LS', says: 'No such tool: LS'}]
    counterexamples: [{tool: Read, output: 'No such tool available: Read" path="a'}]

  - id: mcp-not-connected
    kind: blocked
    personal: true
    match: 'MCP server {q}(?P<name>[\w:-]+){q} is not conn'
    says: MCP server {name} is not connected
    examples: [{tool: mcp__wiki__get, output: MCP server "wiki" is not connected}]
    counterexamples: [{tool: mcp__wiki__get, output: MCP server "wiki" returned no page}]

  - id: agent-program-gone
    kind: blocked
    personal: true
    match: '\AENOENT: .{1,60}posix_spawn .\S*/(?P<name>[\w.-]+)'
    says: The agent's own program, `{name}`, has gone, as after an upgrade
    examples: [{tool: Grep, output: "ENOENT: no such file or directory, posix_spawn '/opt/agent/2.1/rg'"}]
    counterexamples: [{tool: Read, output: "ENOENT: no such file or directory, open 'rg'"}]

  - id: no-such-skill
    kind: no-such-name
    personal: true
    match: '\AUnknown (?:skill|slash command): /?{name}'
    says: There is no skill called `{name}`
    detail: skill
    examples: [{tool: Skill, output: 'Unknown skill: commit', says: There is no skill called `commit`}]
    counterexamples: [{tool: Skill, output: The skill commit failed to load}]

  - id: no-such-subagent
    kind: no-such-name
    match: '\AAgent type {q}{name}{q} not found'
    says: There is no subagent called `{name}`
    detail: subagent
    examples: [{tool: Task, output: "Agent type 'reviewer' not found. Available agents: Explore"}]
    counterexamples: [{tool: Task, output: The agent did not finish}]

  - id: foreground-sleep
    personal: true
    match: '\ABlocked: (?:standalone )?sleep \d'
    says: Agents wait with `sleep`, which their own software refuses
    tip: Run a long command in the background, and wait for its notice instead of sleeping.
    examples: [{run: sleep 30 && tail app.log, output: 'Blocked: sleep 30 followed by: tail app.log.'}]
    counterexamples: [{run: ./worker, output: 'error: blocked while it tried to sleep 3 seconds'}]

  - id: file-too-large
    match: '\AFile content \(.{1,30}\) exceeds maximum allowed'
    says: Agents try to read large files whole, which their tool refuses
    name: '{target}'
    examples: [{tool: Read, run: src/all.ts, output: File content (31000 tokens) exceeds maximum allowed tokens (25000).}]
    counterexamples: [{run: ./upload, output: 'error: the body exceeds maximum allowed size'}]

  - id: web-page-refused
    kind: blocked
    command: '^\w*Fetch\w* .*?https?://{host}'
    match: 'status code:? (?P<code>40[035]|410|422|429|50[023])\b'
    says: '{name} answers with HTTP {code}'
    examples:
      - {tool: WebFetch, run: 'url: https://docs.example.com/a', output: Request failed with status code 403}
    counterexamples:
      - {tool: WebFetch, run: 'url: https://docs.example.com/a', output: Request failed with status code 404}

  - id: slip-that-the-tool-corrects
    kind: ordinary
    match:
      - '\A(?:File has (?:not been read|been (?:unexpectedly )?modified)|No changes to make)[\s\S]*'
      - '\A(?:String to replace not found|Found \d+ matches|No match found|Multiple matches)[\s\S]*'
      - '\A(?:apply_patch verification failed|Cannot create new file|Path already exists)[\s\S]*'
      - '\A(?:InputValidationError|EISDIR|failed to parse function arguments|Error editing)[\s\S]*'
      - '\A(?:Error: )?No such tool available: .*["<][\s\S]*'
      - '\A(?:No (?:task|shell) found|(?:Task|Shell) \S* ?(?:is not running|not found)|You are not in plan mode)[\s\S]*'
      - '(?:regex parse error|\A(?:Ripgrep )?search timed out|invalid glob)[\s\S]*'
      - '\A(?:API Error|You.ve hit your|Tool permission request failed|Stream closed)[\s\S]*'
      - '\A(?:\[Request interrupted|Interrupted|Tool execution aborted)[\s\S]*'
      - '\A(?:Request failed with status code:? 404|Command timed out after)'
    examples:
      - {tool: Edit, output: File has not been read yet. Read it first before writing to it.}
      - {tool: Edit, output: String to replace not found in file.}
      - {tool: apply_patch, output: 'apply_patch verification failed: no such hunk'}
      - {tool: Grep, output: 'InputValidationError: Grep failed due to the following issue'}
      - {tool: Read, output: 'No such tool available: Read" path="a'}
      - {tool: TaskOutput, output: 'No task found with ID: b41'}
      - {tool: Grep, output: "rg: regex parse error:\nerror: unclosed group"}
      - {tool: Task, output: 'API Error: 529 Overloaded'}
      - {output: Tool execution aborted}
      - {tool: WebFetch, output: Request failed with status code 404}
    counterexamples: [{run: ./sync, output: 'error: the lock file has been modified by another process'}]

  - id: browser-not-ready
    kind: ordinary
    match: '(?:locator\.\w+: Timeout|Ref \S+ not found|modal state|No element found|strict mode viol)[\s\S]*'
    command: '^mcp__|browser|playwright-cli'
    examples: [{tool: mcp__browser__click, output: 'Error: Ref e41 not found in the current page snapshot.'}]
    counterexamples: [{tool: mcp__browser__click, output: 'Error: the browser is not installed'}]
