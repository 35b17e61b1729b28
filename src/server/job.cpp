#include "server/job.h"

#include <spdlog/spdlog.h>

#include "base/clock.h"
#include "registry/transfer/hold.h"
#include "server/brokers.h"
#include "server/media_type.h"
#include "server/permission.h"
#include "server/printable.h"
#include "server/search_index.h"
#include "server/sign_in.h"

namespace tenet::server {
namespace {

using registry::Effort;

// Even to parse a larger body would hold up the other connections of an I/O thread.
constexpr size_t small_body_bytes = 32 << 10;
constexpr int most_rehearsals = 100;

template <class T>
bool needs_facts(const Result<T>& result) {
  return !result && result.error().code == Code::need_facts;
}

WorkerPool& threads_for(const Call& call) {
  Node& node = call.node();
  const Route& route = *call.route();
  switch (route.start) {
    case Route::Start::at_once:
    case Route::Start::on_worker: break;
    case Route::Start::as_check: return node.checkers;
    case Route::Start::with_index:
      if (searches_text(call)) return node.search->thread;
      break;
    case Route::Start::with_kafka:
      if (node.brokers != nullptr) return node.brokers->threads_for(route.effect);
      break;
  }
  return route.method == "GET" ? node.readers : node.checkers;
}

}  // namespace

Job::Job(Node& node, Metrics::Shard& metrics, http::Exchange& exchange)
    : node_(node),
      metrics_(metrics),
      exchange_(exchange.shared_from_this()),
      started_(std::chrono::steady_clock::now()),
      call_(node, exchange),
      facts_(node.facts) {}

void Job::start(const store::Snapshot& state) {
  Status admitted = call_.admit();
  if (!admitted || call_.route() == nullptr) return finish(std::move(admitted));
  if (cluster_ != nullptr && !call_.request().forwarded.empty()) return accept_forwarded();
  identify(state);
}

void Job::identify(const store::Snapshot& state) {
  const Result<bool> known = node_.sign_in->identify(call_, *state);
  if (!known) return finish(Failure(known.error()));
  if (*known) return proceed(state);
  if (cluster_ != nullptr && catches_up_to_identify()) return;
  node_.sign_in->check(call_, [job = shared_from_this()](Status checked) {
    if (!checked) return job->finish(std::move(checked));
    job->identify(job->node_.writer.published().current());
  });
}

void Job::proceed(const store::Snapshot& state) {
  if (cluster_ != nullptr && leaves_for_primary()) return;
  if (call_.route()->start == Route::Start::at_once &&
      call_.request().body.size() <= small_body_bytes) {
    const Decision decision = run(*state, Effort::glance);
    if (call_.continuation) state_ = state;
    if (!needs_facts(decision)) return conclude(decision);
  }
  if (threads_for(call_).is_full()) {
    return finish(fail(Code::unavailable, "The registry is busy; try again"));
  }
  on_worker([](Job& job) { job.conclude(job.rehearse()); });
}

Job::Decision Job::run(const registry::State& state, Effort effort) {
  registry::Transaction txn(state, call_.caller, facts_, node_.settings.rules, wall_time());
  std::string& headers = call_.response().headers;
  headers.resize(header_bytes_.emplace(header_bytes_.value_or(headers.size())));
  call_.response().status = 200;
  call_.response().body.clear();
  call_.continuation = nullptr;
  TENET_TRY(authorize(call_, txn));
  facts_.begin_run(effort);
  Status status = call_.route()->handler(call_, txn);
  facts_.end_run();
  TENET_TRY(status);
  std::vector<registry::Record> records = txn.take_records();
  TENET_TRY(require_not_held(state, records));
  return records;
}

Job::Decision Job::rehearse() {
  store::Snapshot state = node_.writer.published().current();
  while (true) {
    Decision decision = run(*state, Effort::compute);
    if (call_.continuation) state_ = state;
    if (!needs_facts(decision)) return decision;
    // A body was gone from the store: a newer state should no longer ask for it.
    store::Snapshot newer = node_.writer.settled();
    if (newer == state) return fail(Code::store_failed, "The store has lost the text of a schema");
    state = std::move(newer);
  }
}

// A refusal or a repeat rests on committed state alone, so it need not visit the writer.
void Job::conclude(const Decision& decision) {
  if (cluster_ != nullptr && catches_up_first(decision)) return;
  if (!decision && explain_later(decision.error())) return;
  if (!decision) return finish(Failure(decision.error()));
  if (decision->empty()) return finish({});
  lane_ = call_.subject(*node_.writer.published().current());
  node_.writer.submit(shared_from_this());
}

// False if the error is to be given now, as it is.
bool Job::explain_later(const Error& error) {
  if (!facts_.lacks_remark()) return false;
  return node_.explainers.try_run([job = shared_from_this(), error](bool in_time) {
    if (!in_time) return job->finish(Failure(error));
    job->facts_.allow_remarks();
    job->conclude(job->rehearse());
  });
}

Job::Decision Job::decide(const registry::State& state) {
  if (abandoned_) return Failure(*abandoned_);
  return run(state, Effort::recall);
}

void Job::rehearse_again() {
  on_worker([](Job& job) {
    if (const Decision decision = job.rehearse(); !decision) {
      job.abandoned_ = decision.error();
    } else if (++job.rehearsals_ > most_rehearsals) {
      job.abandoned_ = Error{Code::unavailable, "Other writes keep outdating this one; try again"};
    }
    job.node_.writer.submit(job.shared_from_this());
  });
}

void Job::finish(Status status) {
  if (cluster_ != nullptr && tries_elsewhere(status)) return;
  if (call_.on_finish) call_.on_finish(status);
  if (!status) write_error(status.error());
  const int code = call_.response().status;
  metrics_.record(call_.route(), code, std::chrono::steady_clock::now() - started_);
  // The node that forwarded a request logs how it ends, after any retries.
  const auto level = is_forwarded_                ? spdlog::level::debug
                     : code >= 500                ? spdlog::level::warn
                     : code == 409 || code == 403 ? spdlog::level::info
                                                  : spdlog::level::debug;
  if (spdlog::should_log(level)) {
    // As a JSON string, so that no text of the client's can pass for a line of the log.
    const std::string line =
        fmt::format("{} {} {}{}{}", call_.request().method, excerpt(call_.request().target, 300),
                    code, status ? "" : " ", status ? "" : excerpt(status.error().message, 300));
    spdlog::log(level, "{}", api::to_json(printable(line)));
  }
  continue_reply();
}

void Job::continue_reply() {
  if (!call_.continuation) return exchange_->send();
  exchange_->send_part([job = shared_from_this()] {
    job->on_worker([](Job& self) {
      self.facts_.begin_run(Effort::compute);
      const Result<bool> more = self.call_.continuation(self.call_.response().body, self.facts_);
      if (!more) {
        spdlog::error("A long reply was cut short: {}", more.error().message);
        return self.exchange_->abort();
      }
      if (!*more) self.call_.continuation = nullptr;
      self.continue_reply();
    });
  });
}

void Job::write_error(const Error& error) {
  http::Response& response = call_.response();
  call_.continuation = nullptr;
  response.status = http_status(error.code);
  if (!response.content_type.ends_with("json")) response.content_type = preferred_media_type;
  if (error.code == Code::unavailable) response.add_header("Retry-After", "1");
  response.body.clear();
  json::Writer out = call_.out();
  out.begin_object().key("error_code").integer(static_cast<int>(error.code));
  out.key("message").string(printable(error.message)).end_object();
}

void Job::on_worker(void (*step)(Job&)) {
  threads_for(call_).run([job = shared_from_this(), step] { step(*job); });
}

}  // namespace tenet::server
