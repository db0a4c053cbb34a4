"""A finding's draft follows what the repository has, and what it already says."""

import json
import re

import pytest

from tests.support.git_repository import Git
from tests.support.signals import at
from tests.support.transcripts import CLEAN, STUMBLES, WISHES, ran, told, write_sessions

SCRIPTS = {"package.json": json.dumps({"scripts": {"check": "tsc"}})}
RULE = "# Shop\n\n- Run `npm run check` to lint.\n"
LOCKED = [ran("make seed", "error: the database is locked by another job", failed=True)]


def repository(box, files=()):
    git = Git(box.path)
    git("init", "-b", "main")
    git.commit({"AGENTS.md": "# Shop\n", **SCRIPTS, **dict(files)}, at=at(-9))
    return git


def drafts_after(box, *sessions, day=1):
    box.json("scan", write_sessions(box, *sessions, day=day))
    return box.json("proposals", "list", "--state", "draft")


def answer(box, **fields):
    [question] = box.json("judge", "questions", "--kind", "drafts")
    answers = box.write(
        "answers.json", [{"question_id": question["question_id"], "edits": []} | fields]
    )
    return json.loads(box.cli("judge", "answers", answers, "--json").stdout)


def test_without_a_remedy_there_is_no_diff_until_someone_answers(box):
    repository(box)
    [question] = drafts_after(box, *[LOCKED] * 3)
    assert (question["needs_answer"], question["diff"]) == (True, "")
    line = box.write("line.md", "Stop the dev server before `make seed`.\n")
    answered = box.json("proposals", "edit", question["proposal_id"], "--guidance", line)
    assert (answered["kind"], "+- Stop the dev server" in answered["diff"]) == ("pr", True)


def test_a_rule_that_agents_ignore_gets_an_enforcement_and_no_second_copy(box):
    repository(box, {"AGENTS.md": RULE})
    [issue] = drafts_after(box, *[STUMBLES] * 3)
    assert (issue["diff"], issue["already_said"][0]["number"]) == ("", 3)
    assert "3 runs hit the problem" in issue["body"]
    assert "Add a `lint` script to `package.json`" in issue["body"]


def test_what_only_a_guide_says_gets_a_line_that_points_to_it(box):
    repository(box, {"AGENTS.md": "# Shop\n\nRead docs/dev.md.\n", "docs/dev.md": RULE})
    [draft] = drafts_after(box, *[STUMBLES] * 3)
    assert "See `docs/dev.md`" in draft["guidance"]


def test_the_teams_own_rule_is_not_overturned(box):
    repository(box, {"AGENTS.md": "# Shop\n\nNever run `npm run check`; it takes an hour.\n"})
    [question] = drafts_after(box, *[STUMBLES] * 3)
    assert (question["diff"], "it takes an hour" in question["body"]) == ("", True)


def test_a_remedy_that_goes_before_approval_is_not_published(box):
    git = repository(box)
    [draft] = drafts_after(box, *[STUMBLES] * 3)
    git.commit({"package.json": '{"scripts": {"test": "jest"}}'}, at=at(2))
    assert box.cli("proposals", "approve", draft["proposal_id"], "--yes").exit_code == 1
    assert (git.branches(), box.json("proposals", "list")[0]["diff"]) == (["main"], "")


@pytest.mark.parametrize(
    "calls",
    [
        [ran("ls *.log", "zsh: no matches found: *.log", failed=True)],
        [ran("cat -A a", "cat: illegal option -- A", failed=True), ran("cat -v a")],
        [
            ran(
                "/tmp/a.log",
                "File content (31000 tokens) exceeds maximum allowed tokens",
                True,
                "Read",
            )
        ],
    ],
)
def test_nothing_is_drafted_for_one_machine_or_the_agents_own_tools(box, calls):
    repository(box)
    assert (drafts_after(box, *[calls] * 3), len(box.entries())) == ([], 1)
    box.json("proposals", "draft", box.entry().entry_id)
    assert len(drafts_after(box, calls, day=2)) == 1  # Someone asked for it.


