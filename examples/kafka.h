// The Kafka side of the examples. Tenet's serializers work with any Kafka client.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include <tenet/serde/record.h>

namespace RdKafka {
class Producer;
}

namespace example {

// PROGRAM TOPIC KAFKA.properties REGISTRY.properties [COUNT]
struct Arguments {
  std::string topic;
  tenet::Properties kafka;
  tenet::Properties registry;
  long count = -1;  // How many records a consumer reads; -1 for no end.
};

// Parses the command line, runs `body`, and turns an exception into a message and status 1.
int run(int argc, char** argv, const std::function<void(const Arguments&)>& body);

// Tenet returns errors as values. These programs simply stop at the first.
template <class T>
T must(tenet::Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

class Producer {
 public:
  explicit Producer(const tenet::Properties& settings);
  ~Producer();

  // Waits for the delivery. An application that needs speed would send many records first.
  void send(const std::string& topic, std::string_view key, tenet::serde::Payload value,
            const tenet::serde::SchemaHeader& header);

 private:
  class Outcome;

  std::unique_ptr<Outcome> outcome_;
  std::unique_ptr<RdKafka::Producer> producer_;
};

// Calls `handle` with the value of each record.
void consume(const Arguments& arguments,
             const std::function<void(const tenet::serde::Received&)>& handle);

}  // namespace example
