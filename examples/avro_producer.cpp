// Sends one trip twice, as a generic value and as a generated struct, and a stop to TOPIC-stops.
#include <array>

#include <tenet/avro/value.h>
#include <tenet/serde/avro.h>

#include "kafka.h"
#include "trip.h"

using example::must;
using tenet::avro::Schema;

// With a schema that is read at run time, a mistake shows when the value is serialized.
tenet::avro::Value generic_trip() {
  const std::array earlier = {must(Schema::load("schemas/stop.avsc"))};
  tenet::avro::Value trip(must(Schema::load("schemas/trip.avsc", earlier)));
  trip["at"] = 1000;
  trip["mode"] = "BIKE";
  trip["stops"].append()["zip"] = "A1";
  trip["note"] = "hi";
  return trip;
}

fleet::Trip generated_trip() {
  fleet::Trip trip;
  trip.at += std::chrono::seconds(1);
  trip.mode = fleet::Mode::BIKE;
  trip.stops = {{.zip = "A1"}};
  trip.note = "hi";
  return trip;
}

int main(int argc, char** argv) {
  return example::run(argc, argv, [](const example::Arguments& arguments) {
    const auto serializer = must(tenet::serde::AvroSerializer::create({arguments.registry}));
    example::Producer producer(arguments.kafka);
    const auto send = [&](const std::string& topic, const auto& record) {
      std::string buffer;
      tenet::serde::SchemaHeader header;
      const auto value = must(serializer.serialize(topic, record, buffer, &header));
      producer.send(topic, "van-7", value, header);
    };
    send(arguments.topic, generic_trip());
    send(arguments.topic, generated_trip());
    send(arguments.topic + "-stops", fleet::Stop{.zip = "B2"});
  });
}