def test_the_teams_own_fix_is_linked_and_the_link_can_be_undone(box):
    git = repository(box)
    write_sessions(box, *[STUMBLES] * 4, day=1)
    git.commit({"AGENTS.md": RULE}, at=at(2))
    assert drafts_after(box, *[CLEAN] * 6, day=3) == []
    entry = box.entry()
    assert (entry.resolution.commit, entry.status) == (git("rev-parse", "HEAD"), "resolved")
    box.json("registry", "unlink", entry.entry_id)
    drafts_after(box, CLEAN, day=4)
    assert (box.entry().resolution.commit, box.entry().status) == (None, "detected")


def test_a_line_that_only_moved_to_another_file_is_no_fix(box):
    git = Git(box.path)
    git("init", "-b", "main")
    git.commit({"CLAUDE.md": RULE, **SCRIPTS}, at=at(-9))
    git("rm", "CLAUDE.md")
    git.commit({"AGENTS.md": RULE}, at=at(2))
    [issue] = drafts_after(box, *[STUMBLES] * 3)
    assert (box.entry().resolution.commit, bool(issue["already_said"])) == (None, True)


def test_a_draft_that_a_model_declines_does_not_stand_or_come_back(box):
    repository(box)
    assert len(drafts_after(box, *[STUMBLES] * 3)) == 1
    assert answer(box, declined="not-worth-it", explanation="The error says so.")["accepted"] == 1
    assert drafts_after(box, STUMBLES, day=2) == []
    assert box.json("judge", "questions", "--kind", "drafts") == []


def test_a_scan_says_why_a_problem_has_no_draft(box):
    def printed():
        return " ".join(box.cli("scan", box.path / "projects").stdout.split())

    repository(box)
    drafts_after(box, *[STUMBLES] * 3)
    assert "No draft" not in printed()
    answer(box, declined="not-worth-it", explanation="The error says so.")
    assert "No draft. A model declined it as not-worth-it. The error says so. " in printed()
    asked_for = box.json("proposals", "draft", box.entry().entry_id)
    assert "No draft" not in printed()
    box.json("proposals", "reject", asked_for["proposal_id"], "--reason", "Too small.")
    assert "No draft. Its last draft was rejected." in printed()


def test_a_model_that_finds_it_said_must_cite_the_line(box):
    repository(box, {"AGENTS.md": "# Shop\n\nThe only linter is the type checker.\n"})
    drafts_after(box, *[STUMBLES] * 3)
    assert answer(box, declined="already-said", line="AGENTS.md:99")["accepted"] == 0
    answer(
        box, declined="already-said", line="AGENTS.md:3", explanation="Alias it in package.json."
    )
    [issue] = drafts_after(box, CLEAN, day=2)
    assert (issue["diff"], "only linter" in issue["body"], "Alias it" in issue["body"]) == (
        "",
        True,
        True,
    )


def test_a_few_runs_from_long_before_the_latest_commit_get_no_draft(box):
    git = repository(box)
    for number in range(10):
        git.commit({f"src/{number}.ts": ""}, at=at(45))
    assert (drafts_after(box, *[STUMBLES] * 3), len(box.entries())) == ([], 1)
    assert len(drafts_after(box, *[STUMBLES] * 4, day=2)) == 1


def test_a_request_about_a_name_that_has_left_the_code_gets_no_draft(box):
    git = repository(box, {"site.css": ".font-pp {}"})
    [request] = box.json("scan", write_sessions(box, *map(told, WISHES), day=1))["requests"]
    box.json("groups", "confirm", request["group_id"], "--line", "Set titles in `font-pp`.")
    assert len(drafts_after(box, CLEAN)) == 1
    git.commit({"site.css": ".font-title {}"}, at=at(2))
    assert drafts_after(box, CLEAN) == []


