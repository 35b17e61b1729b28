// Tenet through its serializers, with framing and the schema look-up that the peers do without.
#include <tenet/serde/avro.h>
#include <tenet/serde/provider.h>

#include "driver.h"
#include "hand_written.h"
#include "tenet_workloads.h"

namespace bench {
namespace {

using namespace tenet;
using Messages = std::vector<std::string>;

template <class T>
T must(Result<T> result) {
  if (!result) require(false, result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

struct Workload {
  explicit Workload(std::string workload) : name(std::move(workload)) {}

  // The messages of one file as a producer with its schema would send them.
  [[nodiscard]] Messages framed(const std::string& stem) const {
    avro::Value value(must(avro::Schema::load(stem + ".avsc")));
    Messages messages;
    for (const std::string& bytes : read_messages(stem + ".bin")) {
      must(avro::decode(bytes, value));
      must(serializer.serialize(name, value, messages.emplace_back()));
      require(messages.back().substr(5) == bytes, "a round trip of " + stem);
    }
    return messages;
  }

  std::string name;
  serde::Setup setup{.provider = must(serde::memory_provider())};
  serde::AvroSerializer serializer = must(serde::AvroSerializer::create(setup));
  Messages current = framed(name);
  Messages older = framed(name + ".older");
};

template <class T>
void add_passes(Passes& passes, const Workload& workload, const std::string& kind,
                const avro::Schema& schema) {
  const auto deserializer = must(serde::AvroDeserializer::create(workload.setup, schema));
  const auto decoding = [&](const Messages& messages) {
    return [=, topic = workload.name, record = T()]() mutable {
      for (const std::string& message : messages) {
        if (!deserializer.deserialize({topic, message}, record)) std::abort();
      }
    };
  };
  passes[workload.name + " decode" + kind] = decoding(workload.current);
  passes[workload.name + " resolve" + kind] = decoding(workload.older);

  std::vector<T> records;
  for (const std::string& message : workload.current) {
    must(deserializer.deserialize({workload.name, message}, records.emplace_back()));
    require(must(avro::encode(records.back())) == message.substr(5),
            "a round trip of " + workload.name);
  }
  passes[workload.name + " encode" + kind] = [records, serializer = workload.serializer,
                                              topic = workload.name,
                                              out = std::string()]() mutable {
    for (const T& record : records) {
      out.clear();
      if (!serializer.serialize(topic, record, out)) std::abort();
    }
  };
}

template <class T>
void add_hand_written(Passes& passes, const std::string& name) {
  const Messages messages = read_messages(name + ".bin");
  std::vector<T> records;
  std::vector<char> buffer(1 << 20);
  for (const std::string& message : messages) {
    require(hand::decode(message, records.emplace_back()) &&
                hand::encode(records.back(), buffer) == message,
            "a hand-written round trip of " + name);
  }
  passes[name + " decode-hand"] = [messages, record = T()]() mutable {
    for (const std::string& message : messages) {
      if (!hand::decode(message, record)) std::abort();
      keep(&record);
    }
  };
  passes[name + " encode-hand"] = [records, buffer]() mutable {
    for (const T& record : records) keep(hand::encode(record, buffer).data());
  };
}

template <class T>
void add(Passes& passes, const std::string& name) {
  const Workload workload(name);
  add_passes<T>(passes, workload, "-struct", avro::schema_for<T>());
  add_passes<avro::Value>(passes, workload, "", avro::schema_for<T>());
  if constexpr (hand::has_codec<T>) add_hand_written<T>(passes, name);
}

}  // namespace
}  // namespace bench

int main() {
  bench::Passes passes;
#define ADD(name, Type) bench::add<Type>(passes, name);
  WORKLOADS(ADD)
  bench::serve(passes);
}
