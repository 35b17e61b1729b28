#include "kafka/connection.h"

#include <algorithm>
#include <array>
#include <future>
#include <span>
#include <thread>

#include <syslog.h>

namespace tenet::kafka {
namespace {

using Config = Owned<rd_kafka_conf_t, rd_kafka_conf_destroy>;
using Metadata = Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy>;
using Reason = std::array<char, 512>;
using Clock = std::chrono::steady_clock;

Code code_for(rd_kafka_resp_err_t error) {
  switch (error) {
    case RD_KAFKA_RESP_ERR__TRANSPORT:
    case RD_KAFKA_RESP_ERR__RESOLVE:
    case RD_KAFKA_RESP_ERR__SSL:
    case RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN: return Code::connection_failed;
    case RD_KAFKA_RESP_ERR__TIMED_OUT:
    case RD_KAFKA_RESP_ERR__TIMED_OUT_QUEUE:
    case RD_KAFKA_RESP_ERR__MSG_TIMED_OUT:
    case RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT: return Code::timed_out;
    case RD_KAFKA_RESP_ERR__AUTHENTICATION: return Code::unauthorized;
    case RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_TRANSACTIONAL_ID_AUTHORIZATION_FAILED: return Code::forbidden;
    case RD_KAFKA_RESP_ERR_INCONSISTENT_GROUP_PROTOCOL: return Code::conflict;
    default: return Code::io_failed;
  }
}

Result<Config> configure(const Properties& properties) {
  Config config(rd_kafka_conf_new());
  Reason reason{};
  for (const auto& [name, value] : properties) {
    if (rd_kafka_conf_set(config.get(), name.c_str(), value.c_str(), reason.data(),
                          reason.size()) != RD_KAFKA_CONF_OK) {
      return fail(Code::invalid_setting, "Kafka setting {}: {}", name, reason.data());
    }
  }
  return config;
}

// With no topic, of the brokers alone unless `all_topics` is 1.
Result<Metadata> ask(rd_kafka_t* handle, int all_topics, rd_kafka_topic_t* topic, int timeout_ms) {
  const rd_kafka_metadata_t* metadata = nullptr;
  const rd_kafka_resp_err_t error =
      rd_kafka_metadata(handle, all_topics, topic, &metadata, timeout_ms);
  if (error) return failure(error, "Kafka did not describe its topics");
  return Metadata(metadata);
}

Topic describe(const rd_kafka_metadata_topic_t& topic) {
  return {topic.topic, topic.partition_cnt,
          topic.partition_cnt == 0 ? 0 : topic.partitions[0].replica_cnt};
}

}  // namespace

struct Connection::State {
  std::string brokers;
  milliseconds timeout;
  std::function<void(std::string_view)> warn;
  bool is_open = false;
  bool was_refused = false;
  std::string trouble;
  size_t troubles = 0;

  static void on_error(rd_kafka_t* /*handle*/, int error, const char* reason, void* opaque) {
    State& state = *static_cast<State*>(opaque);
    // This one only sums up the errors before it, which say why.
    if (error == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) return;
    state.was_refused = state.was_refused || error == RD_KAFKA_RESP_ERR__AUTHENTICATION;
    state.trouble = reason;
    ++state.troubles;
    if (state.is_open && state.warn) state.warn(reason);
  }

