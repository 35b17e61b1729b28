#include "server/signin/password_checker.h"

#include <ctime>

#include "auth/password.h"
#include "base/clock.h"

namespace tenet::server {
namespace {

constexpr size_t most_login_bytes = 2048;
// About 25 seconds of work for one thread: less than clients wait for a reply.
constexpr size_t most_attempts = 1024;
constexpr size_t most_waiting_sign_ins = 16'384;

Failure too_many_sign_ins() {
  return fail(Code::too_many_requests, "Too many sign-ins are waiting; try again");
}

constexpr std::chrono::nanoseconds longest_rest = std::chrono::milliseconds(300);

// A clock that runs only while this thread does not.
std::chrono::nanoseconds time_off_core() {
  return std::chrono::steady_clock::now().time_since_epoch() - thread_processor_time();
}

std::shared_ptr<const api::User> user_in(const store::Published& states, const std::string& name) {
  const store::Snapshot state = states.current();
  const auto* user = state->users.find(name);
  return user != nullptr ? *user : nullptr;
}

}  // namespace

Result<Login> Login::parse(std::string_view encoded) {
  const std::string text = auth::from_base64(encoded, auth::Base64::standard).value_or("");
  const size_t colon = text.find(':');
  if (colon == std::string::npos || text.size() > most_login_bytes) {
    return fail(Code::credentials_refused,
                "Basic credentials are NAME:PASSWORD in Base64, of at most {} bytes",
                most_login_bytes);
  }
  return Login{text.substr(0, colon), text.substr(colon + 1)};
}

PasswordChecker::PasswordChecker(const store::Published& states, SharedProofs& proofs,
                                 size_t threads)
    : states_(states), proofs_(proofs), pool_("tenet-password", Urgency::background, threads) {}

void PasswordChecker::check(const auth::Tag& tag, Login login, const std::string& address,
                            Checked then) {
  std::unique_lock lock(mutex_);
  const auto [place, is_new] = attempts_.try_emplace(tag, Attempt{std::move(login)});
  if (!is_new && waiting_ >= most_waiting_sign_ins) {
    lock.unlock();
    return then(too_many_sign_ins());
  }
  place->second.waiting.push_back(std::move(then));
  ++waiting_;
  if (!is_new) return;
  queue_.add(address, place->second.login.name, tag);
  // The pool holds one job for each attempt in the queue.
  if (queue_.size() <= most_attempts) return pool_.run([this] { check_next(); });
  std::ranges::move(release(queue_.take_surplus()), std::back_inserter(turned_away_));
  const bool is_crowded = turned_away_.size() >= most_waiting_sign_ins;
  lock.unlock();
  if (is_crowded) tick();
}

void PasswordChecker::tick() {
  std::unique_lock lock(mutex_);
  const std::vector<Checked> due = std::exchange(turned_away_, {});
  lock.unlock();
  for (const Checked& each : due) each(too_many_sign_ins());
}

void PasswordChecker::check_next() {
  std::unique_lock lock(mutex_);
  const auth::Tag tag = queue_.take_next();
  const Login login = attempts_.at(tag).login;
  lock.unlock();
  const auto off_core_before = time_off_core();
  const Status verdict = verdict_on(tag, login);
  const auto kept_waiting = time_off_core() - off_core_before;
  lock.lock();
  const std::vector<Checked> waiting = release(tag);
  lock.unlock();
  for (const Checked& each : waiting) each(verdict);
  // Low priority still gets a tenth of a busy core. This halves that for wrong passwords alone.
  if (!verdict) std::this_thread::sleep_for(std::min(kept_waiting, longest_rest));
}

Status PasswordChecker::verdict_on(const auth::Tag& tag, const Login& login) {
  const std::shared_ptr<const api::User> user = user_in(states_, login.name);
  if (const std::optional<Proof> known = proofs_.find(tag); known && known->user == user) return {};
  ++hashes_;
  if (auth::matches(user != nullptr ? user->verifier : "", login.password)) {
    proofs_.keep(tag, {.name = login.name, .user = user});
    return {};
  }
  // It may be the password of a record that has arrived meanwhile.
  if (user_in(states_, login.name) != user) return {};
  return fail(Code::credentials_refused, "The user name or password is wrong");
}

std::vector<Checked> PasswordChecker::release(const auth::Tag& tag) {
  std::vector<Checked> waiting = std::move(attempts_.extract(tag).mapped().waiting);
  waiting_ -= waiting.size();
  return waiting;
}

}  // namespace tenet::server
