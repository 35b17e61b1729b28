tenet_module(serde PUBLIC tenet_client PRIVATE Threads::Threads)