  static void on_log(const rd_kafka_t* handle, int level, const char* facility, const char* line) {
    const State& state = *static_cast<const State*>(rd_kafka_opaque(handle));
    // Failures also reach `on_error`. Debug lines come only if the `debug` setting asks for them.
    const bool matters = level <= LOG_WARNING && std::string_view(facility) != "FAIL";
    if (state.warn && (matters || level == LOG_DEBUG)) state.warn(line);
  }
};

Partitions list_of(const std::string& topic, int32_t partition, int64_t offset) {
  Partitions list(rd_kafka_topic_partition_list_new(1));
  rd_kafka_topic_partition_list_add(list.get(), topic.c_str(), partition)->offset = offset;
  return list;
}

bool has_setting(const std::string& name) {
  const Config config(rd_kafka_conf_new());
  return rd_kafka_conf_set(config.get(), name.c_str(), "0", nullptr, 0) != RD_KAFKA_CONF_UNKNOWN;
}

Failure failure(rd_kafka_resp_err_t error, std::string_view what, const char* reason) {
  const bool has_reason = reason != nullptr && *reason != '\0';
  return fail(code_for(error), "{}: {}", what, has_reason ? reason : rd_kafka_err2str(error));
}

Connection::Connection(const Settings& settings) : state_(std::make_unique<State>()) {
  const auto brokers = settings.properties.find("bootstrap.servers");
  if (brokers != settings.properties.end()) state_->brokers = brokers->second;
  state_->timeout = settings.timeout;
  state_->warn = settings.warn;
}

Connection::Connection(Connection&&) noexcept = default;

// Destroying an instance can block for ever, as it does in librdkafka 2.0 once a topic that it
// reads has been deleted. It is then left behind, with the state that its callbacks use.
Connection::~Connection() {
  if (!handle_) return;
  std::promise<void> destroyed;
  const std::future<void> done = destroyed.get_future();
  std::thread([state = std::move(state_), handle = std::move(handle_),
               destroyed = std::move(destroyed)]() mutable {
    handle.reset();
    destroyed.set_value();
  }).detach();
  done.wait_for(std::chrono::seconds(1));
}

void Connection::destroy(rd_kafka_t* handle) {
  // librdkafka frees a transaction's state before it stops reading replies, so a refusal that came
  // in between would free it again. After a purge no reply to a record is awaited.
  if (rd_kafka_type(handle) == RD_KAFKA_PRODUCER) {
    rd_kafka_purge(handle, RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
  }
  rd_kafka_destroy_flags(handle, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
}

Result<Connection> Connection::open(rd_kafka_type_t type, const Settings& settings,
                                    void (*prepare)(rd_kafka_conf_t*)) {
  Connection connection(settings);
  TENET_ASSIGN(Config config, configure(settings.properties));
  rd_kafka_conf_set_opaque(config.get(), connection.state_.get());
  rd_kafka_conf_set_error_cb(config.get(), State::on_error);
  rd_kafka_conf_set_log_cb(config.get(), State::on_log);
  if (prepare != nullptr) prepare(config.get());

  Reason reason{};
  connection.handle_.reset(rd_kafka_new(type, config.get(), reason.data(), reason.size()));
  if (!connection.handle_) return fail(Code::invalid_setting, "Kafka settings: {}", reason.data());
  std::ignore = config.release();  // The handle has taken it.
  TENET_TRY(connection.check());
  connection.state_->is_open = true;
  return connection;
}

Status Connection::check() {
  // Short tries notice a refused password early. They grow, so that a slow link can answer one.
  const Clock::time_point deadline = Clock::now() + state_->timeout;
  for (milliseconds slice{250}; !state_->was_refused; slice *= 2) {
    const auto left = std::chrono::ceil<milliseconds>(deadline - Clock::now());
    if (left.count() <= 0) break;
    const bool answered =
        ask(native(), 0, nullptr, static_cast<int>(std::min(slice, left).count())).has_value();
    serve();
    if (!answered) continue;
    state_->trouble.clear();
    state_->was_refused = false;
    return {};
  }
  if (std::exchange(state_->was_refused, false)) {
    return fail(Code::unauthorized, "Kafka refused the sign-in: {}", trouble());
  }
  return fail(Code::connection_failed, "No Kafka broker answered at {} within {} ms{}{}",
              state_->brokers, timeout_ms(), trouble().empty() ? "" : ": ", trouble());
}

void Connection::abandon() {
  std::ignore = handle_.release();
  std::ignore = state_.release();
}

const std::string& Connection::trouble() const { return state_->trouble; }

size_t Connection::troubles_so_far() const { return state_->troubles; }

int Connection::timeout_ms() const { return static_cast<int>(state_->timeout.count()); }

Result<int32_t> Connection::count_brokers() {
  TENET_ASSIGN(const Metadata metadata, ask(native(), 0, nullptr, timeout_ms()));
  return metadata->broker_cnt;
}

Result<std::vector<Topic>> Connection::topics() {
  TENET_ASSIGN(const Metadata metadata, ask(native(), 1, nullptr, timeout_ms()));
  std::vector<Topic> topics;
  for (const auto& topic : std::span(metadata->topics, metadata->topic_cnt)) {
    topics.push_back(describe(topic));
  }
  std::ranges::sort(topics, {}, &Topic::name);
  return topics;
}

Result<std::optional<Topic>> Connection::topic(const std::string& name) {
  const std::string what = fmt::format("Cannot use topic '{}'", excerpt(name));
  const Owned<rd_kafka_topic_t, rd_kafka_topic_destroy> handle(
      rd_kafka_topic_new(native(), name.c_str(), nullptr));
  if (!handle) return failure(rd_kafka_last_error(), what);
  TENET_ASSIGN(const Metadata metadata, ask(native(), 0, handle.get(), timeout_ms()));
  if (metadata->topic_cnt == 0) return std::nullopt;
  switch (const rd_kafka_resp_err_t error = metadata->topics->err) {
    case RD_KAFKA_RESP_ERR_NO_ERROR: return describe(*metadata->topics);
    case RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART:
    case RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE: return std::nullopt;  // Still being created.
    default: return failure(error, what);
  }
}

}  // namespace tenet::kafka
