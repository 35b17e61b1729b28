// The steps of a Job that only a cluster needs.
//
// A write goes to the primary, and its reply waits until this node has read it too. An answer that
// rests on something being absent waits until this node has read all that was committed before.
#include "api/requests.h"
#include "server/cluster/cluster.h"
#include "server/job.h"

namespace tenet::server {
namespace {

using namespace std::chrono_literals;
using store::Currency;
using store::Standing;

constexpr auto retry_pause = 100ms;
constexpr auto read_back_wait = 10s;

bool is_registration(const Route& route) { return route.kind == Route::Kind::registration; }

bool is_primarys(const Route& route) {
  return route.effect == Effect::writes && !is_registration(route);
}

// Whether carrying it out twice gives the same as once.
bool is_repeatable(Call& call) {
  if (!is_registration(*call.route())) return false;
  const Result<const api::SchemaRequest*> body = call.body<api::SchemaRequest>();
  return body && (*body)->tag_edits.empty() && !(*body)->propagate_tags && !(*body)->version;
}

bool may_be_outdated(const Error& error) {
  const int status = http_status(error.code);
  return error.code != Code::not_configured &&
         (status == 403 || status == 404 || status == 409 || status == 422);
}

}  // namespace

void Job::accept_forwarded() {
  is_forwarded_ = true;
  Result<registry::Caller> caller = cluster_->accept(call_.request());
  if (!caller) return finish(Failure(caller.error()));
  call_.caller = std::move(*caller);
  start_again();
}

// The user may have been made a moment ago, through another node.
bool Job::catches_up_to_identify() {
  if (std::exchange(has_asked_for_caller_, true)) return false;
  cluster_->progress().confirm([job = shared_from_this()](Currency) {
    job->identify(job->node_.writer.published().current());
  });
  return true;
}

// Such a route is not run on a follower, since it may do more than add records.
bool Job::leaves_for_primary() {
  if (!is_primarys(*call_.route()) || term_) return false;
  term_ = cluster_->term();
  // The state is taken after the term, so that it holds all that earlier terms wrote.
  term_ ? start_again() : finish(fail(Code::no_primary, "This node is not the primary"));
  return true;
}

void Job::start_again() {
  abandoned_.reset();
  proceed(node_.writer.published().current());
}

// The primary does so too: it may have been replaced, and not know it yet.
bool Job::catches_up_first(const Decision& decision) {
  const Route& route = *call_.route();
  if (decision) {
    if (route.effect == Effect::reads || !decision->empty()) return false;
    if (is_registration(route) && cluster_->progress().is_fresh()) return false;
  } else if (!may_be_outdated(decision.error())) {
    return false;
  }
  if (std::exchange(has_caught_up_, true)) return false;
  cluster_->progress().confirm([job = shared_from_this(), decision](Currency currency) {
    const bool is_current = currency == Currency::current;
    if (!job->term_ && is_current) return job->start_again();
    if (!job->term_) return job->conclude_uncertain(decision, currency == Currency::behind);
    if (is_current && job->term_ == job->cluster_->term()) return job->conclude(decision);
    job->finish(fail(Code::no_primary, "This node may no longer be the primary"));
  });
  return true;
}

// Reads go on without Kafka. But a consumer that is told that an ID is unknown gives up on its
// record, so that is said only for certain.
void Job::conclude_uncertain(const Decision& decision, bool is_behind) {
  const Route& route = *call_.route();
  const bool seeks_id = !decision && route.path.starts_with("/schemas/") &&
                        decision.error().code == Code::schema_not_found;
  if (decision || (!seeks_id && !is_behind)) return conclude(decision);
  finish(fail(Code::store_timed_out, "This node cannot tell, because it {}. Try another, or later",
              is_behind ? "has not caught up" : "cannot reach Kafka"));
}

bool Job::tries_elsewhere(const Status& status) {
  const Route* route = call_.route();
  // What was begun on a broker is undone only once this request has failed.
  const bool may_move = !status && status.error().code == Code::no_primary && !has_given_up_ &&
                        !(term_ && route->start == Route::Start::with_kafka);
  if (is_forwarded_) {
    if (may_move) call_.response().add_header(declined_header, "1");
    cluster_->stamp(call_.request(), call_.response());
    return false;
  }
  if (!may_move) return false;
  // A primary that is cut off learns of its fate only later, and must not be asked in a tight loop.
  cluster_->term() ? await_primary({}, status.error()) : seek_primary(status.error());
  return true;
}

void Job::seek_primary(const Error& last_failure) {
  term_.reset();
  has_caught_up_ = false;
  if (std::chrono::steady_clock::now() - started_ > cluster_->settings().election_wait) {
    has_given_up_ = true;
    const std::string trouble = cluster_->trouble();
    return finish(fail(may_have_landed_ ? Code::forwarding_failed : Code::no_primary,
                       "No primary took the write in time{}. {}",
                       may_have_landed_ ? ", though one may have stored it" : "",
                       trouble.empty() ? last_failure.message : trouble));
  }
  if (cluster_->term()) return start_again();
  const std::optional<store::Primary> primary = cluster_->other_primary();
  if (!primary) return await_primary({}, last_failure);
  const Carriage carriage{.is_repeatable = is_repeatable(call_),
                          .has_cookie = call_.route()->kind == Route::Kind::sign_out};
  cluster_->forward(*primary, call_.request(), call_.caller, carriage,
                    [job = shared_from_this(), term = primary->term](Forwarded reply) {
                      job->relay(std::move(reply), term);
                    });
}

void Job::await_primary(std::string old_term, Error last_failure) {
  auto has_news = [old = std::move(old_term),
                   led = cluster_->term().has_value()](const Standing& now) {
    return now.leads() != led || (!old.empty() && now.read.primary.term != old);
  };
  cluster_->progress().when(std::move(has_news), retry_pause,
                            [job = shared_from_this(), error = std::move(last_failure)](bool) {
                              job->seek_primary(error);
                            });
}

void Job::relay(Forwarded reply, std::string term) {
  if (reply.fate != Forwarded::Fate::answered) {
    Error error{Code::forwarding_failed, "The primary did not answer: " + reply.cause};
    if (reply.fate == Forwarded::Fate::unknown && !is_repeatable(call_)) {
      error.message += ". The write may or may not have been stored";
      return finish(Failure(std::move(error)));
    }
    may_have_landed_ = may_have_landed_ || reply.fate == Forwarded::Fate::unknown;
    return await_primary(std::move(term), std::move(error));
  }
  http::Response& response = call_.response();
  response.headers.resize(header_bytes_.value_or(response.headers.size()));
  response.headers += reply.headers;
  response.status = reply.status;
  response.body = std::move(reply.body);
  call_.continuation = nullptr;
  const bool was_refused = reply.status >= 400;
  cluster_->progress().when(
      [offset = reply.offset](const Standing& now) { return now.read.position >= offset; },
      was_refused ? 1s : read_back_wait,
      [job = shared_from_this(), was_refused](bool has_read) {
        if (has_read || was_refused) return job->finish({});
        job->finish(fail(Code::store_timed_out,
                         "The write was stored, but this node has not yet read it from Kafka"));
      });
}

}  // namespace tenet::server
