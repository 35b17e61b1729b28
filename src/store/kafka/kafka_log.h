// The store of a cluster: a Kafka topic that every node reads and one, the primary, writes.
#pragma once

#include "store/kafka/candidate.h"
#include "store/log.h"

namespace tenet::store {

class KafkaLog final : public Log {
 public:
  struct Hooks {
    std::function<bool()> is_interrupted;       // Asked while `load` waits.
    std::function<void(const Error&)> give_up;  // On any thread: the topic cannot be followed.
  };

  // The folder holds the checkpoint.
  static Result<std::unique_ptr<KafkaLog>> open(const std::filesystem::path& folder,
                                                KafkaStoreOptions options, Hooks hooks);
  KafkaLog(KafkaStoreOptions options, std::unique_ptr<StoreFile> file, Hooks hooks)
      : node_(std::move(options), std::move(file)), hooks_(std::move(hooks)) {}
  ~KafkaLog() override { stop(); }

  // With no checkpoint it replays the topic. With one it waits only briefly for Kafka.
  Result<registry::State> load() override;
  Published* published() override { return &node_.published; }
  [[nodiscard]] Result<int64_t> term() const override;
  Status admit(const registry::State& state, std::span<const registry::Record> records) override;
  Outcome append(const Batch& batch) override;
  Result<Ref<registry::Body>> read_body(const registry::Schema& schema) override {
    return node_.read_body(schema);
  }
  Result<std::vector<api::AuditEntry>> read_audit(const AuditQuery& query) override;
  [[nodiscard]] const std::string& id() const override { return id_; }

  Progress& progress() { return node_.progress; }
  [[nodiscard]] const KafkaStoreOptions& options() const { return node_.options; }
  [[nodiscard]] bool is_checkpoint_failing() const { return node_.checkpoint.is_failing(); }
  // Why nothing may be written though there is a primary.
  [[nodiscard]] Status require_unblocked(const Standing& now) const;

  // Finishes the batch under way and leaves the election. The node goes on reading.
  void leave_election();
  // Ends every thread but the checkpoint's. What has been read can still be served.
  void stop();

 private:
  [[nodiscard]] Status require_own(const Replica& saved) const;
  void start_reading(const Replica& saved, std::future<registry::State> state);
  Status resume(Checkpoint::Saved saved);
  Status await_start(const Progress::Condition& holds, Clock::duration most);
  Status await_first_primary();
  Result<std::vector<TopicRecord>> encode(const Batch& batch);

  Workings node_;
  Hooks hooks_;
  std::string id_;
  Candidate candidate_{node_};
  std::jthread election_;
  std::vector<std::jthread> readers_;
};

}  // namespace tenet::store
