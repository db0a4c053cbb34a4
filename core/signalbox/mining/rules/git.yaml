# Git, GitHub and the checks that run at a commit.
rules:
  - id: github-repository
    match: Could not resolve to a Repository with the name
    says: Agents guess the repository's owner or name
    remedy: The repository is `{worked}`; use that owner and name in `gh` calls.
    tip: Do not guess the repository's owner or name. Get them from `gh repo view --json nameWithOwner`.
    examples: [{run: gh pr list -R acme/shop, output: "GraphQL: Could not resolve to a Repository with the name 'acme/shop'."}]
    counterexamples: [{run: gh pr view 9, output: 'GraphQL: Could not resolve to a PullRequest with the number of 9.'}]

  - id: github-comment-routes
    kind: wrong-route
    command: '\bapi\s.*?\brepos/[^/\s]+/[^/\s]+/pulls/(?:\S+/)?comments'
    match: '(?:\(HTTP|^HTTP) (?:40[045]|422)\b'
    says: Agents guess wrong at the API's routes for `pulls/comments`
    name: pulls/comments
    remedy: >-
      Reply to a review comment with
      `gh api repos/OWNER/REPO/pulls/PR/comments/ID/replies -f body=TEXT`. Read one with
      `gh api repos/OWNER/REPO/pulls/comments/ID`, which takes no pull request number.
    examples: [{run: gh api repos/a/b/pulls/comments/7/replies -f body=x, output: 'gh: Not Found (HTTP 404)'}]
    counterexamples: [{run: gh api repos/a/b/pulls/7/comments, output: 'gh: API rate limit exceeded (HTTP 403)'}]

  - id: github-routes
    kind: wrong-route
    command: '\bapi\s.*?\brepos/[^/\s]+/[^/\s]+/(?!contents)(?P<name>[a-z_-]+)'
    match: '(?:\(HTTP|^HTTP) (?:40[045]|422)\b'
    says: Agents guess wrong at the API's routes for `{name}`
    examples: [{run: gh api repos/a/b/branches/main/rules, output: 'gh: Not Found (HTTP 404)'}]
    counterexamples: [{run: gh api repos/a/b/contents/a.md, output: 'gh: Not Found (HTTP 404)'}]

  - id: gh-unknown-field
    kind: wrong-usage
    match: 'Unknown JSON field: {q}{name}'
    says: '`{program}` has no field `{name}`'
    detail: field
    family: '`{form}` is given arguments that it does not take'
    examples: [{run: gh pr view --json threads, output: 'Unknown JSON field: "threads"', says: '`gh` has no field `threads`'}]
    counterexamples: [{run: gh pr view --json title, output: 'error: the JSON could not be parsed'}]

  - id: gh-missing-label
    kind: no-such-name
    match: 'could not add label: ''(?P<name>[^'']{1,60})'' not found'
    says: There is no label called `{name}`
    detail: label
    family: Agents guess at the repository's labels
    tip: Use only the labels that `gh label list` shows.
    examples: [{run: gh issue create -l chore, output: "could not add label: 'chore' not found"}]
    counterexamples: [{run: gh issue edit 3, output: 'could not update the issue: it is locked'}]

  - id: gh-login
    kind: blocked
    personal: true
    match: 'gh auth login|^gh: Bad credentials'
    says: The GitHub CLI is not logged in
    examples: [{run: gh pr list, output: 'To get started with GitHub CLI, please run:  gh auth login'}]
    counterexamples: [{run: gh pr list, output: 'error: the default repository is not set'}]

  - id: ssh-key
    kind: blocked
    personal: true
    match: '@{host}: Permission denied \(publickey'
    says: No SSH key is accepted by {name}
    examples: [{run: git push, output: 'git@github.com: Permission denied (publickey).'}]
    counterexamples: [{run: git push, output: Host key verification failed.}]

  - id: git-credentials
    kind: blocked
    personal: true
    match: '(?:could not read (?:Username|Password)|Authentication failed) for ''\w+://(?:\S*@)?{host}'
    says: Git has no valid credentials for {name}
    examples: [{run: git push, output: "fatal: could not read Username for 'https://github.com': No such device or address"}]
    counterexamples: [{run: git push, output: "fatal: repository 'https://github.com/a/b' not found"}]

  - id: git-signing
    kind: blocked
    personal: true
    match: gpg failed to sign|failed to sign the data
    says: Git cannot sign commits
    examples: [{run: git commit -m x, output: 'error: gpg failed to sign the data'}]
    counterexamples: [{run: git commit -m x, output: 'fatal: empty ident name not allowed'}]

  - id: git-push-denied
    kind: blocked
    personal: true
    match: 'Permission to \S{1,200} denied to '
    says: Git may not push to the repository
    examples: [{run: git push, output: 'remote: Permission to acme/shop.git denied to builder.'}]
    counterexamples: [{run: git push, output: 'fatal: the remote end hung up unexpectedly'}]

  - id: protected-branch
    kind: hook
    match: 'GH006: Protected branch|GH013: Repository rule violations'
    says: Agents push to a protected branch
    remedy: Push to a branch and open a pull request; the default branch is protected.
    examples: [{run: git push, output: 'remote: error: GH006: Protected branch update failed for refs/heads/main.'}]
    counterexamples: [{run: git push, output: 'remote: error: GH001: Large files detected.'}]

  - id: branch-in-another-worktree
    match: '{q}{name}{q} is already (?:checked out|used by worktree) at'
    says: Agents try to check out `{name}`, which another worktree holds
    tip: While another worktree holds `{name}`, fetch and branch from `origin/{name}` instead.
    examples: [{run: git checkout main, output: "fatal: 'main' is already used by worktree at '/app/w'"}]
    counterexamples: [{run: git checkout main, output: "error: pathspec 'main' did not match"}]

  - id: merge-method-not-allowed
    match: '(?P<name>Squash|Rebase) merges are not allowed'
    says: '{name} merges are not allowed in this repository'
    tip: '{name} merges are turned off in this repository. Merge with `gh pr merge --merge`.'
    examples: [{run: gh pr merge 4 --squash, output: 'GraphQL: Squash merges are not allowed on this repository.'}]
    counterexamples: [{run: gh pr merge 4, output: Pull request 4 is not mergeable}]

  - id: git-ignored
    kind: hook
    match: 'ignored by one of your \.gitignore files:\n(?P<name>.+)'
    says: Agents try to commit `{name}`, which git ignores
    remedy: Leave `{name}` out of commits; git ignores it.
    examples: [{run: git add .env, output: "The following paths are ignored by one of your .gitignore files:\n.env"}]
    counterexamples: [{run: git add a, output: "fatal: Unable to create '.git/index.lock': File exists."}]

  - id: pre-commit-hook
    kind: hook
    match: 'Failed\n- hook id: (?P<name>\S+)'
    says: 'A hook keeps rejecting work: {name}'
    examples: [{run: git commit -m x, output: "fix end of files.........Failed\n- hook id: end-of-file-fixer"}]
    counterexamples: [{run: git commit -m x, output: "fix end of files.........Passed\nerror: the index is locked"}]

  - id: commitlint
    kind: lint-rule
    match: '^✖\s+(?P<message>.+) \[(?P<name>[a-z]+(?:-[a-z]+)+)\]$'
    says: The lint rule `{name}` keeps rejecting work
    detail: '{message}'
    remedies:
      type-empty subject-empty: 'Write commit subjects as `type: summary`, as in `fix: typo`'
      subject-case: 'Start the summary of a commit in lower case, as in `fix: handle empty carts`'
    examples: [{run: git commit -m x, output: '✖   type may not be empty [type-empty]'}]
    counterexamples: [{run: git commit -m x, output: '✖   found 2 problems, 0 warnings'}]

  - id: git-missing-path
    kind: no-such-path
    match: 'pathspec {q}{path}{q} did not match any files$'
    examples: [{run: git add docs/a.md, output: "fatal: pathspec 'docs/a.md' did not match any files", says: There is no `docs/a.md`}]
    counterexamples: [{run: git checkout fix, output: "error: pathspec 'fix' did not match any file(s) known to git"}]

  - id: git-routine
    kind: ordinary
    command: '\b(?:git|gh)\b'
    match:
      - '^CONFLICT|(?:fix|resolve) (?:all )?conflicts|conflict resolution|merge conflict|Automatic merge failed'
      - '(?:would be overwritten|unmerged|could not apply|divergent branches|not possible to fast-f)[\s\S]*'
      - '(?:non-fast-forward|\(fetch first\)|\(stale info\)|unstaged changes|is not mergeable|failed to push some refs)'
      - '(?:nothing (?:added )?to commit|no changes added|already exists)'
      - '(?:unknown revision|bad revision|single revision|not a git repo|did not match any file\(s\))'
      - 'no (?:pull requests|checks|stash entries) (?:found|reported)|invalid (?:object|ref)'
      - 'exists on disk, but|does not exist in|couldn.t find remote ref|cannot change to'
      - 'is still in progress|\t(?:pending|fail|pass)\t'
    examples:
      - {run: git merge a, output: 'CONFLICT (content): Merge conflict in a.py'}
      - {run: git rebase main, output: 'error: could not apply 1a2b3c4... Fix'}
      - {run: git push, output: " ! [rejected] main -> main (non-fast-forward)\nerror: failed to push some refs to 'origin'"}
      - {run: git commit -m x, output: 'nothing to commit, working tree clean'}
      - {run: git log x, output: "fatal: ambiguous argument 'x': unknown revision or path not in the working tree."}
      - {run: gh pr view, output: no pull requests found for branch "fix"}
      - {run: 'git show main:a', output: "fatal: path 'a' does not exist in 'main'"}
      - {run: gh pr checks, output: "lint\tfail\t41s\thttps://example.com/1"}
    counterexamples: [{run: git commit -m x, output: 'Tracker not configured. Run: tracker init'}]
