#include "store/kafka/term.h"

#include <spdlog/spdlog.h>

#include "auth/secret.h"
#include "kafka/producer.h"
#include "store/kafka/clients.h"
#include "store/kafka/repair.h"

namespace tenet::store {
namespace {

using namespace std::chrono_literals;

constexpr auto slice = 100ms;
constexpr auto fencing_wait = 20s;
constexpr auto reading_wait = 10s;
// Kafka's framing of a batch of one record, and the mark.
constexpr size_t framing_bytes = 512;

}  // namespace

Term::Term(Workings& node)
    : node_(node), primary_{.term = auth::random_text(24), .url = node.options.url} {}

Term::~Term() = default;

Status Term::take_over(const std::function<bool()>& is_elected) {
  TENET_TRY(connect());
  if (!node_.options.unfenced) TENET_TRY(fence(is_elected));
  TENET_TRY(raise_barrier());
  return repair();
}

Status Term::connect() {
  const KafkaStoreOptions& options = node_.options;
  {
    TENET_ASSIGN(kafka::Connection connection,
                 kafka::Connection::open(RD_KAFKA_CONSUMER, probe_settings(options)));
    TENET_ASSIGN(limits_, check_topics(connection, options));
  }
  const auto note = [this](const kafka::Delivery& delivery) {
    --deliveries_.pending;
    if (!delivery.offset && deliveries_.status)
      deliveries_.status = Failure(delivery.offset.error());
    // A record that the broker took for a repeat has no offset.
    if (delivery.tag != 0 || delivery.offset.value_or(-1) < 0) return;
    deliveries_.first = std::min(deliveries_.first, *delivery.offset);
    deliveries_.last = std::max(deliveries_.last, *delivery.offset);
  };
  TENET_ASSIGN(kafka::Producer producer,
               kafka::Producer::open(writer_settings(options, limits_.record_bytes),
                                     options.names.topic, note));
  producer_ = std::make_unique<kafka::Producer>(std::move(producer));
  TENET_TRY(producer_->add_topic(options.names.audit_topic));
  // Otherwise librdkafka looks for their leaders only once a second.
  TENET_TRY(producer_->connection().topic(options.names.topic));
  TENET_TRY(producer_->connection().topic(options.names.audit_topic));
  return {};
}

Status Term::fence(const std::function<bool()>& is_elected) {
  for (const auto deadline = Clock::now() + fencing_wait; Clock::now() < deadline;) {
    if (!is_elected()) return fail(Code::no_primary, "The election was lost meanwhile");
    const Result<bool> done = producer_->init_transactions(slice);
    if (done.value_or(false)) return {};
    if (done) continue;
    return fail(done.error().code,
                "{}. Tenet needs Write and Describe on the transactional ID '{}', or "
                "--kafka-unfenced if the brokers have no transactions",
                done.error().message, node_.options.names.transactional_id);
  }
  return fail(
      Code::timed_out,
      "Kafka's transaction coordinator did not answer. With fewer than three brokers, lower "
      "their transaction.state.log.replication.factor and transaction.state.log.min.isr");
}

Status Term::raise_barrier() {
  TENET_TRY(send({{TopicKey().text()}}));
  TENET_TRY(finish_transaction());
  barrier_ = deliveries_.last;
  if (node_.progress.await([&](const Standing& now) { return now.read.position > barrier_; },
                           transaction_timeout)) {
    return {};
  }
  return fail(
      Code::timed_out,
      "This node did not get to read its barrier. A hanging transaction may block the topic");
}

Status Term::repair() {
  Replica replica = node_.progress.look([&](const Standing& now) {
    return Replica{*node_.published.current(), now.notes, now.read};
  });
  const Primary last = replica.bookmark.primary;
  primary_.log = last.log.empty() ? Guid::random().text() : last.log;
  TENET_ASSIGN(std::vector<TopicRecord> records, plan_repair(node_, std::move(replica), barrier_));
  // Failing for one record would leave the registry with no primary for good.
  std::erase_if(records, [&](const TopicRecord& record) {
    const Status fits = admit(record);
    if (!fits) spdlog::error("Cannot repair {}: {}", excerpt(record.key), fits.error().message);
    return !fits;
  });
  const Outcome outcome = commit(std::move(records), last.audit_sequence);
  if (outcome.kind == Outcome::Kind::durable) return {};
  return fail(Code::io_failed, "{}", outcome.cause);
}

Status Term::admit(const TopicRecord& record) const {
  const size_t bytes =
      record.key.size() + (record.value ? record.value->size() : 0) + framing_bytes;
  if (bytes <= limits_.record_bytes) return {};
  return fail(Code::schema_too_large,
              "It makes a Kafka record of {} bytes, and the registry's topics take {} (their "
              "max.message.bytes)",
              bytes, limits_.record_bytes);
}

Outcome Term::commit(std::vector<TopicRecord> records, int64_t audit_sequence) {
  primary_.audit_sequence = audit_sequence;
  records.push_back({TopicKey::own(primary_kind, {}).text(), api::to_json(primary_)});
  const Status sent = send(records).and_then([&] { return require_undisturbed(); });
  if (sent) return read_back(finish_transaction());
  // Nobody will ever ask Kafka to commit it.
  return {node_.options.unfenced ? Outcome::Kind::unknown : Outcome::Kind::not_primary,
          sent.error().message};
}

Status Term::send(const std::vector<TopicRecord>& records) {
  const Clock::time_point start = Clock::now();
  const int64_t now_ms = wall_time_ms();
  const int64_t position =
      node_.progress.look([](const Standing& now) { return now.read.position; });
  const serde::Header mark{mark_header, mark_of(primary_.term)};
  deliveries_ = {.pending = records.size()};
  if (!node_.options.unfenced) TENET_TRY(producer_->begin_transaction());
  for (const TopicRecord& record : records) {
    const size_t topic = record.is_audit ? 1 : 0;
    const bool keeps_time =
        limits_.takes_old_times && record.time_ms > 0 && record.time_ms <= now_ms;
    TENET_TRY(producer_->send({record.key,
                               serde::Payload(record.value),
                               {&mark, 1},
                               topic,
                               topic,
                               keeps_time ? record.time_ms : 0}));
  }
  while (deliveries_.pending > 0 && deliveries_.status) {
    TENET_TRY(require_time(start));
    producer_->connection().serve(slice);
  }
  TENET_TRY(deliveries_.status);
  if (deliveries_.last >= position && deliveries_.first >= position) return {};
  return fail(Code::io_failed,
              "Kafka put the records at offset {}, but this node has read up to {}",
              deliveries_.last, position);
}

// The fence stops only Tenet's nodes. What others wrote ahead of the batch is read before the batch
// is committed. As a rule there is nothing, and no wait.
Status Term::require_undisturbed() const {
  if (node_.options.unfenced) return {};
  const auto has_read = [&](const Standing& now) { return now.read.position >= deliveries_.first; };
  if (!node_.progress.await(has_read, reading_wait)) {
    return fail(Code::timed_out, "This node did not get to read the topic up to its own records");
  }
  if (node_.progress.look([&](const Standing& now) { return now.read.last_foreign < barrier_; })) {
    return {};
  }
  return fail(Code::store_failed, "Another program has written to the topic");
}

Status Term::finish_transaction() {
  if (node_.options.unfenced) return {};
  for (const Clock::time_point start = Clock::now();;) {
    TENET_ASSIGN(const bool done, producer_->commit_transaction(slice));
    if (done) return {};
    TENET_TRY(require_time(start));
  }
}

// Only the topic shows whether a commit happened. One that reported a failure may have; and
// librdkafka 2.0 can take the late result of a call that timed out for that of the next step.
Outcome Term::read_back(const Status& committed) const {
  const int64_t last = deliveries_.last;
  if (!committed) {
    node_.progress.edit([&](Standing& now) {
      if (now.term == secret()) now.term.clear();
    });
  }
  node_.progress.await([&](const Standing& now) { return now.read.position > last; },
                       committed ? reading_wait : 3s);
  const std::string cause = node_.progress.look([&](const Standing& now) -> std::string {
    const Bookmark& read = now.read;
    if (last != read.primary_offset && last != read.earlier_primary_offset) {
      return committed ? "this node did not get to read it back" : committed.error().message;
    }
    if (std::max(read.last_foreign, read.last_skipped) > barrier_ ||
        (node_.options.unfenced && read.last_change_of_mark > barrier_)) {
      return "another writer's records came in between";
    }
    return {};
  });
  return {cause.empty() ? Outcome::Kind::durable : Outcome::Kind::unknown, cause};
}

Status Term::require_time(Clock::time_point start) const {
  if (abandoned_ || node_.progress.is_stopping()) {
    return fail(Code::no_primary, "This node is no longer the primary");
  }
  if (Clock::now() - start < transaction_timeout) return {};
  return fail(Code::timed_out, "Kafka did not answer in time");
}

}  // namespace tenet::store
