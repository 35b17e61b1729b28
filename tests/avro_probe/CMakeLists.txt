# Programs through which the Python tests reach the Avro library.
function(tenet_avro_probe target)
  add_executable(${target} probe.cpp ${ARGN})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE tenet_avro)
endfunction()

tenet_avro_probe(avro_probe)

# tests/conformance/test_avro_structs.py writes these, and then builds the target.
file(GLOB generated ${PROJECT_BINARY_DIR}/real-structs/*.cpp)
tenet_avro_probe(avro_struct_probe ${generated})
set_target_properties(avro_struct_probe PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
