// Prints each record once it has been validated, and reports those that fail.
#include <iostream>

#include <tenet/serde/json.h>

#include "kafka.h"

int main(int argc, char** argv) {
  return example::run(argc, argv, [](const example::Arguments& arguments) {
    const auto deserializer =
        example::must(tenet::serde::JsonDeserializer::create({arguments.registry}));
    example::consume(arguments, [&](const tenet::serde::Received& record) {
      std::string_view json;
      const tenet::Result<tenet::serde::Decoded> decoded = deserializer.deserialize(record, json);
      if (!decoded) {
        std::cerr << "Bad record: " << decoded.error().message << '\n';
      } else {
        std::cout << (decoded->is_null() ? "tombstone" : json) << '\n';
      }
    });
  });
}
