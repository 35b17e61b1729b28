find_package(SQLite3 3.37 REQUIRED)
find_package(spdlog REQUIRED)
if(NOT TARGET SQLite3::SQLite3) # Its name from CMake 4.3 on.
  add_library(SQLite3::SQLite3 ALIAS SQLite::SQLite3)
endif()
tenet_module(store PUBLIC tenet_registry Threads::Threads
             PRIVATE tenet_auth tenet_kafka SQLite3::SQLite3 spdlog::spdlog)
