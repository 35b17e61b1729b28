#include "store/writer.h"

#include <spdlog/spdlog.h>

#include "base/thread_role.h"

namespace tenet::store {
namespace {

// A batch ends once it passes either, so that one commit cannot keep the rest waiting for long.
constexpr size_t batch_writes = 512;
constexpr size_t batch_bytes = 16 << 20;
constexpr std::chrono::milliseconds longest_gathering(5);

using Clock = std::chrono::steady_clock;

size_t size_of(const registry::Change& change) {
  const auto* added = std::get_if<registry::AddedSchema>(&change);
  return added != nullptr ? added->schema->body()->json().size() : sizeof(change);
}

// An export that began before this commit still needs the texts that it removes.
void keep_purged_bodies(Log& log, const registry::State& before, const Batch& batch) {
  for (const registry::Change& change : batch.changes) {
    const auto* purged = std::get_if<registry::PurgedSchema>(&change);
    const auto* schema = purged != nullptr ? before.schemas.find(purged->key) : nullptr;
    if (schema == nullptr || (*schema)->body() != nullptr) continue;
    if (const auto body = log.read_body(**schema).value_or(nullptr)) (*schema)->fill(body);
  }
}

Failure stopped_writing() {
  return fail(Code::store_failed,
              "The registry is read-only until it is restarted, because it cannot tell whether an "
              "earlier write reached the disk");
}

}  // namespace

Writer::Writer(Log& log, registry::State loaded)
    : log_(log),
      published_(log.published() != nullptr ? *log.published() : own_.emplace(std::move(loaded))),
      thread_([this] { run(); }) {}

Writer::~Writer() {
  {
    const std::lock_guard lock(queue_mutex_);
    stopping_ = true;
  }
  queued_.notify_one();
  thread_.join();
}

void Writer::submit(std::shared_ptr<Write> write) {
  {
    const std::lock_guard lock(queue_mutex_);
    queue_.push_back(std::move(write));
  }
  queued_.notify_one();
}

Snapshot Writer::settled() {
  const std::lock_guard lock(commit_mutex_);
  return published_.current();
}

// The next batch gathers while this one is being synced. A commit to Kafka takes much longer than
// its clients take to come back, so there the writer waits for them, though never for longer than
// that commit took. Otherwise they would split into two crowds that take turns.
void Writer::run() {
  set_thread_role("tenet-writer", Urgency::patient);
  Writes pending;
  size_t answered = 0;
  for (Clock::duration took{};;) {
    {
      std::unique_lock lock(queue_mutex_);
      if (!own_ && answered > 1 && pending.empty()) {
        const size_t expected = std::min(queue_.size() + answered, batch_writes);
        queued_.wait_for(lock, std::min<Clock::duration>(took, longest_gathering),
                         [&] { return queue_.size() >= expected || stopping_; });
      }
      queued_.wait(lock, [&] { return !pending.empty() || !queue_.empty() || stopping_; });
      std::ranges::move(queue_, std::back_inserter(pending));
      queue_.clear();
    }
    if (pending.empty()) return;
    const Clock::time_point start = Clock::now();
    answered = pending.size();
    commit_some(pending);
    took = Clock::now() - start;
  }
}

Result<int64_t> Writer::term() const { return writable_ ? log_.term() : stopped_writing(); }

Result<std::vector<registry::Record>> Writer::decide(Write& write, const registry::State& state) {
  TENET_ASSIGN(std::vector<registry::Record> records, write.decide(state));
  if (!records.empty()) TENET_TRY(log_.admit(state, records));
  return records;
}

void Writer::commit_some(Writes& pending) {
  const Result<int64_t> current = term();
  registry::State working = *published_.current();
  Batch batch{.outcome = &working, .term = current.value_or(0)};
  size_t bytes = 0;
  std::vector<std::pair<std::shared_ptr<Write>, Status>> decided;
  Writes undecided;
  while (!pending.empty() && decided.size() < batch_writes && bytes < batch_bytes) {
    std::shared_ptr<Write> write = std::move(pending.front());
    pending.pop_front();
    if (must_wait(write)) continue;
    auto records = current ? decide(*write, working) : Failure(current.error());
    if (!records && records.error().code == Code::need_facts) {
      lanes_[std::string(write->lane())].holder = write.get();
      undecided.push_back(std::move(write));
      continue;
    }
    release_lane(*write, pending);
    decided.emplace_back(std::move(write), records ? Status() : Failure(records.error()));
    if (!records) continue;
    const size_t known = batch.changes.size();
    for (registry::Record& record : *records) {
      apply(working, record, batch.changes);
      batch.records.push_back(std::move(record));
    }
    for (size_t i = known; i < batch.changes.size(); ++i) bytes += size_of(batch.changes[i]);
  }

  batch.ids_issued = working.schemas.size();
  const Status committed = batch.records.empty() ? Status() : commit(batch);
  for (auto& [write, status] : decided) write->finish(committed ? status : committed);
  for (const auto& write : undecided) write->rehearse_again();
}

bool Writer::must_wait(const std::shared_ptr<Write>& write) {
  if (lanes_.empty()) return false;
  const auto lane = lanes_.find(std::string(write->lane()));
  if (lane == lanes_.end() || lane->second.holder == write.get()) return false;
  lane->second.waiting.push_back(write);
  return true;
}

void Writer::release_lane(const Write& write, Writes& pending) {
  if (lanes_.empty()) return;
  const auto lane = lanes_.extract(std::string(write.lane()));
  if (lane.empty()) return;
  pending.insert(pending.begin(), lane.mapped().waiting.begin(), lane.mapped().waiting.end());
}

Status Writer::commit(const Batch& batch) {
  const std::lock_guard lock(commit_mutex_);
  const auto start = std::chrono::steady_clock::now();
  keep_purged_bodies(log_, *published_.current(), batch);
  const Outcome outcome = log_.append(batch);
  if (outcome.kind == Outcome::Kind::durable) {
    if (own_) own_->publish(*batch.outcome);
    ++counts_.commits;
    counts_.records += batch.records.size();
    counts_.commit_microseconds +=
        (std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1);
    return {};
  }
  ++counts_.failed_commits;
  if (outcome.kind == Outcome::Kind::not_primary) {
    spdlog::warn("A batch is left to the next primary: {}", outcome.cause);
    return fail(Code::no_primary, "The primary could not write: {}", outcome.cause);
  }
  if (outcome.kind == Outcome::Kind::not_written) {
    spdlog::error("A write failed and changed nothing: {}", outcome.cause);
    return fail(Code::store_failed, "The write failed and changed nothing: {}", outcome.cause);
  }
  // A cluster finds out at the next takeover.
  if (own_) {
    writable_ = false;
    spdlog::critical("Read-only until restarted: a write may not be on the disk: {}",
                     outcome.cause);
  }
  return fail(Code::store_failed, "The write failed, and may or may not have been stored: {}",
              outcome.cause);
}

}  // namespace tenet::store
