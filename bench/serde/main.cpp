// Times the JSON Schema and Protobuf serdes on a file of JSON lines, and prints records a second.
//
//   serde_bench json SCHEMA RECORDS SECONDS       prints: serialize deserialize
//   serde_bench protobuf SHAPE RECORDS SECONDS    prints: serialize bare deserialize bare
#include <chrono>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>

#include <google/protobuf/util/json_util.h>
#include <tenet/serde/json.h>
#include <tenet/serde/protobuf.h>
#include <tenet/serde/provider.h>

#include "records.pb.h"

namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Lines = std::vector<std::string>;
using Pass = std::function<void()>;  // Handles each record once.

constexpr std::string_view topic = "orders";

void require(bool condition, const char* what) {
  if (!condition) throw std::runtime_error(what);
}

template <class T>
T must(tenet::Result<T>&& result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

// The passes take turns of a millisecond, so that noise falls on all of them alike.
void race(const std::vector<Pass>& passes, size_t records, Seconds length) {
  std::vector<Seconds> spent(passes.size());
  std::vector<size_t> done(passes.size());
  for (const Pass& pass : passes) pass();
  for (const auto end = Clock::now() + length; Clock::now() < end;) {
    for (size_t i = 0; i < passes.size(); ++i) {
      const auto start = Clock::now();
      auto now = start;
      for (; now - start < std::chrono::milliseconds(1); now = Clock::now()) {
        passes[i]();
        done[i] += records;
      }
      spent[i] += now - start;
    }
  }
  for (size_t i = 0; i < passes.size(); ++i) {
    std::cout << static_cast<double>(done[i]) / spent[i].count() << ' ';
  }
}

template <class Items, class Step>
Pass each(const Items& items, Step step) {
  return [&items, step] {
    for (const auto& item : items) step(item);
  };
}

void race_json(const tenet::serde::Setup& setup, const std::string& schema_path, const Lines& lines,
               Seconds length) {
  std::ifstream file(schema_path);
  const std::string schema(std::istreambuf_iterator<char>(file), {});
  const auto serializer = must(tenet::serde::JsonSerializer::create(setup, schema));
  const auto deserializer = must(tenet::serde::JsonDeserializer::create(setup));
  Lines framed;
  for (const std::string& line : lines)
    must(serializer.serialize(topic, line, framed.emplace_back()));
  std::string out;
  require(!serializer.serialize(topic, "{}", out), "the schema accepts an empty record");

  std::string_view json;
  const auto serialize = [&](const std::string& line) {
    out.clear();
    must(serializer.serialize(topic, line, out));
  };
  const auto deserialize = [&](const std::string& bytes) {
    must(deserializer.deserialize({topic, bytes}, json));
  };
  race({each(lines, serialize), each(framed, deserialize)}, lines.size(), length);
}

template <class Message>
void race_protobuf(const tenet::serde::Setup& setup, const Lines& lines, Seconds length) {
  const auto serializer = must(tenet::serde::ProtobufSerializer::create(setup));
  const auto deserializer = must(tenet::serde::ProtobufDeserializer::create(setup));
  std::vector<Message> messages;
  Lines framed;
  Lines bare;
  Message target;
  for (const std::string& line : lines) {
    require(google::protobuf::util::JsonStringToMessage(line, &messages.emplace_back()).ok(),
            "a record does not fit its message");
    must(serializer.serialize(topic, messages.back(), framed.emplace_back()));
    must(deserializer.deserialize({topic, framed.back()}, target));
    bare.push_back(messages.back().SerializeAsString());
    require(target.SerializeAsString() == bare.back(), "a record changed on its way");
  }

  std::string out;
  const auto serialize = [&](const Message& message) {
    out.clear();
    must(serializer.serialize(topic, message, out));
  };
  const auto serialize_bare = [&](const Message& message) {
    out.clear();
    require(message.AppendToString(&out), "serializing failed");
  };
  const auto deserialize = [&](const std::string& bytes) {
    must(deserializer.deserialize({topic, bytes}, target));
  };
  const auto deserialize_bare = [&](const std::string& bytes) {
    require(target.ParseFromString(bytes), "parsing failed");
  };
  race({each(messages, serialize), each(messages, serialize_bare), each(framed, deserialize),
        each(bare, deserialize_bare)},
       lines.size(), length);
}

}  // namespace

int main(int argc, char** argv) try {
  require(argc == 5, "usage: serde_bench json SCHEMA|protobuf SHAPE RECORDS SECONDS");
  const std::string format = argv[1];
  const std::string subject = argv[2];
  std::ifstream file(argv[3]);
  Lines lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  require(!lines.empty(), "there are no records");
  const Seconds length(std::stod(argv[4]));
  const tenet::serde::Setup setup{.provider = must(tenet::serde::memory_provider())};

  const std::map<std::string, decltype(&race_protobuf<bench::Small>)> shapes = {
      {"small", race_protobuf<bench::Small>},
      {"wide", race_protobuf<bench::Wide>},
      {"deep", race_protobuf<bench::Deep>},
      {"large", race_protobuf<bench::Large>}};
  if (format == "json") {
    race_json(setup, subject, lines, length);
  } else {
    shapes.at(subject)(setup, lines, length);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
