// One node's time as the primary: a producer that has fenced all earlier ones.
//
// Once `init_transactions` has returned, no earlier producer can commit. Once the node has read its
// own barrier, it has therefore read everything that others will ever have committed before it. So
// each batch is decided on exactly the log that precedes it, whoever else believes that they lead.
//
// After any failure a term is over. Going on would be unsafe: a delayed request of the failed
// transaction could land in the next one.
#pragma once

#include "store/kafka/topics.h"
#include "store/kafka/workings.h"

namespace tenet::kafka {
class Producer;
}

namespace tenet::store {

class Term {
 public:
  explicit Term(Workings& node);
  ~Term();

  // Fences, writes the barrier and repairs. It gives up once `is_elected` returns false.
  Status take_over(const std::function<bool()>& is_elected);
  // Returns once the node has read the batch back. One thread at a time.
  Outcome commit(std::vector<TopicRecord> records, int64_t audit_sequence);
  // On any thread: `commit` stops waiting for Kafka.
  void abandon() { abandoned_ = true; }

  [[nodiscard]] const std::string& secret() const { return primary_.term; }
  [[nodiscard]] int64_t barrier() const { return barrier_; }
  // Whether the topics take it.
  [[nodiscard]] Status admit(const TopicRecord& record) const;

 private:
  // Of the records of one transaction. The offsets are in the registry's topic.
  struct Deliveries {
    size_t pending = 0;
    int64_t first = INT64_MAX;
    int64_t last = -1;
    Status status;
  };

  Status connect();
  Status fence(const std::function<bool()>& is_elected);
  Status raise_barrier();
  Status repair();
  Status send(const std::vector<TopicRecord>& records);
  Status require_undisturbed() const;
  Status finish_transaction();
  [[nodiscard]] Outcome read_back(const Status& committed) const;
  [[nodiscard]] Status require_time(Clock::time_point start) const;

  Workings& node_;
  Primary primary_;
  TopicLimits limits_;
  int64_t barrier_ = -1;
  Deliveries deliveries_;
  std::unique_ptr<kafka::Producer> producer_;
  std::atomic<bool> abandoned_ = false;
};

}  // namespace tenet::store
