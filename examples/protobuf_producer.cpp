// Sends three ticks. The serializer registers the .proto file that the class came from.
#include <tenet/serde/protobuf.h>

#include "kafka.h"
#include "tick.pb.h"

using example::must;

int main(int argc, char** argv) {
  return example::run(argc, argv, [](const example::Arguments& arguments) {
    const auto serializer = must(tenet::serde::ProtobufSerializer::create({arguments.registry}));
    example::Producer producer(arguments.kafka);
    Tick tick;
    tick.set_id("clock");
    for (int n = 1; n <= 3; ++n) {
      tick.set_n(n);
      std::string buffer;
      tenet::serde::SchemaHeader header;
      const auto value = must(serializer.serialize(arguments.topic, tick, buffer, &header));
      producer.send(arguments.topic, tick.id(), value, header);
    }
  });
}
