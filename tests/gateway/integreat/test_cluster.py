from tests.support.chat import eventually
from tests.support.cluster import running_cluster
from tests.support.cms import page_entry, replay_cms
from tests.support.stages import ANSWER, ANSWERED, REGION


def test_gateways_without_models_serve_the_cms_and_fetch_a_region_once(tmp_path):
    question = {"region": REGION, "language": "de", "message": ANSWERED}
    with replay_cms({"stadt/de/pages": [page_entry("/stadt/de/amt/")]}) as cms:
        live = {"OMOS_CMS_URL": cms.url, "OMOS_REGIONS": "stadt"}
        live |= {"OMOS_CMS_ROUTES": "true", "OMOS_CMS_ROUTES_ADDRESSES": "127.0.0.1"}
        with running_cluster(tmp_path, gateways=2, environment=live) as cluster:
            for client in (gateway.client for gateway in cluster.gateways):
                eventually(lambda client=client: client.get("/api/v1/regions/stadt").is_success)
                result = client.post("/chatanswers/extract_answer/", json=question).json()
                assert ANSWER in result["answer"]

    assert sum("languages" in request.path for request in cms.requests) == 1