def test_old_runs_get_a_draft_once_a_model_is_there_to_check_it(box):
    git = repository(box)
    for number in range(10):
        git.commit({f"src/{number}.ts": ""}, at=at(45))
    assert drafts_after(box, *[STUMBLES] * 3) == []
    [question] = box.json("judge", "questions", "--kind", "transcripts")
    named = {"ids": ["g1"], "summary": "There is no lint script.", "fix": None}
    answers = [{"question_id": question["question_id"], "problems": [named], "ordinary": []}]
    box.json("judge", "answers", box.write("named.json", answers))
    assert len(drafts_after(box, day=2)) == 1
    [check] = box.json("judge", "questions", "--kind", "drafts")
    assert "Since the last hit, 10 changes were merged" in check["prompt"]


def test_a_script_at_the_top_does_not_end_its_absence_from_the_packages(box):
    bare = {f"packages/{name}/package.json": json.dumps({"name": name}) for name in "ab"}
    git = repository(box, bare)
    missing = "ERR_PNPM_NO_SCRIPT  Missing script: check"
    drafts_after(box, *([ran(f"pnpm --filter {x} run check", missing, True)] for x in "aba"))
    assert not box.entry().stopped
    mended = {path: json.dumps({"name": path[9], "scripts": {"check": "tsc"}}) for path in bare}
    git.commit(mended, at=at(2))
    drafts_after(box, day=3)
    assert "has `check` now" in box.entry().stopped


def test_a_cheap_slip_gets_no_line_while_it_is_rare(box):
    repository(box)
    write_sessions(box, *[STUMBLES] * 3, day=1)
    assert (drafts_after(box, *[[ran("cat README.md")]] * 80, day=2), len(box.entries())) == ([], 1)
    assert len(drafts_after(box, STUMBLES, day=3)) == 1


def test_a_burst_of_slips_is_weighed_against_the_runs_before_it(box):
    repository(box)
    write_sessions(box, *[[ran("cat README.md")]] * 80, day=1)
    assert (drafts_after(box, *[STUMBLES] * 3, day=9), len(box.entries())) == ([], 1)


def test_an_instruction_file_is_found_whatever_its_case(box):
    git = Git(box.path)
    git("init", "-b", "main")
    git.commit({".claude/claude.md": "# Shop\n", **SCRIPTS}, at=at(-9))
    [draft] = drafts_after(box, *[STUMBLES] * 3)
    assert draft["files"] == [".claude/claude.md"]


def test_a_script_that_only_the_top_has_is_not_said_to_be_missing(box):
    repository(box, {f"packages/{x}/package.json": json.dumps({"name": x}) for x in "ab"})
    missing = "ERR_PNPM_NO_SCRIPT  Missing script: check"
    sessions = (
        [ran(f"pnpm --filter {x} run check", missing, True), ran("npx tsc --noEmit")] for x in "aba"
    )
    [draft] = drafts_after(box, *sessions)
    assert draft["guidance"].startswith("Run `pnpm run check` from the repository root")


UNCHECKED = [ran("make lint", "a.go:1:2: error is not wrapped (wrapcheck)", failed=True)]


def test_a_lint_rule_goes_with_the_code_style(box):
    text = "# Shop\n\n## Code style\n\n- Be brief.\n\n## Error pages\n\nPackages wrap errors.\n"
    repository(box, {"AGENTS.md": text})
    [draft] = drafts_after(box, *[UNCHECKED] * 3)
    assert " - Be brief.\n+- Wrap errors" in draft["diff"]


@pytest.mark.parametrize(
    ("rule", "line"),
    [("wrapcheck", "Always wrap errors with context."), ("errcheck", "Handle all errors.")],
)
def test_a_lint_rule_that_is_asked_for_in_other_words_gets_no_line(box, rule, line):
    repository(box, {"AGENTS.md": f"# Shop\n\n- {line}\n"})
    failed = [ran("make lint", f"a.go:1:2: not so ({rule})", failed=True)]
    assert (drafts_after(box, *[failed] * 3), len(box.entries())) == ([], 1)


