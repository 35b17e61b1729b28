"""GET /openapi.json is a valid document, and real requests and replies are as it says."""

from e2e.api import reference, request_body
from e2e.contract import take_tour
from openapi_spec_validator import validate

RECORD = {"type": "record", "name": "R", "fields": [{"name": "a", "type": "int"}]}
RULE = {"name": "r", "type": "CEL", "doc": "d", "expr": "true", "params": {"k": "v"}, "tags": ["T"]}
METADATA = {"tags": {"R.a": ["PII"]}, "properties": {"k": "v"}, "sensitive": ["k"]}
TAGS = [{"schemaEntity": {"entityPath": "R.a", "entityType": "sr_field"}, "tags": ["PII"]}]
INT, STRING = request_body('"int"'), request_body('"string"')
RICH = request_body(RECORD, schemaType="AVRO", metadata=METADATA, ruleSet={"domainRules": [RULE]})
TOPIC = {"resourceName": "t", "resourceNamespace": "n", "resourceId": "t1"}
FROZEN = TOPIC | {"associations": [{"schema": INT}]}
WEAK_KEY = TOPIC | {"associations": [{"subject": "s", "associationType": "key"}]}
DELETE_VALUE = TOPIC | {"associations": [{"opType": "DELETE"}]}
GUID_OF_INT = "ef524ea1-b91e-7317-3d93-8ade36c1db32"

# In order, on an empty registry: the status or error code expected, the request and its body.
TOUR = [
    (200, "GET /"),
    (200, "POST /"),
    (200, "GET /v1/metadata/id"),
    (200, "GET /v1/metadata/version"),
    (200, "GET /v1/metadata/deployment"),
    (200, "GET /health/live"),
    (200, "GET /health/ready"),
    (200, "GET /metrics"),
    (200, "GET /openapi.json"),
    (200, "POST /subjects/s/versions?normalize=true", RICH),
    (200, "POST /subjects/u/versions", request_body('"R"', references=[reference("R", "s")])),
    (40901, "POST /subjects/s/versions", INT),
    (42201, "POST /subjects/s/versions", request_body("nonsense")),
    (42208, "POST /subjects/__GLOBAL/versions", INT),
    (422, "POST /subjects/s/versions"),
    (200, "POST /subjects/s", RICH),
    (40403, "POST /subjects/s", INT),
    (200, "POST /subjects/s/versions/1/tags", {"tagsToAdd": TAGS}),
    (200, "GET /subjects?deleted=true&limit=5"),
    (400, "GET /subjects?offset=-1"),
    (200, "GET /subjects/s/versions?deletedAsNegative=true"),
    (200, "GET /subjects/s/versions/latest?findTags=*"),
    (40401, "GET /subjects/none/versions/1"),
    (40402, "GET /subjects/s/versions/9"),
    (42202, "GET /subjects/s/versions/0"),
    (200, "GET /subjects/u/versions/1/schema?format=resolved"),
    (200, "GET /subjects/s/versions/1/referencedby"),
    (200, "GET /subjects/s/metadata?key=k&value=v"),
    (200, "POST /compatibility/subjects/s/versions?verbose=true", STRING),
    (200, "POST /compatibility/subjects/s/versions/1", RICH),
    (200, "GET /schemas/types"),
    (200, "GET /schemas/ids/2?fetchMaxId=true&subject=u&referenceFormat=qualified"),
    (40403, "GET /schemas/ids/99"),
    (404, "GET /schemas/ids/x"),
    (200, "GET /schemas/ids/1/schema"),
    (200, "GET /schemas/ids/1/subjects"),
    (200, "GET /schemas/ids/1/versions"),
    (200, "POST /associations", FROZEN),
    (40903, "POST /associations", TOPIC | {"associations": [{"schema": STRING}]}),
    (200, "PUT /associations/resources/t1?dryRun=false", WEAK_KEY),
    (42212, "PUT /associations/resources/t2", WEAK_KEY),
    (200, "GET /associations/resources/n/t?associationType=key"),
    (200, "GET /associations/resources/t1?lifecycle=STRONG"),
    (200, "GET /associations/subjects/s"),
    (207, "POST /associations:batchGet?includeSchemas=true", {"requests": [TOPIC, {}]}),
    (207, "POST /associations:batchMutate", {"requests": [DELETE_VALUE]}),
    (200, f"GET /schemas/guids/{GUID_OF_INT}"),
    (200, f"GET /schemas/guids/{GUID_OF_INT}/ids"),
    (200, "PUT /config/other", {"alias": "s", "defaultMetadata": METADATA, "normalize": None}),
    (200, "GET /schemas?aliases=true&lifecycle=WEAK&lifecycle=NONE"),
    (200, "GET /config/other"),
    (200, "DELETE /config/other"),
    (40408, "GET /config/other"),
    (200, "PUT /config", {"compatibility": "FULL", "compatibilityPolicy": "LENIENT"}),
    (42203, "PUT /config", {"compatibility": "SOME"}),
    (200, "GET /config"),
    (200, "DELETE /config"),
    (200, "PUT /mode/s", {"mode": "READONLY"}),
    (42205, "DELETE /subjects/s"),
    (200, "GET /mode/s"),
    (200, "DELETE /mode/s"),
    (40409, "GET /mode/s"),
    (200, "PUT /mode", {"mode": None}),
    (42205, "PUT /mode", {"mode": "IMPORT"}),
    (200, "GET /mode"),
    (200, "DELETE /mode?recursive=true"),
    (200, "GET /contexts"),
    (42211, "DELETE /contexts/n"),
    (40904, "DELETE /subjects/s"),
    (40908, "DELETE /associations/resources/t1"),
    (204, "DELETE /associations/resources/t1?cascadeLifecycle=true"),
    (40410, "DELETE /associations/resources/t1"),
    (204, "DELETE /contexts/n"),
    (42206, "DELETE /subjects/s/versions/1"),
    (40407, "DELETE /subjects/s/versions/2?permanent=true"),
    (200, "DELETE /subjects/s/versions/2"),
    (200, "DELETE /subjects/u"),
    (40404, "DELETE /subjects/u"),
]


def test_document_is_valid(api):
    validate(api.get("/openapi.json"))


def test_confluents_operations_behave_as_described(fresh):
    tags = ["Schemas", "Subjects", "Compatibility", "Config", "Modes", "Contexts", "Associations"]
    take_tour(fresh, TOUR, [*tags, "Server"])
