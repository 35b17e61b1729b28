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
  uintptr_t tag = 0;    // Comes back with the delivery.
  size_t topic = 0;     // Counts the producer's topics, in the order in which it was given them.
  int64_t time_ms = 0;  // Zero is now.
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

  Status add_topic(const std::string& topic);

  // Copies the record, waiting while the queue is full.
  Status send(const Outgoing& record);
  // Waits for every delivery, which `message.timeout.ms` bounds.
  void flush();

  // With a `transactional.id`. The two that wait return false if they need more time, and must
  // then be called again. After a failure the producer is of no more use.
  //
  // Once this has returned true, no earlier producer with that ID can commit, and its last
  // transaction is decided.
  Result<bool> init_transactions(milliseconds wait);
  Status begin_transaction();
  Result<bool> commit_transaction(milliseconds wait);

  Connection& connection() { return connection_; }

 private:
  using Listener = std::function<void(const Delivery&)>;

  Producer(Connection connection, Listener on_delivery)
      : on_delivery_(std::make_unique<Listener>(std::move(on_delivery))),
        connection_(std::move(connection)) {}

  std::unique_ptr<Listener> on_delivery_;
  Connection connection_;
  std::vector<Owned<rd_kafka_topic_t, rd_kafka_topic_destroy>> topics_;
};

}  // namespace tenet::kafka
