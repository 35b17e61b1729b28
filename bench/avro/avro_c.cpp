// Apache Avro for C: generic values, with the reader, the writer and the value reused.
#include <avro.h>

#include "driver.h"

namespace bench {
namespace {

avro_reader_t reader = avro_reader_memory(nullptr, 0);
std::vector<char> buffer(1 << 20);
avro_writer_t writer = avro_writer_memory(buffer.data(), static_cast<int64_t>(buffer.size()));

void decode(const std::string& message, avro_value_t& value) {
  avro_reader_memory_set_source(reader, message.data(), static_cast<int64_t>(message.size()));
  if (avro_value_read(reader, &value) != 0) require(false, avro_strerror());
}

size_t encode(avro_value_t value) {
  avro_writer_reset(writer);
  if (avro_value_write(writer, &value) != 0) require(false, avro_strerror());
  return avro_writer_tell(writer);
}

void add(Passes& passes, const std::string& name) {
  const std::string text = read_file(name + ".avsc");
  avro_schema_t schema = nullptr;
  require(avro_schema_from_json_length(text.data(), text.size(), &schema) == 0, name + ".avsc");
  avro_value_iface_t* type = avro_generic_class_from_schema(schema);
  const std::vector<std::string> messages = read_messages(name + ".bin");
  std::vector<avro_value_t> records;
  for (const std::string& message : messages) {
    avro_generic_value_new(type, &records.emplace_back());
    decode(message, records.back());
    require(encode(records.back()) == message.size(), "a round trip of " + name);
  }
  avro_value_t record;
  avro_generic_value_new(type, &record);
  passes[name + " decode"] = [messages, record]() mutable {
    for (const std::string& message : messages) decode(message, record);
  };
  passes[name + " encode"] = [records] {
    for (const avro_value_t& each : records) encode(each);
  };
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  bench::Passes passes;
  for (int i = 1; i < argc; ++i) bench::add(passes, argv[i]);
  bench::serve(passes);
}
