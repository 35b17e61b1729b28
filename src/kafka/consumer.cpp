#include "kafka/consumer.h"

#include <array>
#include <span>

#include "base/text.h"

namespace tenet::kafka {
namespace {

using Clock = std::chrono::steady_clock;

// librdkafka 2.2 added this. Before, a fetcher that found the queue full slept for a whole second.
constexpr const char* queue_backoff = "fetch.queue.backoff.ms";

Partitions after(const Position& record) {
  return list_of(record.topic, record.partition, record.offset + 1);
}

Partitions assignment_of(rd_kafka_t* handle) {
  rd_kafka_topic_partition_list_t* list = nullptr;
  if (rd_kafka_assignment(handle, &list)) list = rd_kafka_topic_partition_list_new(0);
  return Partitions(list);
}

}  // namespace

Timestamp Record::timestamp() const {
  rd_kafka_timestamp_type_t type{};
  const int64_t ms = rd_kafka_message_timestamp(message_.get(), &type);
  if (type == RD_KAFKA_TIMESTAMP_NOT_AVAILABLE) return {TimestampKind::none, ms};
  return {type == RD_KAFKA_TIMESTAMP_CREATE_TIME ? TimestampKind::create_time
                                                 : TimestampKind::log_append_time,
          ms};
}

void Record::read_headers(std::vector<serde::Header>& headers) const {
  headers.clear();
  rd_kafka_headers_t* list = nullptr;
  if (rd_kafka_message_headers(message_.get(), &list)) return;
  const char* name = nullptr;
  const void* value = nullptr;
  size_t size = 0;
  while (!rd_kafka_header_get_all(list, headers.size(), &name, &value, &size)) {
    headers.push_back({name, payload(value, size)});
  }
}

serde::Payload Record::header(const char* name) const {
  rd_kafka_headers_t* list = nullptr;
  const void* value = nullptr;
  size_t size = 0;
  if (rd_kafka_message_headers(message_.get(), &list) ||
      rd_kafka_header_get_last(list, name, &value, &size)) {
    return std::nullopt;
  }
  return payload(value, size);
}

Consumer::Consumer(Connection connection, const Settings& settings)
    : connection_(std::move(connection)),
      warn_(settings.warn),
      commits_(setting("enable.auto.commit") == "true"),
      fetcher_oversleeps_(!settings.properties.contains(queue_backoff)),
      queue_records_(parse_integer<size_t>(setting("queued.min.messages")).value_or(1)),
      queue_bytes_(parse_integer<size_t>(setting("queued.max.messages.kbytes")).value_or(1) *
                   1000) {}

Result<Consumer> Consumer::open(Settings settings) {
  settings.properties["enable.auto.offset.store"] = "false";
  settings.properties["enable.partition.eof"] = "true";
  if (has_setting(queue_backoff)) settings.properties.try_emplace(queue_backoff, "5");
  TENET_ASSIGN(Connection connection, Connection::open(RD_KAFKA_CONSUMER, settings));
  return Consumer(std::move(connection), settings);
}

Status Consumer::subscribe(const std::string& topic) {
  is_pattern_ = topic.starts_with('^');
  const Partitions list = list_of(topic, RD_KAFKA_PARTITION_UA, RD_KAFKA_OFFSET_INVALID);
  const rd_kafka_resp_err_t error = rd_kafka_subscribe(connection_.native(), list.get());
  if (!error) return {};
  return failure(error, fmt::format("Cannot subscribe to '{}'", excerpt(topic)));
}

Status Consumer::assign(const Position& start) {
  const Partitions list = list_of(start.topic, start.partition, start.offset);
  const rd_kafka_resp_err_t error = rd_kafka_assign(connection_.native(), list.get());
  if (!error) return {};
  return failure(error, fmt::format("Cannot read '{}'", excerpt(start.topic)));
}

bool Consumer::has_partitions() const { return assignment_of(connection_.native())->cnt > 0; }

void Consumer::pause() {
  rd_kafka_pause_partitions(connection_.native(), assignment_of(connection_.native()).get());
}

int64_t Consumer::position(const Position& assigned) const {
  const Partitions list = list_of(assigned.topic, assigned.partition, RD_KAFKA_OFFSET_INVALID);
  rd_kafka_position(connection_.native(), list.get());
  return std::max(list->elems->offset, last_end_);
}

int64_t Consumer::high_watermark(const Position& assigned) const {
  int64_t low = 0;
  int64_t high = 0;
  rd_kafka_get_watermark_offsets(connection_.native(), assigned.topic.c_str(), assigned.partition,
                                 &low, &high);
  return high;
}

Result<std::optional<Record>> Consumer::poll(milliseconds wait) {
  rd_kafka_message_t* message =
      rd_kafka_consumer_poll(connection_.native(), static_cast<int>(wait.count()));
  if (message == nullptr) {
    if (fetcher_oversleeps_) wake_fetcher();
    connection_.serve();
    return std::nullopt;
  }
  Record record(message);
  at_end_ = message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF;
  if (at_end_) {
    last_end_ = message->offset;
    note_start(*message);
  }
  if (message->err) {
    TENET_TRY(judge(*message));
    return std::nullopt;
  }
  if (run_.last.partition != message->partition || run_.last.topic != record.topic()) {
    note_start(*message);
    run_.last = {std::string(record.topic()), message->partition};
  }
  run_.last.offset = message->offset;
  run_.bytes += message->len;
  ++run_.records;
  return record;
}

// A partition with no offset would start at its newest record again next time, and so skip what
// came in between. Its first record, or its end, says where this consumer started.
void Consumer::note_start(const rd_kafka_message_t& message) {
  if (!commits_) return;
  const std::string topic = rd_kafka_topic_name(message.rkt);
  if (!started_.emplace(topic, message.partition).second) return;
  rd_kafka_offsets_store(connection_.native(),
                         list_of(topic, message.partition, message.offset).get());
}

// Records that come meanwhile are dropped, and stay ahead of the group's offset.
void Consumer::await_starts(Clock::time_point deadline) {
  const Partitions assigned = assignment_of(connection_.native());
  for (const auto& each : std::span(assigned->elems, assigned->cnt)) {
    const std::pair<std::string, int32_t> partition(each.topic, each.partition);
    while (!started_.contains(partition)) {
      if (Clock::now() >= deadline || !poll(milliseconds(10))) return;
    }
  }
}

// Seeking to where we are is the one public call that wakes a fetcher and does not block. It may
// waste a fetch, so it waits for a run long enough to have filled the queue.
void Consumer::wake_fetcher() {
  const size_t records = std::exchange(run_.records, 0);
  const size_t bytes = std::exchange(run_.bytes, 0);
  if (records < queue_records_ && bytes < queue_bytes_) return;
  const OwnedError ignored(
      rd_kafka_seek_partitions(connection_.native(), after(run_.last).get(), 0));
}

Status Consumer::judge(const rd_kafka_message_t& message) const {
  const char* reason = rd_kafka_message_errstr(&message);
  const std::string_view topic = message.rkt == nullptr ? "" : rd_kafka_topic_name(message.rkt);
  switch (message.err) {
    case RD_KAFKA_RESP_ERR__PARTITION_EOF: return {};
    case RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART:
      // A pattern that matches nothing may yet match a new topic.
      if (!is_pattern_) break;
      [[fallthrough]];
    case RD_KAFKA_RESP_ERR__MAX_POLL_EXCEEDED:
    case RD_KAFKA_RESP_ERR__TIMED_OUT:
    case RD_KAFKA_RESP_ERR__TRANSPORT:
      if (warn_) warn_(reason);
      return {};
    default: break;
  }
  return failure(message.err,
                 topic.empty() ? "Cannot read from Kafka" : fmt::format("Cannot read '{}'", topic),
                 reason);
}

void Consumer::mark_done(const Position& record) {
  rd_kafka_offsets_store(connection_.native(), after(record).get());
}

Status Consumer::close() {
  if (commits_) await_starts(Clock::now() + milliseconds(connection_.timeout_ms() / 2));
  rd_kafka_t* handle = connection_.native();
  const Clock::time_point deadline = Clock::now() + milliseconds(connection_.timeout_ms());
  const Queue events(rd_kafka_queue_new(handle));
  rd_kafka_resp_err_t error = RD_KAFKA_RESP_ERR_NO_ERROR;
  // Closing commits too, but keeps the outcome to itself.
  if (commits_) {
    rd_kafka_commit_queue(handle, nullptr, events.get(), nullptr, nullptr);
    const Event reply(rd_kafka_queue_poll(events.get(), connection_.timeout_ms()));
    error = reply ? rd_kafka_event_error(reply.get()) : RD_KAFKA_RESP_ERR__TIMED_OUT;
  }
  if (const OwnedError refused(rd_kafka_consumer_close_queue(handle, events.get())); !refused) {
    while (!rd_kafka_consumer_closed(handle) && Clock::now() < deadline) {
      const Event discarded(rd_kafka_queue_poll(events.get(), 2));
    }
    // With no broker to take its commit, librdkafka holds on until the session times out.
    if (!rd_kafka_consumer_closed(handle)) connection_.abandon();
  }
  if (!error || error == RD_KAFKA_RESP_ERR__NO_OFFSET) return {};
  return failure(error, "Cannot commit the group's offsets");
}

std::string Consumer::setting(const char* name) const {
  std::array<char, 64> value{};
  size_t size = value.size();
  rd_kafka_conf_get(rd_kafka_conf(connection_.native()), name, value.data(), &size);
  return value.data();
}

}  // namespace tenet::kafka
