find_package(CURL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Poco REQUIRED COMPONENTS JWT)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium)
tenet_module(auth PUBLIC tenet_json
             PRIVATE CURL::libcurl OpenSSL::Crypto PkgConfig::sodium Poco::JWT)
