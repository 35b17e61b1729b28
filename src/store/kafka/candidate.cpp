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

// Shows that the member is alive, and drops whatever was fetched before the pause.
Status poll(kafka::Consumer& member) {
  for (bool has_more = true; has_more;) {
    TENET_ASSIGN(const std::optional<kafka::Record> record, member.poll(0ms));
    has_more = record.has_value();
  }
  return {};
}

// Closing a member that holds a partition does not tell the group, in librdkafka 2.0, and a
// successor would then have to wait for its session to end. Leaving clears the member's ID.
void leave_group(kafka::Consumer& member) {
  rd_kafka_t* handle = member.connection().native();
  const auto has_id = [handle] {
    char* id = rd_kafka_memberid(handle);
    const bool is_set = id != nullptr && *id != '\0';
    rd_kafka_mem_free(handle, id);
    return is_set;
  };
  rd_kafka_unsubscribe(handle);
  for (const auto deadline = Clock::now() + 500ms; has_id() && Clock::now() < deadline;) {
    std::ignore = member.poll(1ms);
  }
  std::ignore = member.close();
}

Error explained(Error error, const std::string& group) {
  if (error.code != Code::conflict) {
    return {error.code, fmt::format("Cannot join the group '{}': {}", group, error.message)};
  }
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
    report(ended.error());
    progress.await(is_leaving, retry_pause);
  }
}

void Candidate::report(const Error& trouble) {
  node_.progress.edit([&](Standing& now) {
    if (!now.election_trouble || now.election_trouble->message != trouble.message) {
      spdlog::warn("This node cannot be the primary: {}", trouble.message);
    }
    now.election_trouble = trouble;
  });
}

Status Candidate::campaign() {
  TENET_ASSIGN(kafka::Consumer member, kafka::Consumer::open(elector_settings(node_.options)));
  TENET_TRY(member.subscribe(node_.options.names.topic));
  const bool has_won = await_win(member);
  Status served = has_won ? serve(member) : Status();
  resign();
  leave_group(member);
  // librdkafka 2.0 aborts on destroying a member that has joined but has had no assignment yet.
  if (!has_won) member.connection().abandon();
  return served;
}

// False only if the node is leaving: librdkafka goes on trying to join, whatever it reports.
bool Candidate::await_win(kafka::Consumer& member) {
  for (auto pause = 2ms; !member.has_partitions(); pause = std::min(pause + 1ms, look_pause)) {
    if (const Status polled = poll(member); !polled) {
      report(explained(polled.error(), node_.options.names.group));
    }
    if (node_.progress.await(is_leaving, pause)) return false;
  }
  return true;
}

Status Candidate::serve(kafka::Consumer& member) {
  Progress& progress = node_.progress;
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

  const auto is_over = [](const Standing& now) {
    return now.is_leaving || now.is_cut_off || !now.leads();
  };
  while (!progress.await(is_over, look_pause) && is_elected()) TENET_TRY(poll(member));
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
