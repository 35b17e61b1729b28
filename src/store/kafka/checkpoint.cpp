#include "store/kafka/checkpoint.h"

#include <spdlog/spdlog.h>

#include "base/thread_role.h"
#include "json/parse.h"

namespace tenet::store {
namespace {

using namespace std::chrono_literals;

// Many steps in one transaction cost little more than one.
constexpr auto gathering = 200ms;
constexpr auto save_retry_pause = 2s;

}  // namespace

Checkpoint::~Checkpoint() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

Result<Checkpoint::Saved> Checkpoint::load_bookmark() {
  Saved saved;
  TENET_TRY(file_->refusing(read_bookmark(saved)));
  return saved;
}

Status Checkpoint::load_state(Saved& saved) {
  TENET_ASSIGN(saved.replica.state, file_->load());
  saved.replica.state.audit_sequence = saved.replica.bookmark.primary.audit_sequence;
  TENET_TRY(file_->prepare_to_write());
  TENET_ASSIGN(saved.audit_sequence, file_->last_audit_sequence());
  Database& database = file_->database();
  TENET_ASSIGN(put_about_, database.prepare("REPLACE INTO about VALUES (?, ?)"));
  TENET_ASSIGN(put_note_, database.prepare("REPLACE INTO notes VALUES (?, ?)"));
  TENET_ASSIGN(erase_note_, database.prepare("DELETE FROM notes WHERE name = ?"));
  // A power cut may then undo the last transactions, which the topic still has.
  TENET_TRY(database.execute("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 67108864"));
  thread_ = std::thread([this] { run(); });
  return {};
}

Status Checkpoint::read_bookmark(Saved& saved) {
  Database& database = file_->database();
  Replica& replica = saved.replica;
  TENET_ASSIGN(const std::string text,
               database.text("SELECT value FROM about WHERE name = 'bookmark'"));
  if (!text.empty()) {
    const Result<Bookmark> found = json::parse(text).and_then(api::read_as<Bookmark>);
    if (!found) {
      return fail(Code::store_failed, "its bookmark is damaged: {}", found.error().message);
    }
    replica.bookmark = *found;
  }
  TENET_ASSIGN(saved.audit_offset,
               database.integer("SELECT value FROM about WHERE name = 'audit-offset'"));
  TENET_ASSIGN(Statement notes, database.prepare("SELECT name, value FROM notes"));
  return notes.each_row([&](const Statement& row) {
    replica.notes.apply({std::string(row.bytes(0)), std::string(row.bytes(1))});
    return Status();
  });
}

void Checkpoint::save(Step step, const Bookmark& bookmark, Reach reach) {
  enqueue({std::move(step), reach, "bookmark", api::to_json(bookmark)});
}

void Checkpoint::save_audit(Step entries, int64_t next_offset) {
  enqueue({std::move(entries), Reach::changes, "audit-offset", std::to_string(next_offset)});
}

void Checkpoint::enqueue(Item item) {
  const std::lock_guard lock(mutex_);
  queue_.push_back(std::move(item));
  ++queued_;
  if (queue_.size() == 1) changed_.notify_all();
}

bool Checkpoint::flush(std::chrono::seconds most) {
  std::unique_lock lock(mutex_);
  const uint64_t wanted = wanted_ = queued_;
  changed_.notify_all();
  changed_.wait_for(lock, most, [&] { return written_ >= wanted || failing_; });
  return written_ >= wanted;
}

void Checkpoint::run() {
  set_thread_role("tenet-saver", Urgency::patient);
  std::deque<Item> items;
  std::unique_lock lock(mutex_);
  for (bool is_last = false; !is_last;) {
    changed_.wait(lock, [&] { return stopping_ || !queue_.empty() || !items.empty(); });
    changed_.wait_for(lock, failing_ ? save_retry_pause : gathering,
                      [&] { return stopping_ || (wanted_ > written_ && !failing_); });
    std::ranges::move(std::exchange(queue_, {}), std::back_inserter(items));
    const uint64_t taken = queued_;
    is_last = stopping_;
    lock.unlock();
    const Status status = items.empty() ? Status() : write(items);
    if (status) items.clear();
    if (!status && !failing_) {
      spdlog::error("Cannot write the checkpoint, and will try again: {}", status.error().message);
    }
    lock.lock();
    failing_ = !status;
    if (status) written_ = taken;
    changed_.notify_all();
  }
}

Status Checkpoint::write(const std::deque<Item>& items) {
  Database& database = file_->database();
  Status status = database.execute("BEGIN IMMEDIATE");
  for (const Item& item : items) status = status.and_then([&] { return write_rows(item); });
  if (status) status = database.execute("COMMIT");
  if (database.in_transaction()) std::ignore = database.execute("ROLLBACK");
  return status;
}

Status Checkpoint::write_rows(const Item& item) {
  if (item.reach == Reach::everything) {
    TENET_TRY(
        file_->database().execute("DELETE FROM schemas; DELETE FROM bodies; DELETE FROM versions;"
                                  "DELETE FROM entries; DELETE FROM notes"));
  }
  TENET_TRY(file_->write(item.step.changes));
  for (const NoteRow& note : item.step.notes) {
    TENET_TRY(note.value ? put_note_.run(Blob{note.name}, Blob{*note.value})
                         : erase_note_.run(Blob{note.name}));
  }
  return put_about_.run(std::string_view(item.label), item.value);
}

}  // namespace tenet::store
