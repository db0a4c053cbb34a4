"""Schemathesis makes requests from our OpenAPI schema, and holds the answers to it."""

import os

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import checks
from schemathesis.specs.openapi import checks as openapi

from signalbox.model.access import Scope
from tests.support.serving import in_thread
from tests.support.signals import escalation

EXAMPLES = int(os.environ.get("TEST_API_EXAMPLES", "5"))
CHECKS = [
    checks.not_a_server_error,
    openapi.status_code_conformance,
    openapi.content_type_conformance,
    openapi.response_schema_conformance,
]


def test_no_request_gets_an_answer_outside_the_schema(any_box):
    any_box.run(2, [escalation(1)])
    scopes = ",".join(Scope)
    made = any_box.json(
        "tokens",
        "create",
        "fuzz",
        "--all-workspaces",
        "--scopes",
        scopes,
        "--per-minute",
        "1000000",
    )
    token = f"Bearer {made['secret']}"
    with in_thread(any_box.home) as url:
        schema = schemathesis.openapi.from_url(f"{url}/openapi.json")
        operations = [result.ok() for result in schema.get_all_operations()]
        assert len(operations) > 10
        for operation in operations:

            @given(
                operation.as_strategy()
                | operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE)
            )
            @settings(
                max_examples=EXAMPLES,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            )
            def check(case):
                case.call_and_validate(checks=CHECKS, headers={"Authorization": token})

            check()
