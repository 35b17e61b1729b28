find_package(CURL 7.85 REQUIRED)
tenet_module(client PUBLIC tenet_api PRIVATE CURL::libcurl Threads::Threads)
