#include "cli/kafka_options.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "cli/output.h"
#include "cli/registry_options.h"
#include "client/settings.h"

namespace tenet::cli {
namespace {

constexpr const char* default_brokers = "127.0.0.1:9092";

// Aliases within librdkafka are here too, so that a command's defaults and flags meet one name.
constexpr auto renamed = std::to_array<std::pair<const char*, const char*>>({
    {"compression.codec", "compression.type"},
    {"delivery.timeout.ms", "message.timeout.ms"},
    {"fetch.max.wait.ms", "fetch.wait.max.ms"},
    {"max.in.flight.requests.per.connection", "max.in.flight"},
    {"max.request.size", "message.max.bytes"},
    {"message.send.max.retries", "retries"},
    {"metadata.broker.list", "bootstrap.servers"},
    {"queue.buffering.max.ms", "linger.ms"},
    {"request.required.acks", "acks"},
    {"sasl.mechanisms", "sasl.mechanism"},
    {"ssl.keystore.certificate.chain", "ssl.certificate.pem"},
    {"ssl.keystore.key", "ssl.key.pem"},
    {"ssl.truststore.certificates", "ssl.ca.pem"},
});

constexpr auto java_only = std::to_array<const char*>({
    "buffer.memory",
    "client.dns.lookup",
    "default.api.timeout.ms",
    "key.deserializer",
    "key.serializer",
    "max.block.ms",
    "max.poll.records",
    "receive.buffer.bytes",
    "send.buffer.bytes",
    "ssl.enabled.protocols",
    "ssl.protocol",
    "ssl.truststore.password",
    "value.deserializer",
    "value.serializer",
});

std::optional<std::string> take(Properties& properties, const std::string& name) {
  auto node = properties.extract(name);
  if (!node) return std::nullopt;
  return std::move(node.mapped());
}

void respell(Properties& properties, const char* name, std::string_view java, const char* ours) {
  const auto found = properties.find(name);
  if (found != properties.end() && found->second == java) found->second = ours;
}

Status translate_login(Properties& properties) {
  const std::optional<std::string> entry = take(properties, "sasl.jaas.config");
  if (!entry) return {};
  const std::optional<std::string> user = client::jaas_option(*entry, "username");
  const std::optional<std::string> password = client::jaas_option(*entry, "password");
  if (!user || !password) {
    return fail(Code::invalid_setting,
                "sasl.jaas.config needs a username and a password. For other kinds of sign-in use "
                "librdkafka's sasl.* settings");
  }
  properties.try_emplace("sasl.username", *user);
  properties.try_emplace("sasl.password", *password);
  return {};
}

// librdkafka reads authorities from PEM, and a client's key from PEM or PKCS12.
Status translate_stores(Properties& properties) {
  const auto is_pem = [&](const std::string& store, std::string_view path) {
    const std::optional<std::string> type = take(properties, store + ".type");
    return type ? equals_ignoring_case(*type, "PEM")
                : path.ends_with(".pem") || path.ends_with(".crt");
  };
  const std::string trusted = take(properties, "ssl.truststore.location").value_or("");
  if (!is_pem("ssl.truststore", trusted) && !trusted.empty()) {
    return fail(Code::invalid_setting,
                "ssl.truststore.location must be a PEM file, with ssl.truststore.type=PEM. "
                "`keytool -list -rfc -keystore {}` prints one",
                trusted);
  }
  if (!trusted.empty()) properties.try_emplace("ssl.ca.location", trusted);

  const std::string own = take(properties, "ssl.keystore.location").value_or("");
  const bool own_is_pem = is_pem("ssl.keystore", own);
  if (own.empty()) return {};
  properties.try_emplace(own_is_pem ? "ssl.key.location" : "ssl.keystore.location", own);
  if (own_is_pem) properties.try_emplace("ssl.certificate.location", own);
  return {};
}

// A flag beats the file also if they spell the setting differently.
Properties merged(Properties file, Properties flags) {
  for (const auto& [name, value] : from_java_names(flags).value_or(Properties())) file.erase(name);
  flags.merge(file);
  return flags;
}

// A broken line of a file can turn a password into a name.
std::string shown_name(std::string_view name) {
  const bool is_plain =
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz._-") == std::string_view::npos;
  if (is_plain && name.find('.') != std::string_view::npos) return excerpt(name);
  return "(a name that is not shown, as it may be part of a password)";
}

// What `tenet login` saved beside the registry in use, unless other brokers are named.
Status add_saved_settings(Properties& properties, const Properties& registry) {
  TENET_ASSIGN(SavedLogin saved, saved_login_for(registry));
  std::string& brokers = properties["bootstrap.servers"];
  const std::string saved_brokers = take(saved.kafka, "bootstrap.servers").value_or("");
  if (brokers.empty()) brokers = saved_brokers.empty() ? default_brokers : saved_brokers;
  if (brokers == saved_brokers) properties.merge(saved.kafka);
  return {};
}

}  // namespace

Result<Properties> from_java_names(Properties properties) {
  for (const auto& [other, name] : renamed) {
    if (std::optional<std::string> value = take(properties, other))
      properties.try_emplace(name, *value);
  }
  for (const char* name : java_only) properties.erase(name);
  respell(properties, "auto.offset.reset", "none", "error");
  respell(properties, "ssl.endpoint.identification.algorithm", "", "none");
  TENET_TRY(translate_login(properties));
  TENET_TRY(translate_stores(properties));
  return properties;
}

Result<Properties> kafka_properties(const Properties& file, const Properties& flags,
                                    const Properties& expected) {
  TENET_ASSIGN(Properties properties, from_java_names(merged(file, flags)));
  std::erase_if(properties, [&](const auto& property) {
    const std::string& name = property.first;
    if (kafka::has_setting(name)) return false;
    if (!expected.contains(name)) warn("Ignoring the unknown Kafka setting " + shown_name(name));
    return true;
  });
  return properties;
}

KafkaOptions::KafkaOptions(Options& options, const std::string& role) {
  Options::Setting& file = add_properties_file(options, "command-config", from_files_,
                                               "Kafka client settings, as a properties file");
  Options::Setting& flag = add_property_flag(options, "command-property", properties_,
                                             "A Kafka client setting; beats the file");
  if (!role.empty()) {
    file.also(role + ".config");
    flag.also(role + "-property");
  }
  if (role == "producer") {
    add_property_alias(options, "broker-list", "HOST:PORT,...", properties_, "bootstrap.servers",
                       "The older name of --bootstrap-server, which beats it");
  }
  add_property_alias(options, "bootstrap-server", "HOST:PORT,...", properties_, "bootstrap.servers",
                     "Kafka's address; also TENET_BOOTSTRAP_SERVER")
      .shown_default = default_brokers;
  options.add_number("connect-timeout-ms", timeout_ms_, 3'600'000, "How long to wait for a broker");
}

Result<kafka::Settings> KafkaOptions::settings(Properties& registry) const {
  TENET_ASSIGN(Properties properties, kafka_properties(from_files_, properties_, registry));
  default_property(properties, "bootstrap.servers", "TENET_BOOTSTRAP_SERVER", "");
  TENET_TRY(add_saved_settings(properties, registry));
  for (const auto& [name, value] : properties) {
    if (name.starts_with("sasl.")) registry.try_emplace(name, value);
  }
  properties.try_emplace("client.id", "tenet");
  return kafka::Settings{std::move(properties), kafka::milliseconds(timeout_ms_), warn};
}

}  // namespace tenet::cli
