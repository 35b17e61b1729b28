# bench/avro/contenders.py generates this target's headers, and then builds it.
add_executable(avro_bench EXCLUDE_FROM_ALL tenet.cpp)
set_target_properties(avro_bench PROPERTIES EXPORT_COMPILE_COMMANDS OFF RUNTIME_OUTPUT_DIRECTORY
                                                                        ${PROJECT_BINARY_DIR})
target_include_directories(avro_bench PRIVATE ${PROJECT_BINARY_DIR}/avro-bench)
target_link_libraries(avro_bench PRIVATE tenet::avro)
