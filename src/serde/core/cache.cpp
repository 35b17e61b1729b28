#include "serde/core/cache.h"

#include <atomic>
#include <ctime>

#include <boost/container/small_vector.hpp>

#include "base/digest.h"

namespace tenet::serde::detail {
namespace {

// The cache counts bytes. With one large weight for every entry, it counts entries.
constexpr size_t entry_weight = size_t{1} << 30U;

uint64_t next_serial() {
  static std::atomic<uint64_t> last = 0;
  constexpr uint64_t apart = 0x10001;  // So that serials do not cancel out nearby IDs in a slot.
  return last += apart;
}

bool is_outage(Code code) {
  return code == Code::connection_failed || code == Code::timed_out || code == Code::bad_reply ||
         code == Code::request_timeout || http_status(code) == 429 || http_status(code) >= 500;
}

}  // namespace

Cache::Cache(size_t capacity, SchemaProvider& provider, std::optional<std::chrono::seconds> recheck)
    : serial_(next_serial()),
      places_(capacity * entry_weight + entry_weight / 2),
      watch_(provider, recheck) {}

std::chrono::seconds Cache::now() {
  // The precise clock costs as much as encoding a small record.
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  return std::chrono::seconds(time.tv_sec);
}

const void* Cache::keep_on_thread(const CacheKey& key, Shared entry) const {
  // Behind a plain pointer, so that a destructor that runs after `release` can still send records.
  using Owners = std::array<Shared, slot_count>;
  static constinit thread_local Owners* owners = nullptr;
  static thread_local const struct Release {
    ~Release() {
      recent = {};
      latest = nullptr;
      delete std::exchange(owners, nullptr);
    }
  } release;
  if (owners == nullptr) owners = new Owners();
  const size_t slot = slot_of(key);
  latest = recent[slot] = entry.get();
  (*owners)[slot] = std::move(entry);
  return latest->loaded.value.get();
}

Result<Cache::Shared> Cache::load_entry(const CacheKey& key, const Shared& expired,
                                        const Load& load) {
  Result<Loaded> loaded;
  try {
    loaded = load(expired ? expired->loaded.value : nullptr);
  } catch (const std::exception& thrown) {
    // An application's provider may throw, and other threads are waiting for an answer.
    loaded = fail(Code::internal, "Loading a schema failed: {}", thrown.what());
  }
  if (!loaded && expired && is_outage(loaded.error().code)) loaded = expired->loaded;
  TENET_TRY(loaded);
  const int64_t deadline = loaded->life ? (now() + *loaded->life).count() : Deadline::never;
  std::shared_ptr<Entry> entry(new Entry{
      serial_, key.type, key.writer, std::string(key.topic), {deadline}, std::move(*loaded)});
  watch_.add(entry->loaded.use, std::shared_ptr<Deadline>(entry, &entry->deadline));
  return entry;
}

Result<const void*> Cache::fill(const CacheKey& key, const Load& load) {
  boost::container::small_vector<char, 320> bytes;
  for (const std::string_view part : {bytes_of(key.type), bytes_of(key.writer), key.topic}) {
    bytes.insert(bytes.end(), part.begin(), part.end());
  }
  const std::string_view name(bytes.data(), bytes.size());

  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Place> place = places_.find(name);
  const Shared known =
      place && place->entry->deadline.at != Deadline::withdrawn ? place->entry : nullptr;
  const auto under_way = loading_.find(name);
  Result<Shared> outcome = known;
  if (under_way == loading_.end() && (!known || known->expired())) {
    std::promise<Result<Shared>> promise;
    const auto mine = loading_.emplace(name, promise.get_future()).first;
    lock.unlock();
    outcome = load_entry(key, known, load);
    lock.lock();
    if (outcome && place) place->entry = *outcome;
    if (outcome) places_.insert(name, std::make_shared<const Place>(Place{*outcome}), entry_weight);
    loading_.erase(mine);
    promise.set_value(outcome);
  } else if (!known) {
    const std::shared_future<Result<Shared>> shared = under_way->second;
    lock.unlock();
    outcome = shared.get();
  }
  if (lock) lock.unlock();
  TENET_TRY(outcome);
  return keep_on_thread(key, std::move(*outcome));
}

}  // namespace tenet::serde::detail
