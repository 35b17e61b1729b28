find_package(SQLite3 3.37 REQUIRED)
find_package(spdlog REQUIRED)
tenet_module(store PUBLIC tenet_registry Threads::Threads PRIVATE SQLite::SQLite3 spdlog::spdlog)
