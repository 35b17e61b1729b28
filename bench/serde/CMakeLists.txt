find_program(PROTOC protoc REQUIRED)
add_custom_command(
  OUTPUT records.pb.cc records.pb.h
  COMMAND ${PROTOC} --cpp_out=. -I${CMAKE_CURRENT_SOURCE_DIR} records.proto
  DEPENDS records.proto)

add_executable(serde_bench main.cpp ${CMAKE_CURRENT_BINARY_DIR}/records.pb.cc)
target_include_directories(serde_bench SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(serde_bench PRIVATE tenet::json tenet::protobuf)
set_target_properties(serde_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
