import pytest

from signalbox.mining import remedy as remedies
from signalbox.mining.families import families_of
from signalbox.mining.rules import rules_of
from signalbox.model.observation import StoredObservation
from tests.support.transcripts import assistant, call, found_in, ran, result

NO_LINT = 'npm error Missing script: "lint"'
REJECTED = "a.md:12 MD040/fenced-code-language Fenced code blocks should have a language"


def failed(command, output):
    return ran(command, output, failed=True)


def missing(path, hint=""):
    return ran(f"/app/{path}", f"File does not exist.{hint}", failed=True, tool="Read")


def opened(path):
    return ran(f"/app/{path}", tool="Read")


def observed(*sessions):
    return [
        StoredObservation("shop", f"run-{number}", "claude-code", seen)
        for number, calls in enumerate(sessions)
        for seen in found_in(*calls)
    ]


def remedy_of(found):
    return remedies.remedy_of(found, rules_of())


def summaries(*sessions):
    by_text = {}
    for one in observed(*sessions):
        by_text.setdefault(one.seen.text_id, []).append(one)
    return [family.summary for family in families_of(by_text, 3)]


@pytest.mark.parametrize(
    ("calls", "instruction"),
    [
        (
            [failed("npm run lint", NO_LINT), ran("npm run"), ran("npm run check")],
            "Run `npm run check`; there is no `lint` script.",
        ),
        (
            [failed("python a.py", "sh: 1: python: not found"), ran("python3 a.py")],
            "Use `python3`; `python` is not on the PATH.",
        ),
        (
            [failed("rg price src", "sh: 1: rg: not found"), ran("grep -r price src")],
            "Use `grep -r`; `rg` is not on the PATH.",
        ),
        (
            [failed("pytest a", "sh: 1: pytest: not found"), ran("uv run pytest b")],
            "Use `uv run pytest`; `pytest` is not on the PATH.",
        ),
        (
            [failed("pnpm tsc", "sh: 1: tsc: not found"), ran("pnpm install"), ran("pnpm tsc")],
            "If `tsc` is not found, run `pnpm install` first.",
        ),
        (
            [failed("helm list --full", "Error: unknown flag: --full"), ran("helm list --all")],
            "There is no `--full` option for `helm list`; use `helm list --all`.",
        ),
        (
            [missing("ci.yml", " Did you mean ci.yaml?"), opened("a.md"), opened("ci.yaml")],
            "Use `ci.yaml`; there is no `ci.yml`.",
        ),
        (
            [
                failed("prettier --check .", "Code style issues found"),
                ran("prettier --write src/a.ts"),
            ],
            "Run `prettier --write` on the files that you change before you lint or commit.",
        ),
    ],
)
def test_the_instruction_is_made_of_what_worked(calls, instruction):
    assert remedy_of(observed(calls)).instruction == instruction


@pytest.mark.parametrize(
    "calls",
    [
        [failed("npm run lint", NO_LINT), ran("npm run test")],
        [failed("npm run lint", NO_LINT), failed("npm run check", "Error: no config")],
        [
            failed("mise run lint", "a.go:1:2: odd (someRule)\na.go:1:2: odd (rare)"),
            ran("mise run test"),
        ],
        [missing("src/util.py"), opened("src/cart.py")],
        [failed("npm run build", 'npm error Missing script: "build"'), ran("rm -rf build")],
        [failed("npm run lint", NO_LINT), ran("git add lint.json")],
        [failed("npm run lint", NO_LINT), ran("npm run check | tail", "Missing script: check")],
        [failed("bat a.py", "sh: 1: bat: not found"), ran("rm a.py")],
        [failed("bat a.py", "sh: 1: bat: not found"), ran("black a.py")],
        [failed("helm show x", 'Error: unknown command "show" for "helm"'), ran("helm delete x")],
        [failed("helm up --full", "Error: unknown flag: --full"), ran("helm up --force")],
        [missing(".env"), opened(".env.example")],
        [missing("packages/api/cart.ts"), opened("packages/web/cart.ts")],
    ],
)
def test_a_later_call_that_does_another_job_is_not_what_worked(calls):
    assert remedy_of(observed(calls)[:1]).worked is None


def test_a_guess_is_believed_once_two_runs_agree():
    calls = [missing("src/util.py"), opened("src/helpers.py")]
    assert remedy_of(observed(calls, calls)).worked == "src/helpers.py"


def test_getting_around_a_check_is_told_and_never_advised():
    [one] = observed([failed("git commit -m x", REJECTED), ran("git commit --no-verify -m x")])
    assert (one.seen.worked, one.seen.bypass) == (None, "git commit --no-verify -m x")
    assert "MD040" in remedy_of([one]).instruction


def test_the_cost_runs_from_the_failure_to_what_worked():
    def after(seconds, calls, tokens):
        calls[0]["message"]["usage"]["output_tokens"] = tokens
        return [line | {"timestamp": f"2026-04-01T00:00:{seconds:02}Z"} for line in calls]

    [seen] = found_in(
        after(0, failed("npm run lint", NO_LINT), 10),
        after(20, ran("npm run"), 5),
        after(45, ran("npm run check"), 900),
    )
    assert dict(seen.cost) == {"calls": 2, "tokens": 15, "seconds": 45}


def test_wrong_paths_are_one_problem_only_when_one_fact_settles_them():
    assert summaries([missing("src/a.py")], [missing("src/b.py")], [missing("src/c.py")]) == []
    assert summaries([missing("lib")], [missing("lib/a.py")]) == ["There is no `lib`"]
    sought = [[missing(f"t/{name}.py"), opened("t/rig.py")] for name in ("util", "helpers")]
    assert summaries(*sought) == ["Agents look for `t/rig.py` under names that do not exist"]


def test_rare_wrong_options_of_one_command_join_and_a_recurring_one_stands_alone():
    def wrong(flag):
        return [failed(f"helm list {flag}", f"Error: unknown flag: {flag}")]

    assert len(summaries(wrong("--full"), wrong("--wide"))) == 1
    assert summaries(*[wrong("--full")] * 3, *[wrong("--wide")] * 3) == []


def test_what_is_not_about_the_repository_is_personal_or_no_instruction():
    remedy = remedy_of(observed([failed("rm *.tmp", "zsh:1: no matches found: *.tmp")]))
    assert (remedy.is_personal, "nonomatch" in remedy.tip) == (True, True)
    at_home = [failed("./a.sh", "zsh:1: no such file or directory: ./a.sh"), ran("~/bin/a.sh")]
    assert (remedy_of(observed(at_home)).worked, remedy_of(observed(at_home)).instruction) == (
        "~/bin/a.sh",
        None,
    )


def test_a_guessed_repository_is_named_once_two_runs_found_it():
    wrong = failed(
        "gh pr view 1 -R acme-co/shop", "Could not resolve to a Repository with the name"
    )
    calls = [wrong, ran("gh pr view 1 -R acme/shop")]
    assert "`acme/shop`" in remedy_of(observed(calls, calls)).instruction


def test_a_secret_given_to_a_tool_is_masked_by_its_name():
    given = {"note": "x" * 200, "password": "tulip horse"}
    [seen] = found_in([assistant(call("mcp__db__open", **given)), result("connection refused")])
    assert "tulip" not in seen.model_dump_json()