def test_only_the_three_commonest_lint_rules_are_drafted_until_one_is_settled(box):
    repository(box)
    hits = {"wrapcheck": 6, "goconst": 5, "noctx": 4, "thelper": 3}
    failed = {x: [ran("make lint", f"a.go:1:2: not so ({x})", failed=True)] for x in hits}
    drafts = drafts_after(box, *[failed[rule] for rule, runs in hits.items() for _ in range(runs)])
    assert sorted(draft["runs"] for draft in drafts) == [4, 5, 6]
    commonest = max(box.entries(), key=lambda entry: entry.evidence.signal_count)
    box.json("registry", "wont-fix", commonest.entry_id, "--reason", "It is meant.")
    assert sorted(draft["runs"] for draft in drafts_after(box, day=2)) == [3, 4, 5]


def test_advice_about_a_command_goes_where_agents_are_given_that_command(box):
    text = "# Shop\n\n## Reviews\n\nRead `gh pr diff`.\n\nThen reply.\n\n## Commands\n\n`gh auth`\n"
    repository(box, {"AGENTS.md": text})
    failed = ran("gh pr diff --stat", "unknown flag: --stat", failed=True)
    [draft] = drafts_after(box, *[[failed, ran("gh pr diff --name-only")]] * 3)
    assert re.search(r"Read `gh pr diff`.\n[ +]\n\+There is no `--stat`", draft["diff"])


@pytest.mark.parametrize(
    ("path", "on", "off", "output"),
    [
        (".golangci.yaml", "linters: {enable: [dupl]}", "linters: {}", "a.go:1:2: twice (dupl)"),
        (
            ".golangci.yml",
            "linters: {default: all}",
            "linters: {default: all, disable: [dupl]}",
            "a.go:1:2: twice (dupl)",
        ),
        ("ruff.toml", 'ignore = ["E402"]', 'ignore = [\n"E501"]', "a.py:2:1: E501 too long"),
        ("pyproject.toml", "lint.ignore = []", 'lint.ignore = ["E501"]', "a.py:2:1: E501 too long"),
        (".markdownlint.json", "{}", '{"MD040": false}', "a.md:3 MD040/fenced-code-language No"),
    ],
)
def test_turning_a_lint_rule_off_is_the_teams_own_fix(box, path, on, off, output):
    git = repository(box, {path: on})
    assert len(drafts_after(box, *[[ran("make lint", output, failed=True)]] * 3)) == 1
    git.commit({path: off}, at=at(2))
    assert drafts_after(box, day=3) == []
    assert box.entry().resolution.commit == git("rev-parse", "HEAD")


def test_a_map_of_the_folders_that_misleads_is_shown_and_not_contradicted(box):
    files = {"AGENTS.md": "# Shop\n\n## In `cmd/`\n\n- `cli/verbs`: commands\n", "cmd/cli/a.go": ""}
    repository(box, files)
    missing = ran("/app/cmd/cli/verbs/a.go", "File does not exist.", True, "Read")
    listing = ran("ls cmd/cli/verbs", "ls: cmd/cli/verbs: No such file or directory", True)
    found = ran("/app/cmd/cli/a.go", tool="Read")
    [question] = drafts_after(box, *[[listing, missing, found]] * 3)
    assert (question["diff"], question["contradicted"][0]["number"]) == ("", 5)


def test_a_model_is_told_when_the_team_took_the_remedy_out(box):
    git = repository(box, {"AGENTS.md": RULE})
    git.commit({"AGENTS.md": "# Shop\n"}, at=at(2))
    drafts_after(box, *[STUMBLES] * 3)
    [question] = box.json("judge", "questions", "--kind", "drafts")
    assert "the team took `npm run check` out" in question["prompt"]


def test_a_code_sample_that_shares_a_phrase_with_the_remedy_is_no_fix(box):
    git = repository(box)
    git.commit({"AGENTS.md": "# Shop\n\n```go\nif err != nil {\n\tlog(err)\n}\n```\n"}, at=at(2))
    swallowed = ran("make lint", "a.go:1:2: error is not nil but it returns nil (nilerr)", True)
    [draft] = drafts_after(box, *[[swallowed]] * 3)
    assert (box.entry().resolution.commit, draft["kind"]) == (None, "pr")


