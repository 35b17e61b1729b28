#include "fuzz/avro_data.h"

#include <sstream>

#include <tenet/avro/container.h>
#include <tenet/avro/json.h>
#include <tenet/avro/single_object.h>

#include "avro/avro.h"
#include "fuzz/expect.h"
#include "json/parse.h"

namespace tenet::fuzz {
namespace {

// A few bytes may stand for very many items of no size. Reading that once is test enough.
constexpr size_t most_json_bytes = 20'000;

void check_decimals(const avro::ValueView& view) {
  for (size_t i = 0; i < view.size(); ++i) check_decimals(view[i]);
  const Result<std::string> text = view.get_decimal();
  if (!text) return;
  const avro::LogicalType type = view.type()->logical_type();
  const Result<avro::Bytes> bytes = avro::decimal_bytes(*text, type.precision, type.scale);
  if (!bytes) return;
  expect_same(expect_ok(avro::decimal_text(*bytes, type.scale), "a decimal prints"), *text,
              "a decimal survives its bytes");
}

void check_json_round_trip(const avro::Schema& schema, const std::string& text) {
  expect_ok(json::parse(text, {.max_depth = 2'000, .non_finite = true}), "the output is JSON");
  std::string bytes;
  std::string again;
  expect_ok(avro::json_to_binary(schema, text, bytes), "printed JSON is read");
  expect_ok(avro::binary_to_json(schema, bytes, again), "encoded JSON is decoded");
  expect_same(again, text, "JSON survives the binary encoding");
}

// The three ways to read agree. Returns the value, if there is one and it is small.
std::optional<avro::Value> read_every_way(const avro::Decoder& decoder, std::string_view bytes) {
  std::string text;
  const Result<size_t> printed = decoder.to_json(bytes, text);
  expect(printed || text.empty(), "a failure prints nothing");
  if (text.size() > most_json_bytes) return std::nullopt;

  avro::Value value;
  const Result<size_t> decoded = decoder.decode(bytes, value);
  std::string copied;
  const Result<size_t> transcoded = decoder.to_binary(bytes, copied);
  if (!printed) return std::nullopt;
  expect(expect_ok(decoded, "what prints, decodes") == *printed, "both use the same bytes");
  expect(expect_ok(transcoded, "what prints, is copied") == *printed, "both use the same bytes");

  const Result<std::string> encoded = avro::encode(value);
  // Only encoding checks this.
  if (!encoded && encoded.error().message.find("UTF-8") != std::string::npos) return std::nullopt;
  avro::Value again(decoder.reader());
  expect_ok(avro::decode(expect_ok(encoded, "a decoded value encodes"), again),
            "an encoded value decodes");
  expect(again == value, "a value survives its encoding", text);
  expect_ok(avro::decode(copied, again), "a copy decodes");
  expect(again == value, "a copy is the same value", text);

  check_json_round_trip(decoder.reader(), text);
  check_decimals(value.view());
  return value;
}

void check_wrappings(const avro::Value& value, avro::Compression compression) {
  std::string message;
  avro::Value again;
  expect_ok(avro::encode_single_object(value, message), "a single object is written");
  expect_ok(avro::SingleObjectDecoder(value.schema()).decode(message, again),
            "a single object is read");
  expect(again == value, "a single object holds its value");

  std::stringstream file;
  avro::ContainerWriter writer =
      expect_ok(avro::ContainerWriter::create(file, value.schema(), {.compression = compression}),
                "a container is begun");
  expect_ok(writer.append(value), "a container takes a value");
  expect_ok(writer.flush(), "a container is written");
  avro::ContainerReader reader = expect_ok(avro::ContainerReader::open(file), "a container opens");
  expect(expect_ok(reader.next(again), "a container is read"), "a container has a record");
  expect(again == value, "a container holds its value");
}

void check_resolution(const avro::Schema& writer, const avro::Schema& reader,
                      std::string_view bytes, bool is_valid) {
  const Result<avro::Decoder> decoder = avro::Decoder::create(writer, reader);
  if (!decoder || read_every_way(*decoder, bytes) || !is_valid) return;
  avro::Value value;
  const Result<size_t> decoded = decoder->decode(bytes, value);
  if (decoded || decoded.error().code != Code::incompatible_schema) return;
  Budget budget(100'000);
  const Result<Incompatibilities> verdict = avro::check(reader, writer, {}, budget);
  expect(!verdict || !verdict->empty(), "a compatible reader reads all", decoded.error().message);
}

}  // namespace

void check_avro_container(std::string_view bytes) {
  std::istringstream file{std::string(bytes)};
  Result<avro::ContainerReader> reader =
      avro::ContainerReader::open(file, {.max_block_bytes = 1 << 20});
  if (!reader) return;
  avro::Value value;
  std::string text;
  for (int i = 0; i < 10; ++i) {
    if (!reader->next(value).value_or(false) || !reader->next_json(text).value_or(false)) return;
  }
}

void check_avro_value(const avro::Schema& writer, const avro::Schema* reader,
                      std::string_view input) {
  std::string_view bytes = input;
  std::string from_json;
  const avro::JsonOptions bare = {.unions = avro::JsonOptions::Unions::bare};
  if (avro::json_to_binary(writer, bytes, from_json) ||
      avro::json_to_binary(writer, bytes, from_json, bare)) {
    std::string text;
    expect_ok(avro::binary_to_json(writer, from_json, text, bare), "encoded JSON is decoded");
    bytes = from_json;
  }

  const std::optional<avro::Value> value = read_every_way(avro::Decoder(writer), bytes);
  if (reader != nullptr) check_resolution(writer, *reader, bytes, value.has_value());
  // Compressing is slow, so only some inputs get here.
  if (value && input.size() % 4 == 0) {
    check_wrappings(*value, static_cast<avro::Compression>(input.size() / 4 % 4));
  }
}

}  // namespace tenet::fuzz
