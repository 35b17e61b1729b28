#include "kafka/browse.h"

#include <algorithm>
#include <deque>
#include <list>
#include <span>

#include "kafka/consumer.h"

namespace tenet::kafka {
namespace {

using Clock = std::chrono::steady_clock;

// Each may hold a page's worth of records until they are merged.
constexpr size_t partitions_at_once = 16;

size_t size_of(const Message& message) {
  const auto size = [](const Message::Bytes& bytes) { return bytes ? bytes->size() : 0; };
  size_t total = size(message.key) + size(message.value);
  for (const Message::Header& header : message.headers) {
    total += sizeof(header) + header.name.size() + size(header.value);
  }
  return total;
}

Message copy_of(const Record& record) {
  Message message{record.partition(), record.offset(), record.timestamp().ms,
                  Message::Bytes(record.key()), Message::Bytes(record.value())};
  std::vector<serde::Header> headers;
  record.read_headers(headers);
  for (const auto& [name, value] : headers) {
    message.headers.push_back({std::string(name), Message::Bytes(value)});
  }
  return message;
}

// Records in the order of a page, and no more than fill one.
class Run {
 public:
  explicit Run(const PageLimits& limits) : limits_(&limits) {}

  [[nodiscard]] bool is_full() const {
    return messages_.size() >= limits_->count || bytes_ >= limits_->bytes;
  }
  [[nodiscard]] const std::deque<Message>& messages() const { return messages_; }

  void push_back(Message message) {
    bytes_ += size_of(message);
    messages_.push_back(std::move(message));
  }
  // Drops records from the back to make room, and returns whether it had to.
  bool push_front(Message message) {
    bytes_ += size_of(message);
    messages_.push_front(std::move(message));
    const size_t count = messages_.size();
    while (messages_.size() > limits_->count ||
           bytes_ - size_of(messages_.back()) >= limits_->bytes) {
      bytes_ -= size_of(messages_.back());
      messages_.pop_back();
    }
    return messages_.size() < count;
  }
  Message pop_front() {
    Message message = std::move(messages_.front());
    messages_.pop_front();
    bytes_ -= size_of(message);
    return message;
  }

 private:
  const PageLimits* limits_;
  std::deque<Message> messages_;
  size_t bytes_ = 0;
};

// One partition's candidates for the page. Kafka reads only forwards, so the newest are found in
// windows that step back, and widen in case compaction has left gaps.
struct Lane {
  int32_t partition;
  Extent extent;
  int64_t& next;  // Just past what `found` covers.
  Run found;
  int64_t width;

  Extent window;
  Run in_window = found;
  bool overflowed = false;
  bool is_reading = false;
};

class PageReader {
 public:
  PageReader(Connection& connection, rd_kafka_topic_t* topic, const PageLimits& limits, Order order)
      : topic_(topic),
        queue_(rd_kafka_queue_new(connection.native())),
        limits_(limits),
        forwards_(order == Order::oldest_first),
        deadline_(Clock::now() + limits.time),
        chosen_(limits) {
    page_.next.order = order;
  }

  Result<Page> read(const Cursor& from, std::span<const Extent> extents) {
    for (const auto& [partition, offset] : from.offsets) {
      const Extent& extent = extents[partition];
      int64_t& next = page_.next.offsets[partition] = std::clamp(offset, extent.start, extent.end);
      if (is_last(next, extent) || page_.timed_out) continue;
      lanes_.push_back(
          {partition, extent, next, Run(limits_), static_cast<int64_t>(limits_.count)});
      if (lanes_.size() == partitions_at_once) TENET_TRY(read_lanes());
    }
    TENET_TRY(read_lanes());
    while (!chosen_.messages().empty()) page_.messages.push_back(chosen_.pop_front());
    std::erase_if(page_.next.offsets,
                  [&](const auto& next) { return is_last(next.second, extents[next.first]); });
    return std::move(page_);
  }

 private:
  [[nodiscard]] bool is_last(int64_t offset, const Extent& extent) const {
    return offset == (forwards_ ? extent.end : extent.start);
  }

  Status read_lanes() {
    Status status;
    for (Lane& lane : lanes_) status = status.and_then([&] { return open_window(lane); });
    while (status && std::ranges::any_of(lanes_, &Lane::is_reading) && !page_.timed_out) {
      status = take_record();
    }
    for (Lane& lane : lanes_) stop(lane);
    merge();
    lanes_.clear();
    return status;
  }

  Status open_window(Lane& lane) {
    lane.window = forwards_
                      ? Extent{lane.next, lane.extent.end}
                      : Extent{std::max(lane.extent.start, lane.next - lane.width), lane.next};
    lane.width = std::min(lane.width, int64_t{1} << 40) * 4;
    if (rd_kafka_consume_start_queue(topic_, lane.partition, lane.window.start, queue_.get()) !=
        0) {
      return cannot_read(rd_kafka_last_error(), nullptr);
    }
    lane.is_reading = true;
    return {};
  }

  void stop(Lane& lane) {
    if (std::exchange(lane.is_reading, false)) rd_kafka_consume_stop(topic_, lane.partition);
  }

  Status close_window(Lane& lane) {
    stop(lane);
    if (forwards_) {
      lane.next = lane.window.end;
      return {};
    }
    lane.next = lane.overflowed ? lane.in_window.messages().back().offset : lane.window.start;
    while (!lane.in_window.messages().empty()) lane.found.push_back(lane.in_window.pop_front());
    return lane.found.is_full() || is_last(lane.next, lane.extent) ? Status() : open_window(lane);
  }

