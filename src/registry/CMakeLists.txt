tenet_module(registry PUBLIC tenet_api tenet_explain tenet_schema)
