"""schemathesis makes requests from the OpenAPI description, well formed and not."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

TASK = "budget/pay-costliest-debt"


@pytest.mark.slow
def test_no_request_brings_on_a_server_error(serve, start):
    server = serve(openenv=True, max_episodes=6)
    schema = schemathesis.openapi.from_dict(server.http.get("/openapi.json").json())
    operations = [found.ok() for found in schema.get_all_operations()]
    statuses = set()
    for operation in operations:
        modes = [GenerationMode.POSITIVE]
        modes += [GenerationMode.NEGATIVE] if operation.body else []
        for mode in modes:
            # A made-up id or task would only ever meet a 404.
            pixels = operation.path.endswith("/steps") and mode is GenerationMode.POSITIVE
            episode = start(server, mode="gui" if pixels else "tools", max_steps=1000)

            @given(operation.as_strategy(generation_mode=mode), st.booleans())
            @settings(max_examples=10, suppress_health_check=list(HealthCheck))
            def send(case, real_task):
                known = {"id": episode.id, "env_name": "tellerbox"}  # noqa: B023
                case.path_parameters = {name: known[name] for name in case.path_parameters or ()}
                if (
                    real_task
                    and case.path in ("/v1/episodes", "/reset")
                    and type(case.body) is dict
                ):
                    case.body = {**case.body, "task": TASK, "world": None, "instruction": None}
                checks = [not_a_server_error]
                checks += [response_schema_conformance] if case.path.startswith("/v1") else []
                reply = case.call(base_url=server.url, timeout=120)
                case.validate_response(reply, checks=checks)
                statuses.add(reply.status_code)

            send()
            for id in list(server.app.state.episodes._served):
                server.http.delete(f"/v1/episodes/{id}")
    assert statuses >= {200, 201, 204, 404, 409, 422, 429}
