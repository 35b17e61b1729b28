# bench/avro/contenders.py generates this target's headers, and then builds it.
add_executable(avro_bench EXCLUDE_FROM_ALL tenet.cpp)
set_target_properties(avro_bench PROPERTIES EXPORT_COMPILE_COMMANDS OFF RUNTIME_OUTPUT_DIRECTORY
                                                                        ${PROJECT_BINARY_DIR})
target_include_directories(avro_bench PRIVATE ${PROJECT_BINARY_DIR}/avro-bench)
target_link_libraries(avro_bench PRIVATE tenet::avro)

# The drivers on the committed schemas alone, for `make lint`. avro_cpp.cpp is missing, since its
# library and generator are not packaged for Debian 12.
add_library(avro_drivers OBJECT EXCLUDE_FROM_ALL avro_c.cpp tenet.cpp)
target_compile_options(avro_drivers PRIVATE -O0)
target_include_directories(avro_drivers PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(avro_drivers PRIVATE tenet::avro)
set(listing "#pragma once\n")
foreach(name small wide nested large)
  tenet_codegen(TARGET avro_drivers SCHEMAS schemas/${name}.avsc NAMESPACE ${name})
  string(APPEND listing "#include \"${name}.h\"\n")
endforeach()
file(CONFIGURE OUTPUT tenet_workloads.h CONTENT "${listing}#define WORKLOADS(X) X(\"small\", small::Order)\n")
