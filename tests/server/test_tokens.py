from datetime import timedelta

import pytest

from signalbox.access.tokens import create_token, list_tokens, revoke_token, valid_token
from signalbox.errors import NotAllowedError
from signalbox.model.access import Scope
from signalbox.model.actor import Actor, Role
from signalbox.server.gate import RateLimiter
from tests.support.box import TESTER
from tests.support.signals import at


def test_a_token_works_until_it_is_revoked_and_its_name_is_then_free(any_box):
    made = any_box.json("tokens", "create", "ci", "--scopes", "write, READ", "--workspace", "shop")
    token = valid_token(any_box.home, made["secret"])
    assert (token.scopes, token.workspaces) == (("write", "read"), ("shop",))
    assert "in use" in any_box.cli("tokens", "create", "ci").stderr

    assert any_box.json("tokens", "revoke", "ci")["revoked_at"]
    assert valid_token(any_box.home, made["secret"]) is None
    again = any_box.json("tokens", "create", "ci")
    assert any_box.json("tokens", "revoke", "ci")["token_id"] == again["token_id"]


def test_the_secret_is_shown_once_and_stored_nowhere(box):
    secret = box.json("tokens", "create", "ci")["secret"]
    listed, mistaken = box.cli("tokens", "list"), box.cli("tokens", "revoke", secret)
    assert "ci" in listed.stdout
    assert mistaken.exit_code == 1
    assert secret not in listed.stdout + mistaken.stderr + str(box.json("tokens", "list"))
    files = [path for path in box.path.rglob("*") if path.is_file()]
    assert not [path for path in files if secret.encode() in path.read_bytes()]


def test_a_token_expires(home):
    lasts = timedelta(days=2)
    _, secret = create_token(home, "ci", scopes=[Scope.READ], lasts=lasts, actor=TESTER, at=at(1))
    assert valid_token(home, secret, at(2))
    assert valid_token(home, secret, at(3)) is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ci", "--scopes", "approve"], "not one of"),
        (["ci", "--scopes", ","], "needs a scope"),
        (["ci", "--workspace", " "], "cannot be empty"),
        (["ci", "--scopes", "write,judge"], "--all-workspaces"),
        (["ci", "--workspace", "shop", "--all-workspaces"], "not both"),
        (["ci", "--per-minute", "0"], "requests a minute"),
        (["ci", "--expires", "soon"], "not a duration"),
        (["![x](y)"], "A token's name"),
    ],
)
def test_a_bad_request_makes_no_token(box, arguments, message):
    assert message in box.cli("tokens", "create", *arguments).stderr
    assert box.json("tokens", "list") == []


def test_only_admins_manage_tokens(home):
    reviewer = Actor("reviewer", Role.REVIEWER)
    with pytest.raises(NotAllowedError):
        create_token(home, "ci", scopes=[Scope.READ], actor=reviewer)
    with pytest.raises(NotAllowedError):
        revoke_token(home, "ci", actor=reviewer)
    with pytest.raises(NotAllowedError):
        list_tokens(home, actor=reviewer)


def test_the_rate_limit_allows_a_minute_of_requests_at_once_and_refills():
    limiter = RateLimiter()
    assert [limiter.take("a", 2, clock=0) for _ in range(3)] == [0, 0, 30]
    assert limiter.take("b", 2, clock=0) == 0
    assert limiter.take("a", 2, clock=15) == 15
    assert limiter.take("a", 2, clock=30) == 0
    assert [limiter.take("a", 2, clock=9000) for _ in range(3)] == [0, 0, 30]


@pytest.mark.parametrize(
    ("options", "workspaces"),
    [([], ["home"]), (["--all-workspaces"], []), (["--scopes", "metrics"], [])],
)
def test_a_new_token_is_for_the_homes_workspace(box, options, workspaces):
    assert box.json("tokens", "create", "ci", *options)["workspaces"] == workspaces
