// Sending records. One thread uses a producer; librdkafka's own threads deliver.
#pragma once

#include <span>

#include <tenet/serde/record.h>

#include "kafka/connection.h"

namespace tenet::kafka {

struct Outgoing {
  serde::Payload key;
  serde::Payload value;
  std::span<const serde::Header> headers;
  uintptr_t tag = 0;  // Comes back with the delivery.
};

struct Delivery {
  uintptr_t tag;
  Result<int64_t> offset;
};

class Producer {
 public:
  // `on_delivery` hears how each record fared. It runs inside `send`, `flush` and
  // `Connection::serve`. Records that were not flushed are dropped with the producer.
  static Result<Producer> open(const Settings& settings, const std::string& topic,
                               std::function<void(const Delivery&)> on_delivery);

  // Copies the record, waiting while the queue is full.
  Status send(const Outgoing& record);
  // Waits for every delivery, which `message.timeout.ms` bounds.
  void flush();

  Connection& connection() { return connection_; }

 private:
  using Listener = std::function<void(const Delivery&)>;

  Producer(Connection connection, Listener on_delivery)
      : on_delivery_(std::make_unique<Listener>(std::move(on_delivery))),
        connection_(std::move(connection)) {}

  std::unique_ptr<Listener> on_delivery_;
  Connection connection_;
  Owned<rd_kafka_topic_t, rd_kafka_topic_destroy> topic_;
};

}  // namespace tenet::kafka
