tenet_module(explain PUBLIC tenet_api tenet_schema PRIVATE tenet_avro tenet_jsonschema tenet_protobuf
             protobuf::libprotobuf)

if(TENET_TESTS)
  add_executable(json_probe ${PROJECT_SOURCE_DIR}/tests/json_probe/probe.cpp)
  target_link_libraries(json_probe PRIVATE tenet_jsonschema)
  set_target_properties(json_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()