  Status take_record() {
    const auto left = std::chrono::ceil<milliseconds>(deadline_ - Clock::now()).count();
    page_.timed_out = left <= 0;
    if (page_.timed_out) return {};
    rd_kafka_message_t* message = rd_kafka_consume_queue(queue_.get(), static_cast<int>(left));
    if (message == nullptr) return {};
    const Record record(message);
    const bool is_end = message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF;
    if (message->err && !is_end) return cannot_read(message->err, rd_kafka_message_errstr(message));
    const auto lane = std::ranges::find(lanes_, record.partition(), &Lane::partition);
    if (lane == lanes_.end() || !lane->is_reading) return {};
    if (is_end || record.offset() >= lane->window.end) return close_window(*lane);

    if (forwards_) {
      lane->found.push_back(copy_of(record));
      lane->next = record.offset() + 1;
      if (lane->found.is_full()) stop(*lane);
    } else {
      lane->overflowed |= lane->in_window.push_front(copy_of(record));
    }
    return record.offset() + 1 == lane->window.end ? close_window(*lane) : Status();
  }

  // What the page has no room for is left to the next one.
  void merge() {
    Run earlier = std::exchange(chosen_, Run(limits_));
    std::vector<Run*> runs = {&earlier};
    for (Lane& lane : lanes_) runs.push_back(&lane.found);
    const auto comes_first = [&](const Run* a, const Run* b) {
      const int64_t first = a->messages().front().time_ms;
      const int64_t second = b->messages().front().time_ms;
      return forwards_ ? first < second : first > second;
    };
    while (!chosen_.is_full()) {
      std::erase_if(runs, [](const Run* run) { return run->messages().empty(); });
      if (runs.empty()) break;
      chosen_.push_back((*std::ranges::min_element(runs, comes_first))->pop_front());
    }
    for (const Run* run : runs) {
      for (const Message& left : run->messages()) {
        int64_t& next = page_.next.offsets[left.partition];
        next = forwards_ ? std::min(next, left.offset) : std::max(next, left.offset + 1);
      }
    }
  }

  [[nodiscard]] Failure cannot_read(rd_kafka_resp_err_t error, const char* reason) const {
    return failure(error, fmt::format("Cannot read '{}'", rd_kafka_topic_name(topic_)), reason);
  }

  rd_kafka_topic_t* topic_;
  Queue queue_;
  const PageLimits& limits_;
  bool forwards_;
  Clock::time_point deadline_;
  std::list<Lane> lanes_;
  Run chosen_;
  Page page_;
};

}  // namespace

// librdkafka's simple consumer, unlike its balanced one, needs no group and no right to one.
Result<Browser> Browser::open(Settings settings) {
  settings.properties.erase("group.id");
  Properties fixed = {
      {"allow.auto.create.topics", "false"}, {"auto.offset.reset", "earliest"},
      {"enable.auto.commit", "false"},       {"enable.partition.eof", "true"},
      {"fetch.max.bytes", "4194304"},        {"fetch.wait.max.ms", "10"},
      {"isolation.level", "read_committed"}, {"queued.max.messages.kbytes", "16384"},
  };
  fixed.merge(settings.properties);
  settings.properties = std::move(fixed);
  TENET_ASSIGN(Connection connection, Connection::open(RD_KAFKA_CONSUMER, settings));
  return Browser(std::move(connection));
}

Result<std::vector<Extent>> Browser::extents(const Topic& topic) {
  std::vector<Extent> extents(topic.partitions);
  const std::string what = fmt::format("Cannot get the offsets of '{}'", topic.name);
  // In place of a time, these two ask each leader about all its partitions at once.
  for (const auto& [edge, member] : {std::pair(RD_KAFKA_OFFSET_BEGINNING, &Extent::start),
                                     std::pair(RD_KAFKA_OFFSET_END, &Extent::end)}) {
    const Partitions list(rd_kafka_topic_partition_list_new(topic.partitions));
    for (int32_t partition = 0; partition < topic.partitions; ++partition) {
      rd_kafka_topic_partition_list_add(list.get(), topic.name.c_str(), partition)->offset = edge;
    }
    const rd_kafka_resp_err_t error =
        rd_kafka_offsets_for_times(connection_.native(), list.get(), connection_.timeout_ms());
    if (error) return failure(error, what);
    for (const auto& answer : std::span(list->elems, list->cnt)) {
      if (answer.err) return failure(answer.err, what);
      if (answer.offset < 0) return failure(RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE, what);
      extents[answer.partition].*member = answer.offset;
    }
  }
  // An open transaction can hold the end back behind records that were since deleted.
  for (Extent& extent : extents) extent.end = std::max(extent.start, extent.end);
  return extents;
}

Result<Page> Browser::read(const Topic& topic, const Cursor& from, const PageLimits& limits) {
  TENET_ASSIGN(const std::vector<Extent> held, extents(topic));
  const Owned<rd_kafka_topic_t, rd_kafka_topic_destroy> handle(
      rd_kafka_topic_new(connection_.native(), topic.name.c_str(), nullptr));
  if (!handle) return failure(rd_kafka_last_error(), fmt::format("Cannot read '{}'", topic.name));
  return PageReader(connection_, handle.get(), limits, from.order).read(from, held);
}

}  // namespace tenet::kafka
