tenet_module(serde_avro PUBLIC tenet_serde tenet_avro)
