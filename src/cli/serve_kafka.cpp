#include "cli/serve_kafka.h"

#include <csignal>

#include <unistd.h>

#include "base/text.h"
#include "cli/input.h"
#include "cli/kafka_options.h"
#include "cli/seconds_option.h"
#include "http/url.h"
#include "registry/rules.h"
#include "server/signin/settings.h"

namespace tenet::cli {
namespace {

// Whoever can read the topic can guess at the key without a limit.
constexpr size_t shortest_key = 32;

// Kafka's rule, with room for the audit topic's ending.
Status check_topic(std::string_view name) {
  if (registry::is_topic_name(name) && name.size() <= 240) return {};
  return fail(Code::invalid_setting,
              "--kafka-topic must be 1 to 240 letters, digits, dots, underscores and dashes");
}

Status check_url(std::string& url, std::string_view scheme) {
  if (url.ends_with('/')) url.pop_back();
  if (url.empty()) return {};
  const std::string_view rest = std::string_view(url).substr(std::min(url.size(), scheme.size()));
  if (url.starts_with(scheme) && rest.find_first_of("/@?# ") == std::string_view::npos &&
      !http::split_authority(rest).host.empty()) {
    return {};
  }
  return fail(Code::invalid_setting, "--advertised-url must be {}HOST:PORT", scheme);
}

// The signals that mean "stop" are blocked, and so stay pending.
bool is_stop_pending() {
  sigset_t pending;
  sigpending(&pending);
  return sigismember(&pending, SIGINT) == 1 || sigismember(&pending, SIGTERM) == 1;
}

}  // namespace

ServeKafkaOptions::ServeKafkaOptions(Options& options) {
  options.add_text("kafka", "HOST:PORT,...", store_,
                   "Keep the data in this Kafka, as one node of a cluster");
  options.add_text("attach-kafka", "HOST:PORT,...", attached_,
                   "Keep the data here, and use this Kafka for its users and topics");
  add_properties_file(options, "kafka-config", from_files_,
                      "Kafka client settings, as a properties file");
  add_property_flag(options, "kafka-property", from_flags_,
                    "A Kafka client setting; beats the file");
  declare_cluster(options);
}

void ServeKafkaOptions::declare_cluster(Options& options) {
  options.add_text("kafka-topic", "NAME", topic_, "The topic that holds the registry");
  options.add_text("kafka-group", "NAME", group_,
                   "The group that elects the primary: schema-registry for _schemas, or else "
                   "tenet-TOPIC");
  options.add_number("kafka-replicas", cluster_.replicas, 1000,
                     "For new topics, if that many brokers are up");
  options.add_switch("kafka-unfenced", cluster_.unfenced,
                     "Write without transactions; a deposed primary can then issue an ID twice");
  add_seconds(options, "kafka-start-timeout", cluster_.start_wait,
              "How long a node with no checkpoint waits for Kafka");
  options.add_text("advertised-url", "URL", cluster_.url,
                   "Where the other nodes reach this one, if not at --listen");
  options.add_text("cluster-key", "TEXT", cluster_.cluster_key,
                   "Seals users and keys in the topic; best given as TENET_CLUSTER_KEY");
  options.add_text("cluster-key-file", "FILE", key_file_, "The same, from a file");
  options.add_switch("never-primary", cluster_.never_primary, "Stay out of the election");
  add_seconds(options, "election-timeout", cluster_.election_wait,
              "How long a write waits for a primary");
  options.add({"accept-damage", "OFFSET",
               "Write although the topic has unreadable records up to this offset", "",
               [this](std::string_view text) -> Status {
                 cluster_.accepted_damage = parse_integer<int64_t>(text).value_or(-1);
                 if (cluster_.accepted_damage >= 0) return {};
                 return fail(Code::bad_request, "'{}' is not an offset", excerpt(text));
               }});
}

Status ServeKafkaOptions::apply(server::Settings& settings) {
  if (!store_.empty() && !attached_.empty()) {
    return fail(Code::invalid_setting, "--kafka attaches too, so leave out --attach-kafka");
  }
  // Ignoring these would leave a registry of its own where a node was meant.
  if (store_.empty() && (topic_ != store::KafkaNames::default_topic || !group_.empty() ||
                         cluster_.never_primary || cluster_.unfenced)) {
    return fail(Code::invalid_setting, "The settings of a cluster need --kafka");
  }
  if (store_.empty() && attached_.empty()) {
    if (from_files_.empty() && from_flags_.empty()) return {};
    return fail(Code::invalid_setting, "Kafka's client settings need --kafka or --attach-kafka");
  }
  TENET_ASSIGN(settings.kafka, kafka_properties(from_files_, from_flags_));
  settings.kafka["bootstrap.servers"] = store_ + attached_;
  settings.kafka.try_emplace("client.id", "tenet");
  return store_.empty() ? Status() : apply_cluster(settings);
}

Status ServeKafkaOptions::apply_cluster(server::Settings& settings) {
  TENET_TRY(check_topic(topic_));
  TENET_TRY(check_url(cluster_.url, settings.http.tls != nullptr ? "https://" : "http://"));
  if (!key_file_.empty()) {
    TENET_ASSIGN(const std::string text, read_text(key_file_));
    cluster_.cluster_key = trim(text);
  }
  const bool makes_authority = settings.access->tls.generates_authority();
  const bool has_key = !key_file_.empty() || !cluster_.cluster_key.empty();
  if ((settings.auth || makes_authority || has_key) && cluster_.cluster_key.size() < shortest_key) {
    return fail(
        Code::invalid_setting,
        "Users and keys on Kafka are sealed with --cluster-key (or TENET_CLUSTER_KEY): {} or "
        "more random characters, the same on every node. `openssl rand -hex 32` makes one",
        shortest_key);
  }
  cluster_.properties = settings.kafka;
  cluster_.names = store::KafkaNames(topic_, group_);
  // A schema's text is about as long in its record as in its request.
  cluster_.record_bytes = settings.http.limits.request_bytes + (1 << 20);
  cluster_.is_interrupted = is_stop_pending;
  cluster_.give_up = [this](const Error& error) {
    outcome_ = Failure(error);
    kill(getpid(), SIGTERM);
  };
  settings.cluster = std::make_shared<const server::ClusterSettings>(cluster_);
  return {};
}

}  // namespace tenet::cli
