// Takes one request from its I/O thread to its reply.
//
// The same handler runs at up to three places. On the I/O thread it answers whatever it can from
// memory. If it needs slow work, it runs again on a worker, which computes the facts. If it then
// wants to change something, it runs once more on the writer, where only that run counts.
#pragma once

#include "server/call.h"

namespace tenet::server {

struct Forwarded;

class Job final : public store::Write, public std::enable_shared_from_this<Job> {
 public:
  Job(Node& node, Metrics::Shard& metrics, http::Exchange& exchange);

  // On the I/O thread.
  void start(const store::Snapshot& state);

  Result<std::vector<registry::Record>> decide(const registry::State& state) override;
  void rehearse_again() override;
  void finish(Status status) override;
  [[nodiscard]] std::string_view lane() const override { return lane_.text(); }

 private:
  using Decision = Result<std::vector<registry::Record>>;

  void identify(const store::Snapshot& state);
  void proceed(const store::Snapshot& state);
  Decision run(const registry::State& state, registry::Effort effort);
  Decision rehearse();
  void conclude(const Decision& decision);
  bool explain_later(const Error& error);
  void continue_reply();
  void write_error(const Error& error);

  // A request's course through a cluster; these are in cluster/course.cpp. Those that return a bool
  // return true if they have taken the request over.
  void accept_forwarded();
  bool catches_up_to_identify();
  bool leaves_for_primary();
  bool catches_up_first(const Decision& decision);
  void conclude_uncertain(const Decision& decision, bool is_behind);
  bool tries_elsewhere(const Status& status);
  void seek_primary(const Error& last_failure);
  void await_primary(std::string old_term, Error last_failure);
  void relay(Forwarded reply, std::string term);
  void start_again();

  void on_worker(void (*step)(Job&));

  Node& node_;
  Metrics::Shard& metrics_;
  std::shared_ptr<http::Exchange> exchange_;
  std::chrono::steady_clock::time_point started_;
  Call call_;
  registry::Facts facts_;
  store::Snapshot state_;
  registry::SubjectName lane_;
  std::optional<size_t> header_bytes_;  // Those that the reply had before the first run.
  int rehearsals_ = 0;
  std::optional<Error> abandoned_;  // It goes back to the writer only to free its lane.

  Cluster* cluster_ = node_.cluster.get();  // It outlives the node.
  std::optional<int64_t> term_;             // In which this node began a write as the primary.
  bool is_forwarded_ = false;               // By another node.
  bool has_caught_up_ = false;
  bool has_asked_for_caller_ = false;
  bool may_have_landed_ = false;
  bool has_given_up_ = false;
};

}  // namespace tenet::server
