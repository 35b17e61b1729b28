find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
tenet_module(cli PUBLIC tenet_server PRIVATE CLI11::CLI11 spdlog::spdlog)
target_link_libraries(tenet_cli PRIVATE tenet_codegen)

add_executable(tenet main.cpp)
target_link_libraries(tenet PRIVATE tenet_cli)
# Sanitizers bring their own allocator.
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  find_library(MIMALLOC mimalloc REQUIRED)
  target_link_libraries(tenet PRIVATE ${MIMALLOC})
endif()
set_target_properties(tenet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# These wait for the serializers.
set_source_files_properties(
  consume.cpp kafka_options.cpp line_splitter.cpp plain_type.cpp produce.cpp record_formatter.cpp
  record_output.cpp schema_options.cpp topic.cpp validate.cpp PROPERTIES HEADER_FILE_ONLY ON)
