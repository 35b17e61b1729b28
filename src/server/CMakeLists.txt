find_package(CURL REQUIRED)
find_package(spdlog REQUIRED)
tenet_module(server PUBLIC tenet_auth tenet_http tenet_store PRIVATE tenet_kafka tenet_serde_text
             CURL::libcurl spdlog::spdlog PkgConfig::PCRE2)
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS TENET_VERSION="${PROJECT_VERSION}")
file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} openapi/*.json)
tenet_embed(tenet_server openapi.inc BASE ${CMAKE_CURRENT_SOURCE_DIR} FILES ${parts})
