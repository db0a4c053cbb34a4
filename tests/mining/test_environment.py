import pytest

from tests.support.transcripts import failing, found_in, ran, result

NO_JQ = "jq is not installed"
NO_PERMISSION = "Bash needs a permission that the agent was not granted"


@pytest.mark.parametrize(
    ("output", "note"),
    [
        ("Exit code 127\n/bin/bash: line 1: jq: command not found", NO_JQ),
        ("(eval):1: command not found: jq", NO_JQ),
        ('exec: "jq": executable file not found in $PATH', NO_JQ),
        ("Error: spawn jq ENOENT", NO_JQ),
        ("/bin/sh: 1: jq: not found", NO_JQ),
        ("./build.sh: 12: jq: not found", NO_JQ),
        ("/usr/bin/env: ‘jq’: No such file or directory", NO_JQ),
        ("'jq' is not recognized as an internal or external command,", NO_JQ),
        ("/usr/bin/python3: No module named pytest", "pytest is not installed"),
        (
            "Claude requested permissions to use Bash, but you haven't granted it yet.",
            NO_PERMISSION,
        ),
        (
            "mkdir: cannot create directory ‘/opt/x’: Permission denied",
            "Permission denied on /opt/x",
        ),
        ("EACCES: permission denied, open '/home/kim/.npm'", "Permission denied on ~/.npm"),
        (
            "git@example.com: Permission denied (publickey).",
            "No SSH key is accepted by example.com",
        ),
        (
            "Permission for this action was denied by the Claude Code auto mode classifier",
            NO_PERMISSION,
        ),
        ("Error: DEPLOY_TOKEN is not set", "The credential DEPLOY_TOKEN is not set"),
        ("Unable to locate credentials.", "AWS credentials are missing or expired"),
        ("curl: (6) Could not resolve host: api.example.com", "api.example.com is unreachable"),
        ("getaddrinfo ENOTFOUND api.example.com", "api.example.com is unreachable"),
        ("Cannot connect to the Docker daemon at unix://x", "The Docker daemon cannot be reached"),
    ],
)
def test_what_the_environment_caused_gets_one_wording(output, note):
    [seen] = found_in(ran("./check", output, failed=True))
    assert (seen.note, seen.kind.dimension) == (note, "environment_blockers")


@pytest.mark.parametrize(
    "output",
    [
        "cat: notes.txt: No such file or directory",
        "FAILED test_net.py - Could not resolve host: example.com\n1 failed, 3 passed",
        "The user doesn't want to proceed with this tool use. They said jq: command not found",
        "String to replace not found in file.\nString: print('jq: command not found')",
        "<tool_use_error>String to replace not found in file.\nString: gh auth login",
        "ModuleNotFoundError: No module named 'my_app'",
    ],
)
def test_failing_tests_refusals_and_the_agents_own_mistakes_are_no_blockers(output):
    found = found_in(failing(output))
    assert [seen for seen in found if seen.kind.dimension == "environment_blockers"] == []


def test_an_unknown_tool_is_named():
    output = "<tool_use_error>Error: No such tool available: mcp__wiki__find</tool_use_error>"
    [seen] = found_in(failing([{"type": "text", "text": output}]))
    assert seen.name == "mcp__wiki__find"


def test_reading_about_an_error_is_not_meeting_it():
    assert found_in([result("bash: jq: command not found", is_error=False)]) == []
    assert found_in(ran("cat ci.log | tail", "Step 3\nsh: 1: jq: not found")) == []
