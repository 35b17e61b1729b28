tenet_module(codegen PUBLIC tenet_avro)

add_executable(tenet_codegen_tool main.cpp)
add_executable(tenet::codegen ALIAS tenet_codegen_tool)
target_link_libraries(tenet_codegen_tool PRIVATE tenet_codegen)
set_target_properties(
  tenet_codegen_tool PROPERTIES OUTPUT_NAME tenet-codegen EXPORT_NAME codegen
                                RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(TENET_TESTS)
  set(schemas stop.avsc trip.avsc sensor.avsc everything.avsc tree.avsc awkward.avsc)
  list(TRANSFORM schemas PREPEND ${PROJECT_SOURCE_DIR}/tests/unit/codegen/schemas/)
  tenet_codegen(TARGET codegen_unit SCHEMAS ${schemas})
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/avro_probe probes)
endif()