def test_a_line_that_lists_the_right_way_beside_the_wrong_one_does_not_say_it(box):
    repository(box, {"AGENTS.md": "# Shop\n\n`os.Chdir()`/`t.Chdir()` rule out parallel tests.\n"})
    [request] = box.json("scan", write_sessions(box, *map(told, WISHES), day=1))["requests"]
    line = "Use `t.Chdir()` rather than `os.Chdir()` in tests."
    box.json("groups", "confirm", request["group_id"], "--line", line)
    assert [draft["guidance"].strip() for draft in drafts_after(box, CLEAN)] == [line]


@pytest.mark.parametrize(
    ("rule", "is_the_fix"),
    [
        ("Whenever you bump the version in `package.json`, regenerate the schema.", False),
        ("Raise the version in `package.json` before you push a finished change.", True),
    ],
)
def test_another_rule_about_the_same_file_is_not_the_teams_own_fix(box, rule, is_the_fix):
    git = repository(box)
    [request] = box.json("scan", write_sessions(box, *map(told, WISHES), day=1))["requests"]
    line = "Before pushing a finished change, bump the version in `package.json`."
    box.json("groups", "confirm", request["group_id"], "--line", line)
    git.commit({"AGENTS.md": f"# Shop\n\n- {rule}\n"}, at=at(2))
    drafts = drafts_after(box, CLEAN, day=3)
    assert (bool(box.entry().resolution.commit), not drafts) == (is_the_fix, is_the_fix)


def test_a_question_does_not_quote_a_script_that_has_gone(box):
    repository(box, {"AGENTS.md": "# Shop\n\nLeave linting to CI.\n"})
    calls = [
        ran("pnpm run lint", "ERR_PNPM_NO_SCRIPT  Missing script: lint", True),
        ran("pnpm lint:all"),
    ]
    [question] = drafts_after(box, *[calls] * 3)
    assert (question["diff"], "has no `lint:all`" in question["body"]) == ("", True)
    answer(box, declined="contradicted", line="AGENTS.md:3", explanation="Who should lint?")
    [question] = drafts_after(box, day=2)
    fix = question["body"].partition("Proposed fix")[2]
    assert ("Leave linting" in fix, "lint:all" in fix) == (True, False)


@pytest.mark.parametrize(("rules", "questions"), [("", 0), ("Run `/opt/kit/go.sh`.\n", 1)])
def test_a_file_outside_the_repository_is_a_question_only_if_a_line_misleads(box, rules, questions):
    repository(box, {"AGENTS.md": f"# Shop\n\n{rules}"})
    calls = [
        ran("/opt/kit/go.sh", "File does not exist.", True, "Read"),
        ran("/opt/kit/bin/go.sh", tool="Read"),
    ]
    for user in ("ann", "bob", "cy"):
        folder = write_sessions(box, calls, day=1, folder=f"projects/{user}")
        [file] = folder.iterdir()
        file.write_text(file.read_text().replace('"/app"', f'"/home/{user}/app"'))
    assert (len(drafts_after(box)), len(box.entries())) == (questions, 1)


@pytest.mark.parametrize(
    ("body", "is_advised"),
    [
        ("tsc -b", True),
        ("pnpm --filter './packages/*' exec tsc", True),
        ("pnpm --filter a exec tsc && pnpm --filter b exec tsc", True),
        ("pnpm --filter a exec tsc", False),
    ],
)
def test_a_script_at_the_top_is_advised_only_if_it_covers_those_packages(box, body, is_advised):
    bare = {f"packages/{name}/package.json": json.dumps({"name": name}) for name in "ab"}
    repository(box, bare | {"package.json": json.dumps({"scripts": {"typecheck": body}})})
    missing = "ERR_PNPM_NO_SCRIPT  Missing script: typecheck"
    sessions = [
        [ran(f"pnpm --filter {x} run typecheck", missing, True), ran("npx tsc --noEmit")]
        for x in "aba"
    ]
    [draft] = drafts_after(box, *sessions)
    assert ("from the repository root" in draft["diff"], bool(draft["diff"])) == (is_advised,) * 2
