#include "store/kafka/candidate.h"

#include <spdlog/spdlog.h>

#include "store/kafka/clients.h"
#include "store/kafka/term.h"

namespace tenet::store {
namespace {

using namespace std::chrono_literals;

// Each look at the assignment also wakes librdkafka, which otherwise heartbeats once a second.
constexpr auto look_pause = 50ms;
constexpr auto retry_pause = 1s;
constexpr auto last_batch_wait = 2s;

bool is_leaving(const Standing& now) { return now.is_leaving; }

Error explained(Error error, const std::string& group) {
  if (error.code != Code::conflict) return error;
  return {error.code, fmt::format("Another kind of registry is running in the group '{}'. Tenet "
                                  "only reads until that has stopped",
                                  group)};
}

}  // namespace

std::shared_ptr<Term> Candidate::term() const {
  return node_.progress.look([&](const Standing&) { return term_; });
}

// A node that was fenced joins afresh. Were it to take over again by itself, two nodes could fence
// each other for ever.
void Candidate::run() {
  Progress& progress = node_.progress;
  const auto may_stand = [](const Standing& now) {
    return now.is_leaving || (now.is_verified && !now.is_cut_off && now.is_ready());
  };
  while (!progress.look(is_leaving)) {
    if (!progress.await(may_stand, 1s) || progress.look(is_leaving)) continue;
    const Status ended = campaign();
    if (ended || ended.error().code == Code::no_primary) continue;
    const Error trouble = explained(ended.error(), node_.options.names.group);
    progress.edit([&](Standing& now) {
      if (!now.election_trouble || now.election_trouble->message != trouble.message) {
        spdlog::warn("This node cannot be the primary: {}", trouble.message);
      }
      now.election_trouble = trouble;
    });
    progress.await(is_leaving, retry_pause);
  }
}

Status Candidate::campaign() {
  TENET_ASSIGN(kafka::Consumer member, kafka::Consumer::open(elector_settings(node_.options)));
  TENET_TRY(member.subscribe(node_.options.names.topic));
  Status served = serve(member);
  resign();
  std::ignore = member.close();
  return served;
}

Status Candidate::serve(kafka::Consumer& member) {
  Progress& progress = node_.progress;
  // Polling runs the group's protocol, and takes whatever was fetched before the pause.
  const auto poll = [&]() -> Status {
    for (bool has_more = true; has_more;) {
      TENET_ASSIGN(const std::optional<kafka::Record> record, member.poll(0ms));
      has_more = record.has_value();
    }
    return {};
  };
  for (auto pause = 2ms; !member.has_partitions(); pause = std::min(pause + 1ms, look_pause)) {
    TENET_TRY(poll());
    if (progress.await(is_leaving, pause)) return {};
  }
  member.pause();

  const auto is_elected = [&] { return !progress.look(is_leaving) && member.has_partitions(); };
  const auto term = std::make_shared<Term>(node_);
  TENET_TRY(term->take_over(is_elected));
  progress.edit([&](Standing& now) {
    term_ = term;
    now.term = term->secret();
    now.barrier = term->barrier();
    now.election_trouble.reset();
    ++now.takeovers;
  });
  spdlog::info("This node is the primary, from offset {}", term->barrier());

  const auto is_over = [](const Standing& now) { return now.is_leaving || !now.leads(); };
  while (!progress.await(is_over, look_pause) && is_elected()) TENET_TRY(poll());
  return {};
}

void Candidate::resign() {
  std::shared_ptr<Term> term;
  node_.progress.edit([&](Standing& now) {
    term.swap(term_);
    now.term.clear();
  });
  if (term == nullptr) return;
  if (node_.progress.look(is_leaving)) {
    node_.progress.await([](const Standing& now) { return !now.is_writing; }, last_batch_wait);
  }
  term->abandon();
  spdlog::info("This node is no longer the primary");
}

}  // namespace tenet::store
