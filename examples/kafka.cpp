#include "kafka.h"

#include <fstream>
#include <iostream>
#include <vector>

#include <librdkafka/rdkafkacpp.h>

namespace example {
namespace {

tenet::Properties read_properties(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("Cannot read " + path);
  tenet::Properties properties;
  for (std::string line; std::getline(file, line);) {
    if (line.ends_with('\r')) line.pop_back();
    const size_t equals = line.find('=');
    if (line.starts_with('#') || equals == std::string::npos) continue;
    properties[line.substr(0, equals)] = line.substr(equals + 1);
  }
  return properties;
}

std::unique_ptr<RdKafka::Conf> configure(tenet::Properties settings) {
  // One file serves both sides, so do not warn of the settings that only the other side uses.
  settings.try_emplace("log_level", "3");
  std::unique_ptr<RdKafka::Conf> config(RdKafka::Conf::create(RdKafka::Conf::CONF_GLOBAL));
  std::string error;
  for (const auto& [name, value] : settings) {
    if (config->set(name, value, error) != RdKafka::Conf::CONF_OK) throw std::runtime_error(error);
  }
  return config;
}

void check(RdKafka::ErrorCode error) {
  if (error != RdKafka::ERR_NO_ERROR) throw std::runtime_error(RdKafka::err2str(error));
}

tenet::serde::Payload payload(const void* data, size_t size) {
  if (data == nullptr) return std::nullopt;
  return std::string_view(static_cast<const char*>(data), size);
}

}  // namespace

int run(int argc, char** argv, const std::function<void(const Arguments&)>& body) {
  if (argc != 4 && argc != 5) {
    std::cerr << "Usage: " << argv[0] << " TOPIC KAFKA.properties REGISTRY.properties [COUNT]\n";
    return 2;
  }
  try {
    body({argv[1], read_properties(argv[2]), read_properties(argv[3]),
          argc == 5 ? std::stol(argv[4]) : -1});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

class Producer::Outcome : public RdKafka::DeliveryReportCb {
 public:
  void dr_cb(RdKafka::Message& message) override { error = message.err(); }

  RdKafka::ErrorCode error = RdKafka::ERR_NO_ERROR;
};

Producer::Producer(const tenet::Properties& settings) : outcome_(std::make_unique<Outcome>()) {
  const auto config = configure(settings);
  std::string error;
  config->set("dr_cb", outcome_.get(), error);
  producer_.reset(RdKafka::Producer::create(config.get(), error));
  if (!producer_) throw std::runtime_error(error);
}

Producer::~Producer() = default;

void Producer::send(const std::string& topic, std::string_view key, tenet::serde::Payload value,
                    const tenet::serde::SchemaHeader& header) {
  std::unique_ptr<RdKafka::Headers> headers(RdKafka::Headers::create());
  if (!header.name.empty())
    headers->add(std::string(header.name), header.value.data(), header.value.size());
  check(producer_->produce(topic, RdKafka::Topic::PARTITION_UA, RdKafka::Producer::RK_MSG_COPY,
                           value ? const_cast<char*>(value->data()) : nullptr,
                           value ? value->size() : 0, key.data(), key.size(), 0, headers.get(),
                           nullptr));
  std::ignore = headers.release();  // The record has taken them.
  check(producer_->flush(30'000));
  check(outcome_->error);
}

void consume(const Arguments& arguments,
             const std::function<void(const tenet::serde::Received&)>& handle) {
  std::string error;
  const std::unique_ptr<RdKafka::KafkaConsumer> consumer(
      RdKafka::KafkaConsumer::create(configure(arguments.kafka).get(), error));
  if (!consumer) throw std::runtime_error(error);
  check(consumer->subscribe({arguments.topic}));

  for (long seen = 0; seen != arguments.count;) {
    const std::unique_ptr<RdKafka::Message> message(consumer->consume(1000));
    if (message->err() == RdKafka::ERR__TIMED_OUT) continue;
    check(message->err());
    std::vector<RdKafka::Headers::Header> owned;
    if (message->headers() != nullptr) owned = message->headers()->get_all();
    std::vector<std::string> names(owned.size());
    std::vector<tenet::serde::Header> headers(owned.size());
    for (size_t i = 0; i < owned.size(); ++i) {
      names[i] = owned[i].key();
      headers[i] = {names[i], payload(owned[i].value(), owned[i].value_size())};
    }
    handle({arguments.topic, payload(message->payload(), message->len()), headers});
    std::cout.flush();
    ++seen;
  }
  check(consumer->close());
}

}  // namespace example
