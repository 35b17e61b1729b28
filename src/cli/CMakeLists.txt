find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
tenet_module(cli PUBLIC tenet_server PRIVATE CLI11::CLI11 spdlog::spdlog)

add_executable(tenet main.cpp)
target_link_libraries(tenet PRIVATE tenet_cli)
set_target_properties(tenet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
