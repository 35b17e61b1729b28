tenet_module(explain PUBLIC tenet_api tenet_schema PRIVATE tenet_avro tenet_jsonschema tenet_protobuf
             protobuf::libprotobuf)
