tenet_module(avro PUBLIC tenet_format tenet_json PRIVATE OpenSSL::Crypto)
