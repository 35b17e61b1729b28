tenet_module(base PUBLIC fmt::fmt tl::expected Boost::headers PRIVATE OpenSSL::Crypto)
