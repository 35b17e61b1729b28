tenet_module(format PUBLIC tenet_base)
