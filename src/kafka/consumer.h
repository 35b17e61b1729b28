// Reading records. One thread uses a consumer. It commits where it started in each partition,
// and from there only what `mark_done` was told.
#pragma once

#include <set>

#include <tenet/serde/record.h>

#include "kafka/connection.h"

namespace tenet::kafka {

enum class TimestampKind { none, create_time, log_append_time };

struct Timestamp {
  TimestampKind kind;
  int64_t ms;
};

// Must not outlive its consumer, nor its views the record.
class Record {
 public:
  explicit Record(rd_kafka_message_t* message) : message_(message) {}

  [[nodiscard]] std::string_view topic() const { return rd_kafka_topic_name(message_->rkt); }
  [[nodiscard]] int32_t partition() const { return message_->partition; }
  [[nodiscard]] int64_t offset() const { return message_->offset; }
  [[nodiscard]] serde::Payload key() const { return payload(message_->key, message_->key_len); }
  [[nodiscard]] serde::Payload value() const { return payload(message_->payload, message_->len); }
  [[nodiscard]] Timestamp timestamp() const;
  // Replaces what `headers` holds.
  void read_headers(std::vector<serde::Header>& headers) const;
  // The value of the last header of that name.
  [[nodiscard]] serde::Payload header(const char* name) const;

 private:
  static serde::Payload payload(const void* data, size_t size) {
    if (data == nullptr) return std::nullopt;
    return std::string_view(static_cast<const char*>(data), size);
  }

  Owned<rd_kafka_message_t, rd_kafka_message_destroy> message_;
};

struct Position {
  std::string topic;
  int32_t partition = 0;
  int64_t offset = 0;
};

class Consumer {
 public:
  // librdkafka needs a `group.id`, also for a consumer that joins no group.
  static Result<Consumer> open(Settings settings);

  // Joins the group. A name that starts with ^ is a POSIX extended pattern.
  Status subscribe(const std::string& topic);
  // The offset may be RD_KAFKA_OFFSET_BEGINNING or RD_KAFKA_OFFSET_END.
  Status assign(const Position& start);
  [[nodiscard]] bool has_partitions() const;
  // Keeps the partitions, and fetches no more from them.
  void pause();

  // These three are for a consumer of one partition. Its position also passes what is never
  // delivered: transaction markers, aborted records and gaps. It is negative at first.
  [[nodiscard]] int64_t position(const Position& assigned) const;
  // No record has come since the broker last said that there are no more.
  [[nodiscard]] bool is_at_end() const { return at_end_; }
  // As of the last fetch. Unlike the end that `is_at_end` means, it counts open transactions.
  [[nodiscard]] int64_t high_watermark(const Position& assigned) const;

  // Absent if nothing came. What librdkafka recovers from by itself is a warning, not an error.
  Result<std::optional<Record>> poll(milliseconds wait);

  // Lets the group's offset pass this record, unless its partition has gone to another member.
  void mark_done(const Position& record);
  // Commits, if `enable.auto.commit` is on, and leaves the group, in bounded time.
  // Nothing else may be called afterwards.
  Status close();

  Connection& connection() { return connection_; }

 private:
  // The records taken since librdkafka's queue was last empty.
  struct Run {
    size_t records = 0;
    size_t bytes = 0;
    Position last;
  };

  Consumer(Connection connection, const Settings& settings);

  [[nodiscard]] std::string setting(const char* name) const;
  void note_start(const rd_kafka_message_t& message);
  void await_starts(std::chrono::steady_clock::time_point deadline);
  void wake_fetcher();
  Status judge(const rd_kafka_message_t& message) const;

  Connection connection_;
  std::function<void(std::string_view)> warn_;
  bool is_pattern_ = false;
  bool at_end_ = false;
  int64_t last_end_ = RD_KAFKA_OFFSET_INVALID;
  bool commits_;
  std::set<std::pair<std::string, int32_t>> started_;
  bool fetcher_oversleeps_;
  size_t queue_records_;
  size_t queue_bytes_;
  Run run_;
};

}  // namespace tenet::kafka
