"""The commands and errors here are model-written, in the words that the programs use."""

import pytest

from tests.support.transcripts import found_in, ran


def notes(command, output, failed=True, tool="Bash"):
    return [seen.note for seen in found_in(ran(command, output, failed, tool))]


def rule(name):
    return f"The lint rule `{name}` keeps rejecting work"


@pytest.mark.parametrize(
    ("command", "output", "note"),
    [
        (
            "npm run lint",
            'npm error Missing script: "lint"',
            "There is no npm script called `lint`",
        ),
        (
            "make docs",
            "make: *** No rule to make target 'docs'.  Stop.",
            "There is no make target called `docs`",
        ),
        (
            "just ci",
            "error: Justfile does not contain recipe `ci`.",
            "There is no task called `ci`",
        ),
        (
            "cat conf/a.yml",
            "cat: conf/a.yml: No such file or directory",
            "There is no `conf/a.yml`",
        ),
        (
            "cd web && ls src",
            "ls: cannot access 'src': No such file or directory",
            "There is no `web/src`",
        ),
        (
            "cat /app/.worktrees/fix/a.md",
            "cat: /app/.worktrees/fix/a.md: No such file or directory",
            "There is no `a.md`",
        ),
        ("helm list --full", "Error: unknown flag: --full", "`helm` has no option `--full`"),
        (
            "grep -P x a",
            "grep: invalid option -- P\nusage: grep [-abc]",
            "`grep` has no option `-P`",
        ),
        (
            "tickets sync now",
            "Error: No such command 'sync'.",
            "`tickets` has no subcommand `sync`",
        ),
        (
            "node bin/plan.cjs sync",
            "Error: Unknown command: sync",
            "`node plan.cjs` has no subcommand `sync`",
        ),
        (
            "npx vitest --bail",
            "CACError: Unknown option `--bail`",
            "`vitest` has no option `--bail`",
        ),
        (
            "pnpm lint",
            'ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL  Command "lint" not found',
            "Agents run `lint` where there is no such package script",
        ),
        ("git lg -3", "git: 'lg' is not a git command.", "`git` has no subcommand `lg`"),
        (
            "rm *.tmp",
            "zsh:1: no matches found: *.tmp",
            "zsh stops a command whose unquoted glob matches nothing",
        ),
        (
            'gh pr create -b "Use `jq`"',
            "bash: jq: command not found",
            "Backticks inside double quotes are run by the shell",
        ),
        (
            "node cli.js",
            "Error: Cannot find module '/app/lib/dist/a.js'",
            "The build in `lib/dist` is missing or out of date",
        ),
        (
            "git add .env",
            "The following paths are ignored by one of your .gitignore files:\n.env",
            "Agents try to commit `.env`, which git ignores",
        ),
        (
            "pnpm lint",
            "/app/a.ts\n  3:7  error  Unexpected any  @typescript-eslint/no-explicit-any",
            rule("@typescript-eslint/no-explicit-any"),
        ),
        ("ruff check", "a.py:1:8: F401 [*] `os` imported but unused", rule("F401")),
        ("ruff check", "E501 Line too long (120 > 100)\n --> a.py:3:101", rule("E501")),
        (
            "cargo clippy",
            "error: x\n = help: see https://example.org/rust-clippy/master/index.html#needless_return",
            rule("needless_return"),
        ),
        (
            "shellcheck a.sh",
            "  ^-- SC2086 (info): Double quote to prevent globbing.",
            rule("SC2086"),
        ),
        (
            "rubocop",
            "a.rb:1:1: C: [Correctable] Style/StringLiterals: Prefer single quotes.",
            rule("Style/StringLiterals"),
        ),
        ("git commit -m x", "✖   type may not be empty [type-empty]", rule("type-empty")),
        (
            "cargo fmt --check",
            "Diff in /app/src/a.rs:3:",
            "rustfmt's format check keeps rejecting work",
        ),
        (
            "mise run x",
            "Error: config file /srv/a1/mise.toml is not trusted",
            "`mise run x` fails: Error: config file … is not trusted",
        ),
    ],
)
def test_a_failure_is_known_by_its_cause(command, output, note):
    assert notes(command, output) == [note]


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pytest -q", "FAILED tests/test_a.py::test_a - KeyError: 'x'\n1 failed, 4 passed"),
        ("go build ./...", "# shop/cart\ncart/cart.go:4:2: undefined: price"),
        ("tsc", "src/a.ts(3,1): error TS2322: Type 'x' is not assignable"),
        ("golangci-lint run", "a.go:4:2: undefined: price (typecheck)\n* typecheck: 1"),
    ],
)
def test_broken_code_is_a_finding_unless_the_session_was_editing_it(command, output):
    failure = ran(command, output, failed=True)
    assert [seen.kind for seen in found_in(failure)] == ["broken-code"]
    edits = (ran(f"/app/{name}", tool="Edit") for name in ("a.py", "cart/cart.go"))
    assert found_in(*edits, failure) == []


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("grep -r price_id src", ""),
        (
            "git rebase main",
            "CONFLICT (content): Merge conflict in a.py\nerror: could not apply 1a2b3c4",
        ),
        (
            "git push",
            " ! [rejected] main -> main (non-fast-forward)\nerror: failed to push some refs",
        ),
        ("cat /tmp/out.txt", "cat: /tmp/out.txt: No such file or directory"),
    ],
)
def test_ordinary_work_is_no_finding(command, output):
    assert notes(command, output) == []


@pytest.mark.parametrize(
    "said",
    [
        "File has not been read yet.",
        "String to replace not found in file.",
        "Sibling tool call errored",
    ],
)
def test_a_slip_that_the_agents_own_tool_corrects_is_no_finding(said):
    assert notes("/app/a.py", f"<tool_use_error>{said}</tool_use_error>", tool="Edit") == []


def test_two_rules_in_one_output_are_two_problems():
    output = "a.go:1:2: not checked (errcheck)\nb.go:3:4: G304: file inclusion (gosec)\n* gosec: 1"
    assert sorted(notes("make lint", output)) == [rule("errcheck"), rule("gosec G304")]


def test_a_failure_behind_exit_0_counts_unless_it_is_only_quoted():
    said = 'npm error Missing script: "lint"'
    assert len(notes("npm run lint 2>&1 | tail -5", said, failed=False)) == 1
    assert notes("git log -3 | cat", said, failed=False) == []


def test_ids_and_numbers_do_not_split_an_error_and_a_status_does():
    def note(job, seconds, status):
        return notes("deploy", f"Error: job {job} got HTTP status {status} after {seconds}s")

    assert note("8f25wxq7", 3, 503) == note("k2m9x1aa", 41, 503) != note("8f25wxq7", 3, 403)


def test_a_file_that_the_agent_goes_on_to_write_was_no_wrong_guess():
    missing = ran("/app/plan.md", "File does not exist.", failed=True, tool="Read")
    assert len(found_in(missing)) == 1
    assert found_in(missing, ran("/app/plan.md", tool="Write")) == []


def test_secrets_and_home_folders_are_not_kept():
    token = "ghp_" + "a1B2" * 9
    [seen] = found_in(ran(f"jq . /home/kim/a --token {token}", "sh: 1: jq: not found", failed=True))
    assert token not in seen.model_dump_json()
    assert "kim" not in seen.model_dump_json()
