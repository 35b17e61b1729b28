// Reads each record into a class that protoc generated.
#include <iostream>

#include <tenet/serde/protobuf.h>

#include "kafka.h"
#include "tick.pb.h"

using example::must;

int main(int argc, char** argv) {
  return example::run(argc, argv, [](const example::Arguments& arguments) {
    const auto deserializer =
        must(tenet::serde::ProtobufDeserializer::create({arguments.registry}));
    Tick tick;
    example::consume(arguments, [&](const tenet::serde::Received& record) {
      if (must(deserializer.deserialize(record, tick)).is_null()) return;
      std::cout << tick.id() << ' ' << tick.n() << '\n';
    });
  });
}
