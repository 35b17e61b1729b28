// A node's copy of what it has read, in the same SQLite file as a single node's store, so that it
// restarts without a replay and without Kafka. A thread of its own writes it, a little later; a
// failure there fails no request. Safe on any thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "store/kafka/replay.h"
#include "store/sqlite/store_file.h"

namespace tenet::store {

class Checkpoint {
 public:
  struct Saved {
    Replica replica;
    int64_t audit_offset = 0;  // Of the audit topic's next record.
    int64_t audit_sequence = 0;
  };

  enum class Reach { changes, everything };

  explicit Checkpoint(std::unique_ptr<StoreFile> file) : file_(std::move(file)) {}
  // Writes what is queued first.
  ~Checkpoint();

  // Once each, in this order. The first is quick, and gives all but the state and the audit
  // sequence; nothing is written until the second has succeeded.
  Result<Saved> load_bookmark();
  Status load_state(Saved& saved);

  // With Reach::everything the step replaces all but the audit trail.
  void save(Step step, const Bookmark& bookmark, Reach reach = Reach::changes);
  void save_audit(Step entries, int64_t next_offset);
  // Whether all that was queued before the call has been written in time.
  bool flush(std::chrono::seconds most);

  [[nodiscard]] StoreFile& file() const { return *file_; }
  [[nodiscard]] bool is_failing() const { return failing_; }

 private:
  struct Item {
    Step step;
    Reach reach = Reach::changes;
    const char* label = nullptr;  // Of a row of `about`, which is written with the step.
    std::string value;
  };

  Status read_bookmark(Saved& saved);
  void enqueue(Item item);
  void run();
  Status write(const std::deque<Item>& items);
  Status write_rows(const Item& item);

  std::unique_ptr<StoreFile> file_;
  Statement put_about_, put_note_, erase_note_;
  std::atomic<bool> failing_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Item> queue_;
  uint64_t queued_ = 0;
  uint64_t wanted_ = 0;
  uint64_t written_ = 0;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace tenet::store
