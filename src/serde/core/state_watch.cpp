#include "serde/core/state_watch.h"

#include <csignal>

#include "client/connection.h"

namespace tenet::serde::detail {
namespace {

// A new thread inherits the mask, so it never takes a signal that is meant to wake the application.
template <class Run>
std::jthread start_without_signals(Run run) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::jthread thread(std::move(run));
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return thread;
}

}  // namespace

void StateWatch::add(const SchemaUse& use, std::weak_ptr<Deadline> deadline) {
  if (!period_) return;
  constexpr size_t slack = 1024;
  const std::lock_guard lock(mutex_);
  if (++added_ > uses_.size() / 2 + slack) forget_unused();
  uses_[use].push_back(std::move(deadline));
  if (thread_.joinable()) return;
  thread_ = start_without_signals([this](const std::stop_token& stop) { run(stop); });
}

void StateWatch::run(const std::stop_token& stop) {
  client::send_in_background(stop);
  std::condition_variable_any stopping;
  while (true) {
    std::unique_lock lock(mutex_);
    if (stopping.wait_for(lock, stop, *period_, [&] { return stop.stop_requested(); })) return;
    forget_unused();
    // Taken before asking, so that an answer never withdraws what was loaded after it.
    const std::map<SchemaUse, Deadlines> uses = uses_;
    lock.unlock();

    for (const auto& [use, deadlines] : uses) {
      if (stop.stop_requested()) return;
      if (!is_withdrawn(use)) continue;
      for (const std::weak_ptr<Deadline>& deadline : deadlines) {
        if (const auto held = deadline.lock()) held->at = Deadline::withdrawn;
      }
    }
  }
}

void StateWatch::forget_unused() {
  for (auto& [use, deadlines] : uses_) {
    std::erase_if(deadlines, [](const std::weak_ptr<Deadline>& deadline) {
      const auto held = deadline.lock();
      return !held || held->at == Deadline::withdrawn;
    });
  }
  std::erase_if(uses_, [](const auto& entry) { return entry.second.empty(); });
  added_ = 0;
}

// After any other failure the last answer stands. The client itself warns of a deprecation.
bool StateWatch::is_withdrawn(const SchemaUse& use) const try {
  const Guid* guid = std::get_if<Guid>(&use.id);
  const Result<RegisteredSchema> answer =
      guid != nullptr ? provider_.by_guid(*guid)
                      : provider_.by_id(std::get<int32_t>(use.id), use.subject);
  return !answer && (answer.error().code == Code::not_permitted ||
                     answer.error().code == Code::schema_not_found);
} catch (const std::exception&) {
  return false;  // From an application's provider.
}

}  // namespace tenet::serde::detail
