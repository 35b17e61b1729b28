// Looking at a topic a page at a time. It joins no group, commits nothing and creates no topic.
#pragma once

#include <map>

#include "kafka/connection.h"

namespace tenet::kafka {

// The offsets that a partition holds: from `start` to just before `end`.
struct Extent {
  int64_t start = 0;
  int64_t end = 0;
};

// A copy of a record.
struct Message {
  using Bytes = std::optional<std::string>;
  struct Header {
    std::string name;
    Bytes value;
  };

  int32_t partition = 0;
  int64_t offset = 0;
  int64_t time_ms = 0;
  Bytes key;
  Bytes value;
  std::vector<Header> headers;
};

enum class Order { oldest_first, newest_first };

// Where a page begins, in each partition that it covers. The oldest first are read from that offset
// on, and the newest first from just before it. An offset outside the partition stands for its
// edge.
struct Cursor {
  Order order = Order::newest_first;
  std::map<int32_t, int64_t> offsets;
};

struct PageLimits {
  size_t count = 0;
  size_t bytes = 0;  // A page ends with the record that passes this.
  milliseconds time{};
};

// Following `next` until it has no offsets yields each record once. Partitions are merged by time,
// and each keeps its own order.
struct Page {
  std::vector<Message> messages;
  Cursor next;
  bool timed_out = false;
};

class Browser {
 public:
  static Result<Browser> open(Settings settings);

  Connection& connection() { return connection_; }

  // By partition.
  Result<std::vector<Extent>> extents(const Topic& topic);
  // Every partition of `from` must be one of the topic's.
  Result<Page> read(const Topic& topic, const Cursor& from, const PageLimits& limits);

 private:
  explicit Browser(Connection connection) : connection_(std::move(connection)) {}

  Connection connection_;
};

}  // namespace tenet::kafka
