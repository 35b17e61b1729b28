find_package(spdlog REQUIRED)
tenet_module(server PUBLIC tenet_http tenet_store PRIVATE spdlog::spdlog)
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS TENET_VERSION="${PROJECT_VERSION}")
tenet_embed(tenet_server openapi.inc BASE ${CMAKE_CURRENT_SOURCE_DIR} FILES openapi.json)
