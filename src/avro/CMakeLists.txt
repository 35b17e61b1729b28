find_package(simdjson REQUIRED)
find_package(Snappy REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
tenet_module(avro PUBLIC tenet_format tenet_json
             PRIVATE simdjson::simdjson Snappy::snappy ZLIB::ZLIB zstd::libzstd_shared)
