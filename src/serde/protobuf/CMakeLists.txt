tenet_module(serde_protobuf PUBLIC tenet_serde protobuf::libprotobuf PRIVATE tenet_protobuf)
