find_package(spdlog REQUIRED)
tenet_module(http PUBLIC tenet_base Threads::Threads PRIVATE tenet_auth OpenSSL::SSL spdlog::spdlog)
target_compile_definitions(tenet_http PRIVATE BOOST_ASIO_NO_DEPRECATED)
