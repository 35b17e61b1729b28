find_package(PkgConfig REQUIRED)
pkg_check_modules(rdkafka REQUIRED IMPORTED_TARGET GLOBAL rdkafka>=2.0.2)
tenet_module(kafka PUBLIC tenet_base PkgConfig::rdkafka)
