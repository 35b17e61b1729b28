find_package(simdjson REQUIRED)
tenet_module(serde_json PUBLIC tenet_serde PRIVATE tenet_jsonschema simdjson::simdjson)
