find_package(CURL 7.85 REQUIRED)
tenet_module(client PUBLIC tenet_api PRIVATE CURL::libcurl Threads::Threads)

if(TENET_TESTS)
  add_executable(client_probe ${PROJECT_SOURCE_DIR}/tests/e2e/client_probe.cpp)
  target_link_libraries(client_probe PRIVATE tenet::client)
  set_target_properties(client_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()
