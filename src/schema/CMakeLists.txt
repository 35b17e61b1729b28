tenet_module(schema PUBLIC tenet_format PRIVATE tenet_avro tenet_jsonschema)
