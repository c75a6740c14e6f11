"""Schemathesis makes requests from the specification, valid ones and ones that break it."""

import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.support.chat import Newcomer
from tests.support.stages import ANSWERED, REGION

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]
# Random values would never name a region, an answer or an upload that exists.
EXISTING = {"region": REGION, "sequence": 2, "uploads": []}


def statuses_of(operation, holder):
    statuses = set()
    valid, invalid = (operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

    @given(valid | invalid, st.booleans())
    @settings(max_examples=30, suppress_health_check=list(HealthCheck))
    def request(case, names_what_exists):
        for values in (case.path_parameters, case.body):
            if names_what_exists and isinstance(values, dict):
                values.update({name: EXISTING[name] for name in EXISTING.keys() & values.keys()})
        statuses.add(case.call_and_validate(headers=holder.headers, checks=CHECKS).status_code)

    request()
    return statuses


# A loop, since the lazy parametrizing of Schemathesis 4.32 fails under pytest 9.2.
def test_no_request_gets_a_server_error_or_an_undocumented_reply(client, backend, work):
    # Ends the event stream after its first event; it would otherwise stay open for good.
    backend.closing.set()
    specification = schemathesis.openapi.from_asgi("/openapi.json", client.app)
    statuses = {}

    for found in specification.get_all_operations():
        holder = Newcomer.start(client)
        holder.send(ANSWERED)
        work()
        statuses[found.ok().label] = statuses_of(found.ok(), holder)

    assert 201 in statuses["POST /api/v1/conversations"]
    assert 200 in statuses["PUT /api/v1/conversation/messages/{sequence}/rating"]
    assert {202, 422} <= statuses["POST /api/v1/conversation/messages"]
