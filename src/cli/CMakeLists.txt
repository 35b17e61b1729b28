find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
tenet_module(cli PUBLIC tenet_server
             PRIVATE tenet_codegen tenet_kafka tenet_serde_text CLI11::CLI11 spdlog::spdlog)

add_executable(tenet main.cpp)
target_link_libraries(tenet PRIVATE tenet_cli)
# Sanitizers bring their own allocator.
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  find_library(MIMALLOC mimalloc REQUIRED)
  target_link_libraries(tenet PRIVATE ${MIMALLOC})
endif()
set_target_properties(tenet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
