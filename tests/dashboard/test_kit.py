import csv
import io
import threading

import pytest

from signalbox.dashboard import jobs, tables, text
from signalbox.errors import SignalboxError
from tests.support.pages import finish
from tests.support.signals import at


def test_an_export_holds_formulas_as_text_and_numbers_as_numbers():
    rows = [{"=heading": "=SUM(A1)", "Gap": -1.5, "When": at(0), "Skills": ("@a", "é"), "No": None}]
    exported = tables.to_csv(rows).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(exported))) == [
        ["'=heading", "Gap", "When", "Skills", "No"],
        ["'=SUM(A1)", "-1.5", "2026-03-01T00:00:00Z", "'@a, é", ""],
    ]


def test_chart_text_holds_no_markup_but_our_line_breaks():
    assert text.for_chart("<b>one</b> %{x}", wrap=10) == "&lt;b&gt;one&lt;/b&gt;<br>%&#123;x}"


def test_a_job_runs_once_however_often_it_is_started(home):
    may_end = threading.Event()

    def work(progress):
        progress("Reading", 1, 2)
        may_end.wait()
        return "first"

    job = jobs.start(home, "reading", work)
    assert jobs.start(home, "reading", lambda progress: "second") is job
    may_end.set()
    finish("reading")
    assert (job.running, job.result, job.stage) == (False, "first", "Reading")


@pytest.mark.parametrize(
    ("failure", "shown"), [(SignalboxError("No model"), "No model"), (KeyError("x"), "KeyError")]
)
def test_a_failed_job_ends_and_says_why(home, failure, shown):
    def work(progress):
        raise failure

    job = jobs.start(home, "failing", work)
    finish("failing")
    assert not job.running
    assert shown in job.error
