tenet_module(json PUBLIC tenet_base PRIVATE Boost::json)
