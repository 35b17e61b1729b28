// The one thread that changes the registry, by group commit.
//
// It takes what is queued, decides and applies each write on a private copy of the state, appends
// the lot to the log, publishes the copy, and only then answers. Even a refusal or a repeat waits
// for the commit, since it may rest on a write of the same batch. If the commit fails, dropping the
// copy is the whole rollback.
#pragma once

#include <condition_variable>
#include <deque>
#include <thread>
#include <unordered_map>

#include "store/log.h"
#include "store/published.h"

namespace tenet::store {

// Its methods are called on the writer's thread, and must be quick.
class Write {
 public:
  virtual ~Write() = default;

  virtual Result<std::vector<registry::Record>> decide(const registry::State& state) = 0;
  // `decide` failed with Code::need_facts. Compute them elsewhere, from the published state, and
  // submit this write again, whatever comes of that: others are waiting behind it.
  virtual void rehearse_again() = 0;
  // The last call. Success means that the records are durable and visible.
  virtual void finish(Status status) = 0;

  // Writes that tend to outdate each other's facts share a lane. While one of them is rehearsed
  // again the others wait, so that they take turns instead of starving each other.
  [[nodiscard]] virtual std::string_view lane() const = 0;
};

class Writer {
 public:
  struct Counts {
    std::atomic<uint64_t> commits = 0;
    std::atomic<uint64_t> failed_commits = 0;
    std::atomic<uint64_t> records = 0;
    std::atomic<uint64_t> commit_microseconds = 0;
  };

  Writer(Log& log, registry::State loaded);
  // Finishes what is queued first.
  ~Writer();

  // These are safe on any thread.
  void submit(std::shared_ptr<Write> write);
  [[nodiscard]] const Published& published() const { return published_; }
  // The published state, once any commit now under way has shown up in it.
  Snapshot settled();
  // On a single node, false for good after a commit whose outcome is unknown. In a cluster, true
  // only on the primary.
  [[nodiscard]] bool writable() const { return term().has_value(); }
  [[nodiscard]] const Counts& counts() const { return counts_; }

 private:
  using Writes = std::deque<std::shared_ptr<Write>>;
  struct Lane {
    const Write* holder = nullptr;
    Writes waiting;
  };

  void run();
  [[nodiscard]] Result<int64_t> term() const;
  Result<std::vector<registry::Record>> decide(Write& write, const registry::State& state);
  void commit_some(Writes& pending);
  bool must_wait(const std::shared_ptr<Write>& write);
  void release_lane(const Write& write, Writes& pending);
  Status commit(const Batch& batch);

  Log& log_;
  std::optional<Published> own_;  // Unless the log publishes.
  Published& published_;
  std::atomic<bool> writable_ = true;
  Counts counts_;
  std::mutex commit_mutex_;

  std::mutex queue_mutex_;
  std::condition_variable queued_;
  Writes queue_;
  bool stopping_ = false;

  std::unordered_map<std::string, Lane> lanes_;
  std::thread thread_;
};

}  // namespace tenet::store
