#include "kafka/producer.h"

#include <array>

namespace tenet::kafka {
namespace {

using Headers = Owned<rd_kafka_headers_t, rd_kafka_headers_destroy>;

// librdkafka tells null from empty by the pointer.
char* data_of(const serde::Payload& payload) {
  if (!payload) return nullptr;
  return const_cast<char*>(payload->empty() ? "" : payload->data());
}

size_t size_of(const serde::Payload& payload) { return payload ? payload->size() : 0; }

Headers copy(std::span<const serde::Header> headers) {
  Headers list(headers.empty() ? nullptr : rd_kafka_headers_new(headers.size()));
  for (const auto& [name, value] : headers) {
    rd_kafka_header_add(list.get(), data_of(name), std::ssize(name), data_of(value),
                        static_cast<ssize_t>(size_of(value)));
  }
  return list;
}

void report_delivery(rd_kafka_t* /*handle*/, const rd_kafka_message_t* message, void* /*opaque*/) {
  Delivery delivery{reinterpret_cast<uintptr_t>(message->_private), message->offset};
  if (message->err) delivery.offset = failure(message->err, "Kafka did not take the record");
  (*static_cast<std::function<void(const Delivery&)>*>(rd_kafka_topic_opaque(message->rkt)))(
      delivery);
}

Result<bool> finished(rd_kafka_error_t* returned, std::string_view what) {
  const OwnedError error(returned);
  if (!error) return true;
  if (rd_kafka_error_is_retriable(returned)) return false;
  return failure(rd_kafka_error_code(returned), what, rd_kafka_error_string(returned));
}

}  // namespace

Result<Producer> Producer::open(const Settings& settings, const std::string& topic,
                                std::function<void(const Delivery&)> on_delivery) {
  TENET_ASSIGN(Connection connection,
               Connection::open(RD_KAFKA_PRODUCER, settings, [](rd_kafka_conf_t* config) {
                 rd_kafka_conf_set_dr_msg_cb(config, report_delivery);
               }));
  Producer producer(std::move(connection), std::move(on_delivery));
  TENET_TRY(producer.add_topic(topic));
  return producer;
}

Status Producer::add_topic(const std::string& topic) {
  rd_kafka_t* handle = connection_.native();
  rd_kafka_topic_conf_t* config = rd_kafka_default_topic_conf_dup(handle);
  rd_kafka_topic_conf_set_opaque(config, on_delivery_.get());
  if (topics_.emplace_back(rd_kafka_topic_new(handle, topic.c_str(), config))) return {};
  return failure(rd_kafka_last_error(), fmt::format("Cannot use topic '{}'", excerpt(topic)));
}

Status Producer::send(const Outgoing& record) {
  Headers headers = copy(record.headers);
  for (bool was_idle = false;;) {
    const rd_kafka_resp_err_t error = rd_kafka_producev(
        connection_.native(), RD_KAFKA_VTYPE_RKT, topics_.at(record.topic).get(),
        RD_KAFKA_VTYPE_TIMESTAMP, record.time_ms, RD_KAFKA_VTYPE_MSGFLAGS, RD_KAFKA_MSG_F_COPY,
        RD_KAFKA_VTYPE_KEY, data_of(record.key), size_of(record.key), RD_KAFKA_VTYPE_VALUE,
        data_of(record.value), size_of(record.value), RD_KAFKA_VTYPE_HEADERS, headers.get(),
        RD_KAFKA_VTYPE_OPAQUE, record.tag, RD_KAFKA_VTYPE_END);
    if (!error) break;
    // A record larger than the whole queue would wait for ever.
    if (error != RD_KAFKA_RESP_ERR__QUEUE_FULL || was_idle) {
      std::array<char, 512> reason{};
      rd_kafka_fatal_error(connection_.native(), reason.data(), reason.size());
      return failure(error, "Kafka did not take the record", reason.data());
    }
    connection_.serve(milliseconds(1));
    was_idle = rd_kafka_outq_len(connection_.native()) == 0;
  }
  std::ignore = headers.release();  // The record has taken them.
  return {};
}

void Producer::flush() {
  while (rd_kafka_flush(connection_.native(), 1000) == RD_KAFKA_RESP_ERR__TIMED_OUT) {
  }
}

Result<bool> Producer::init_transactions(milliseconds wait) {
  return finished(rd_kafka_init_transactions(connection_.native(), static_cast<int>(wait.count())),
                  "Cannot start transactions");
}

Status Producer::begin_transaction() {
  constexpr std::string_view what = "Cannot begin a transaction";
  TENET_ASSIGN(const bool begun, finished(rd_kafka_begin_transaction(connection_.native()), what));
  if (begun) return {};
  return failure(RD_KAFKA_RESP_ERR__STATE, what);
}

Result<bool> Producer::commit_transaction(milliseconds wait) {
  return finished(rd_kafka_commit_transaction(connection_.native(), static_cast<int>(wait.count())),
                  "Cannot commit the transaction");
}

}  // namespace tenet::kafka
