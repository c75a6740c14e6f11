import pytest
import schemathesis
from hypothesis import HealthCheck, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.support.chat import Newcomer
from tests.support.stages import ANSWERED


@pytest.fixture
def specification(client):
    return schemathesis.openapi.from_asgi("/openapi.json", client.app)


schema = schemathesis.pytest.from_fixture("specification")


@pytest.fixture
def holder(client, work):
    """Holds a conversation with an answer, so that requests get past the access check."""
    newcomer = Newcomer.start(client)
    newcomer.send(ANSWERED)
    work()
    return newcomer


@schema.parametrize()
@settings(max_examples=20, suppress_health_check=list(HealthCheck))
def test_no_request_gets_a_server_error_or_an_undocumented_reply(case, holder, backend):
    # Ends the event stream after its first event; it would otherwise stay open for good.
    backend.closing.set()

    case.call_and_validate(
        headers=holder.headers,
        checks=[not_a_server_error, status_code_conformance, response_schema_conformance],
    )
