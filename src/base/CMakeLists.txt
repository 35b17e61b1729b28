find_package(simdjson REQUIRED)

tenet_module(base PUBLIC fmt::fmt tl::expected Boost::headers
             PRIVATE OpenSSL::Crypto simdjson::simdjson)
