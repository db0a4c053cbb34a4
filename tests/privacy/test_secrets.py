import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signalbox.privacy import mask_secrets, mask_secrets_in

# Assembled here so that no scanner takes this file for a leak.
BODY = "aB3dE6gH9" * 4
KEY_HEAD = "-----BEGIN RSA " + "PRIVATE KEY-----"
TOKENS = [
    "ghp_" + BODY,
    "github_pat_11A_" + BODY,
    "glpat-" + BODY,
    "AKIA" + "A1B2C3D4" * 2,
    "AIza" + BODY[:35],
    "xoxb-" + "1234-5678-" + BODY,
    "sk-ant-" + "api03-" + BODY,
    "sk-" + BODY,
    "sk_live_" + BODY,
    "npm_" + BODY,
    "hf_" + BODY,
    "pypi-Ag" + BODY * 2,
    f"SG.{BODY}.{BODY}",
    "dckr_pat_" + BODY,
    f"eyJ{BODY}.eyJ{BODY}.{BODY}",
    f"{KEY_HEAD}\n{BODY}\n{BODY}==\n-----END RSA PRIVATE KEY-----",
    f"{KEY_HEAD}\\n{BODY}\\n{BODY}",
]


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:8])
def test_known_formats_are_masked_and_the_sentence_stays(token):
    assert mask_secrets(f"It failed with {token} again") == "It failed with [secret] again"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("postgres://app:{}@db:5432/main", "p@ss:w0rd"),
        ("redis://:{}@cache", "hunter"),
        ("postgres://app:{}@db", "pa/ss1"),
        ("DB_PASSWORD_PROD={} was refused", "Xy7hunter22"),
        ("SECRET_KEY_BASE={}", "9f3c1b7e5a"),
        ("STRIPE_KEY={}", "a1b2c3d4e5"),
        ("https://{}@git.example.com/x", BODY),
        ("export DB_PASSWORD={} first", "hunter"),
        ("DB_PASS={}", "hunter"),
        ("AWS_SECRET_ACCESS_KEY = {}", "wJal/K7MD+bPx"),
        ('{{"apiKey": "{}", "n": 1}}', "two words"),
        ('{{\\"password\\": \\"{}\\"}}', "hunter"),
        ("Server=db;Pwd={};User Id=sa", "hunter"),
        ("GET /x?access_token={}&page=2", "abcdef"),
        ("password: {}", "hunter"),
        ("with password: {}, it works.", "hunter2"),
        ("the password is {}.", "hunter2"),
        ("X-Api-Key: {} was refused", "9f8e7d6c5b4a"),
        ("login --password {} --quiet", "hunter2"),
        ("token={} then", "x1" * 600),
        ("Authorization: Bearer {}", "abc123"),
        ("authorization: basic {}", "dXNlcjpwYXNz"),
        ("sent Bearer {}.", BODY),
        ("curl -s -u kim:{} host", "hunter"),
        ("https://hooks.slack.com/services/{}", f"T0/B0/{BODY}"),
        ("https://a.example/b?sv=1&sig={}&x=1", BODY),
    ],
    ids=lambda value: value[:24],
)
def test_a_secret_is_recognised_by_its_place(template, secret):
    assert mask_secrets(template.format(secret)) == template.format("[secret]")


@pytest.mark.parametrize(
    "text",
    [
        "Upgrade to 2.14.1 for CVE-2021-44228, see 3f2a9c1d5e7b8a6f4c3d2e1f0a9b8c7d6e5f4a3b",
        "The token: expired after an hour",
        "No password: the guide does not say where it is",
        "The token is short-lived and the password is rotated",
        "max_tokens=4096 and token_count=12",
        "GITHUB_TOKEN=$GH_PAT or token: ${{ secrets.DEPLOY }} or api_key=<your key>",
        "Missing secret: NPM_TOKEN",
        "needs id-token: write",
        "Bearer authentication is undocumented; send Authorization: Bearer token",
        "task-runner-configuration-for-the-monorepo and sk-learn",
        "npm_config_registry is ignored",
        "PWD=/srv/app at http://localhost:8080/a@b",
        "first pass: 42 of 42, bypass=true",
        "if token == expected, or Token::new",
        "The --token flag is undocumented",
    ],
)
def test_talk_about_secrets_keeps_its_meaning(text):
    assert mask_secrets(text) == text


def test_values_are_masked_by_their_key_at_any_depth():
    value = {
        "env": [{"DB_PASSWORD": "hunter", "tokens_in": "12", "token": None}],
        TOKENS[0]: [TOKENS[1]],
    }
    assert mask_secrets_in(value) == {
        "env": [{"DB_PASSWORD": "[secret]", "tokens_in": "12", "token": None}],
        "[secret]": ["[secret]"],
    }


PIECES = [
    "password",
    "token",
    "=",
    ": ",
    " ",
    '"',
    "\n",
    "://",
    "@",
    ":",
    "a1",
    "word",
    "Bearer ",
    ".",
    TOKENS[0],
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_masking_twice_changes_nothing(text):
    masked = mask_secrets(text)
    assert TOKENS[0] not in masked
    assert mask_secrets(masked) == masked


def test_numbers_and_whole_tables_can_be_secrets():
    given = {"password": 12345678, "token": 1200, "secrets": {"db": "hunter"}}
    assert mask_secrets_in(given) == {
        "password": "[secret]",
        "token": 1200,
        "secrets": {"db": "[secret]"},
    }
    harmless = "TOKEN_FILE=token2.json PRIMARY_KEY=order_id http://localhost:3000/@vite/client"
    assert mask_secrets(harmless) == harmless
