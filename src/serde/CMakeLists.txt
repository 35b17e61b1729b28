# What the formats share, then one library for each, so that a program links only those it uses.
add_subdirectory(core)
add_subdirectory(avro)
add_subdirectory(json)
if(TENET_PROTOBUF)
  add_subdirectory(protobuf)
  add_subdirectory(text)
endif()
