tenet_module(serde PUBLIC tenet_client PRIVATE Threads::Threads)

if(TARGET serde_unit)
  target_link_libraries(serde_unit PRIVATE tenet::avro tenet::protobuf tenet::text tenet_server)
  tenet_codegen(TARGET serde_unit SCHEMAS ${PROJECT_SOURCE_DIR}/tests/unit/serde/sensor.avsc)
endif()
