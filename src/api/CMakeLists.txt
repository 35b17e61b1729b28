tenet_module(api PUBLIC tenet_format tenet_json)
