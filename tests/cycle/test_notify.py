import json
import logging
import re
import shutil

import pytest

from signalbox.cycle.notify import period_end, send_notifications
from signalbox.inbox.escalation_actions import resolve
from signalbox.inbox.escalation_queries import open_escalations
from signalbox.model.report import Period
from signalbox.reports.notifications import Message, inert
from signalbox.settings import load_settings
from signalbox.store import outbox
from tests.support.box import TESTER, Box
from tests.support.pages import register
from tests.support.signals import at, escalation, scoring
from tests.support.webhook import SECRET, Webhook

NOISY = (
    "<!channel> <@U012> <at>Kim</at> @everyone #general [win](prize.example) "
    "<https://a.example/x|docs> see prize.example or kim@example.com"
)


def notify(box, *urls, more=""):
    box.configure(f"[notifications]\nurls = {json.dumps(urls)}\n{more}")


def send(box, day):
    return send_notifications(box.home, at(day))


def waiting(box):
    with box.home.store.read() as db:
        return outbox.waiting(db, "notify")


def test_a_cycles_news_is_one_message_sent_once(any_box, webhook):
    notify(any_box, webhook.url, more='[server]\npublic_url = "https://signalbox.example.com"')
    any_box.send([escalation(1, severity=level) for level in ("high", "critical", "medium")])
    entry = register(any_box, "Key rotation is undocumented", "HIGH")
    register(any_box, "Not urgent", "MEDIUM")

    assert send(any_box, 4) == send(any_box, 5) == []

    assert webhook.titles == ["Signalbox: 2 urgent escalations and 1 new pattern"]
    assert webhook.messages[0]["message"].splitlines() == [
        "• Escalation, critical, from builder: Two plans conflict",
        "• Escalation, high, from builder: Two plans conflict",
        f"• New, HIGH, {entry.entry_id}: Key rotation is undocumented (3 runs)",
        "https://signalbox.example.com/inbox",
    ]


def test_cycles_tell_of_a_critical_entry_and_of_a_fix_that_did_not_hold(box, webhook):
    notify(box, webhook.url)
    box.run(2, scoring(1, [2] * 5))
    box.move("start", 3)
    box.move("complete", 3)
    box.run(5, scoring(4, [2] * 5))
    box.run(6)
    assert webhook.titles == ["Signalbox: 1 new pattern", "Signalbox: 1 fix that did not hold"]


def test_turning_notifications_on_sends_no_backlog(box, webhook):
    box.send([escalation(1, severity="critical")])
    register(box, "Old news", "HIGH")
    send(box, 4)
    notify(box, webhook.url)
    send(box, 5)
    assert webhook.messages == waiting(box) == []


def test_a_channel_that_fails_is_tried_again_and_the_others_hear_nothing_twice(any_box, webhook):
    with Webhook() as down:
        down.status = 503
        notify(any_box, webhook.url, down.url)
        register(any_box, "First", "HIGH")
        [warning] = send(any_box, 4)
        assert "URL 2 (JSON) answered with status 503" in warning
        down.status = 200
        assert send(any_box, 4.0001) == [warning], "its retry has not come yet"
        register(any_box, "Second", "HIGH")
        assert send(any_box, 5) == []
    assert webhook.titles == ["Signalbox: 1 new pattern"] * 2
    assert down.titles == ["Signalbox: 2 new patterns"]


def test_a_corrected_url_gets_what_is_still_news(box, webhook):
    notify(box, "jsno://127.0.0.1/typo")
    box.send([escalation(1, severity="high", reason=reason) for reason in ("Settled", "Waiting")])
    assert "not one that Apprise can use" in send(box, 2)[0]
    [settled] = [e for e in open_escalations(box.home).items if e.cause == "Settled"]
    resolve(box.home, [settled.signal_id], actor=TESTER)
    notify(box, webhook.url)
    send(box, 3)
    assert [m["message"] for m in webhook.messages] == ["• Escalation, high, from builder: Waiting"]


def test_a_dead_channel_is_given_up_aloud(box, webhook, monkeypatch):
    monkeypatch.setattr("signalbox.cycle.notify._MOST_ATTEMPTS", 2)
    webhook.status = 404
    notify(box, webhook.url)
    register(box, "Unheard", "HIGH")
    send(box, 4)
    assert send(box, 5) == ["Gave up on 1 notification after 2 attempts."]
    assert waiting(box) == []


