find_package(spdlog REQUIRED)
tenet_module(http PUBLIC tenet_base Threads::Threads PRIVATE spdlog::spdlog)
