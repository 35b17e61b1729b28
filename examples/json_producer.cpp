// Sends each line of standard input, and stops at the first that does not fit the schema.
#include <fstream>
#include <iostream>

#include <tenet/serde/json.h>

#include "kafka.h"

using example::must;

int main(int argc, char** argv) {
  return example::run(argc, argv, [](const example::Arguments& arguments) {
    std::ifstream file("schemas/load.json");
    std::string schema;
    if (!std::getline(file, schema, '\0'))
      throw std::runtime_error("Cannot read schemas/load.json");
    const auto serializer =
        must(tenet::serde::JsonSerializer::create({arguments.registry}, schema));

    example::Producer producer(arguments.kafka);
    std::string buffer;
    tenet::serde::SchemaHeader header;
    for (std::string line; std::getline(std::cin, line); buffer.clear()) {
      const auto value = must(serializer.serialize(arguments.topic, line, buffer, &header));
      producer.send(arguments.topic, "depot-1", value, header);
    }
  });
}
