// Kafka's records as the topic routes show them, decoded with the schemas that the caller may read.
#pragma once

#include <tenet/serde/text.h>

#include "json/writer.h"
#include "kafka/browse.h"
#include "registry/find.h"
#include "registry/transaction.h"

namespace tenet::server {

// The subject associated with that half of the topic, or else TOPIC-key or TOPIC-value.
registry::SubjectName subject_of(const registry::State& state, std::string_view topic,
                                 serde::Role role);

// For one page of one topic, on a worker. It must not outlive the transaction.
class RecordReader {
 public:
  static Result<RecordReader> create(registry::Transaction& txn, std::string topic);

  void write(json::Writer& out, const kafka::Message& message);

 private:
  class Schemas;
  struct Half {
    serde::Role role;
    std::shared_ptr<Schemas> schemas;
    serde::TextDeserializer deserializer;
  };
  struct Shown;

  RecordReader(std::string topic, Half key, Half value);
  static Result<Half> half(registry::Transaction& txn, std::string_view topic, serde::Role role);
  Shown decode(const Half& half, const serde::Received& record);

  std::string topic_;
  Half key_;
  Half value_;
  std::chrono::steady_clock::time_point deadline_;
  size_t decoded_bytes_ = 0;
};

}  // namespace tenet::server
