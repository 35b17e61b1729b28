// What the threads of a node on Kafka tell each other, and wait for. Safe on any thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "base/clock.h"
#include "store/kafka/bookmark.h"
#include "store/kafka/notes.h"

namespace tenet::store {

using Clock = std::chrono::steady_clock;

struct Standing {
  // An end of the topic that the reader has yet to reach.
  struct Target {
    int64_t end = 0;
    uint64_t probe = 0;  // Zero if another node told of it.
    int64_t asked_at_ms = 0;
    Clock::time_point since = Clock::now();
  };

  // The reader's. They go with the published state.
  Bookmark read;
  Notes notes;
  bool has_connected = false;
  bool is_verified = false;  // The topic is there, and is the one that the bookmark is of.
  int64_t high_watermark = 0;
  int64_t audit_copied = 0;  // No entry up to this sequence number is still to come.

  // A probe asks Kafka for the topic's end. It is confirmed once the reader has reached that.
  uint64_t probes_begun = 0;
  uint64_t probes_wanted = 0;
  uint64_t probes_failed = 0;
  uint64_t probe_confirmed = 0;
  int64_t current_at_ms = 0;
  std::deque<Target> targets;
  bool is_cut_off = false;

  // While this node is the primary.
  std::string term;
  int64_t barrier = 0;
  bool is_writing = false;
  bool saw_foreign_writer = false;
  uint64_t takeovers = 0;
  std::optional<Error> election_trouble;

  bool is_leaving = false;  // It will not be the primary again.
  bool is_stopping = false;
  std::optional<Error> fatal;

  // A record of another term after the barrier means that another node has taken over.
  [[nodiscard]] bool leads() const { return !term.empty() && read.last_change_of_mark <= barrier; }
  [[nodiscard]] int64_t lag() const;
  // A node that cannot reach Kafka is ready unless it knows that it is behind: were all nodes to
  // withdraw in an outage, reads would stop.
  [[nodiscard]] bool is_ready() const;
  void aim_at(Target target);
};

// Whether a node has read all that was committed when it was asked.
enum class Currency { current, unknown, behind };

class Progress {
 public:
  using Condition = std::function<bool(const Standing&)>;

  Progress() : thread_([this] { serve_waiters(); }) {}
  ~Progress() { stop(); }

  template <class Look>
  auto look(Look at) const {
    const std::lock_guard lock(mutex_);
    return at(standing_);
  }
  template <class Edit>
  void edit(Edit change) {
    {
      const std::lock_guard lock(mutex_);
      change(standing_);
      after_edit();
    }
    changed_.notify_all();
  }

  // Returns whether it came to hold before time ran out or the node stopped.
  bool await(const Condition& holds, Clock::duration most) const;
  // False if the node has stopped.
  [[nodiscard]] bool rest(Clock::duration time) const;
  [[nodiscard]] bool is_stopping() const { return stopping_; }

  // These call back later, on a thread that `then` must not hold up; never once it has stopped.
  void when(Condition holds, Clock::duration most, std::function<void(bool held)> then);
  // All who ask meanwhile share one probe.
  void confirm(std::function<void(Currency)> then);
  // Whether the node was current a moment ago. It was not if it has been paused. Takes no lock.
  [[nodiscard]] bool is_fresh() const { return wall_time_ms() < fresh_until_ms_; }

  void stop();

 private:
  struct Waiter {
    Condition holds;
    Clock::time_point deadline;
    std::function<void(bool)> then;
    bool held = false;
  };

  void after_edit();
  void serve_waiters();

  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::condition_variable waiters_due_;
  Standing standing_;
  std::list<Waiter> waiters_;
  std::atomic<int64_t> fresh_until_ms_ = 0;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace tenet::store
