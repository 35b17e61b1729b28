// Reads each trip twice: as a generic value, which needs no schema of its own, and as a struct.
#include <iostream>

#include <tenet/avro/value.h>
#include <tenet/serde/avro.h>

#include "kafka.h"
#include "trip.h"

using example::must;

int main(int argc, char** argv) {
  return example::run(argc, argv, [](const example::Arguments& arguments) {
    const auto deserializer = must(tenet::serde::AvroDeserializer::create({arguments.registry}));
    // Reading into the same objects again reuses their memory.
    tenet::avro::Value value;
    fleet::Trip trip;
    example::consume(arguments, [&](const tenet::serde::Received& record) {
      if (must(deserializer.deserialize(record, value)).is_null()) return;
      std::cout << "generic: " << must(value["mode"].get<std::string_view>()) << " at "
                << must(value[0].get<int64_t>()) << ", " << value["stops"].size() << " stop(s)\n";

      must(deserializer.deserialize(record, trip));
      std::cout << "typed: " << tenet::avro::symbol_of(trip.mode);
      for (const fleet::Stop& stop : trip.stops) std::cout << " via " << stop.zip;
      std::cout << ", " << trip.note.value_or("no note") << '\n';
    });
  });
}