def test_a_url_reaches_no_log_warning_or_row(box, webhook, caplog, capsys):
    caplog.set_level(logging.DEBUG)
    webhook.status = 500
    unusable = [f"nosuch://127.0.0.1/{SECRET}", SECRET, f"{webhook.url}?method={SECRET}"]
    notify(box, webhook.url, *unusable)
    register(box, "Anything", "HIGH")
    said = [send(box, 4), waiting(box), box.cli("doctor", "--offline", "--notify").output]
    assert "status 500" in str(said)
    assert SECRET not in str([*said, caplog.text, capsys.readouterr(), box.home.settings])


def test_agents_words_mention_nobody_and_link_nowhere(box, webhook):
    notify(box, webhook.url)
    box.send([escalation(1, severity="high", reason=NOISY, agent_name="<!here>")])
    send(box, 2)
    text = webhook.messages[0]["message"]
    assert "channel" in text
    assert not re.search(r"[<>]|[@#]\w|\]\(|://|\w\.example|kim", text)


def test_a_secret_is_masked_before_the_line_is_cut(home):
    token = "ghp_" + "a1B2c3" * 6
    assert inert(f"The token {token} leaked", home.sanitise, 24) == "The token [secret] leak…"


def test_a_flood_is_one_short_message_with_room_for_entries(box, webhook):
    notify(box, webhook.url)
    box.send([escalation(1, severity="high", reason="why " * 200) for _ in range(50)])
    register(box, "Still told", "HIGH")
    send(box, 4)
    [message] = webhook.messages
    assert message["title"] == "Signalbox: 50 urgent escalations and 1 new pattern"
    assert message["message"].endswith("Still told (3 runs)\n… and 41 more")


def test_a_body_keeps_whole_lines_and_its_link():
    message = Message("t", ["a" * 20, "b" * 20, "c" * 20], 1, "link")
    assert message.body(40) == "a" * 20 + "\n… and 3 more\nlink"


@pytest.mark.parametrize(
    ("period", "day", "end"),
    [("day", 3.2, 2.25), ("day", 3.25, 3.25), ("week", 8.2, 1.25), ("week", 8.3, 8.25)],
)
def test_periods_end_at_the_hour_and_weeks_on_monday(period, day, end):
    assert period_end(Period(period), at(day), 6) == at(end)  # Day 1 is a Monday.


def test_each_digest_goes_once(box, webhook):
    notify(box, webhook.url, more='digests = ["day", "week"]\nescalations = "off"')
    box.send([escalation(6, severity="critical")])
    for day in (6.5, 7.1, 7.5, 7.6, 8.5):
        box.run(day)
    daily, weekly = "Signalbox: daily digest", "Signalbox: weekly digest"
    assert webhook.titles == [daily, daily, weekly]
    assert "Escalations waiting: 1" in webhook.messages[0]["message"]


def test_a_job_that_keeps_only_the_registry_files_repeats_nothing(tmp_path, webhook):
    box = Box(tmp_path / "job")
    notify(box, webhook.url, more='digests = "day"')
    signals = [escalation(1, severity="high"), *scoring(1, [2] * 5)]
    for day in (1.5, 2.5, 2.6):
        box.run(day, signals)
        box.close()
        shutil.rmtree(box.path / ".signalbox")
    first = "Signalbox: 1 urgent escalation and 1 new pattern"
    assert webhook.titles == [first, "Signalbox: daily digest"]


@pytest.mark.parametrize("given", ["a://x,y b://z", "a://x,y, b://z\n", '["a://x,y", "b://z"]'])
def test_urls_in_the_environment(box, monkeypatch, given):
    monkeypatch.setenv("SIGNALBOX_NOTIFICATIONS__URLS", given)
    urls = load_settings(box.path).notifications.urls
    assert [url.get_secret_value() for url in urls] == ["a://x,y", "b://z"]


def test_urls_in_a_file_and_nothing_lost_while_it_is_missing(box, webhook):
    box.configure('[notifications]\nurls_file = "channels.txt"')
    register(box, "Kept", "HIGH")
    assert "`notifications.urls_file` cannot be read" in send(box, 4)[0]
    box.write("channels.txt", f"# On call\r\n\r\n {webhook.url} \r\n".encode("utf-16"))
    assert send(box, 5) == []
    assert len(webhook.messages) == 1
