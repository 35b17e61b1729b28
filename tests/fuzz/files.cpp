// What is read from storage and from users' files. The first part of the input says which kind the
// rest is, so that these small parsers can share a target.
#include <spdlog/spdlog.h>

#include "cli/config_file.h"
#include "cli/files/manifest.h"
#include "cli/files/schema_file.h"
#include "cli/line_splitter.h"
#include "cli/plain_type.h"
#include "cli/printable.h"
#include "cli/properties.h"
#include "cli/time_text.h"
#include "client/settings.h"
#include "fuzz/expect.h"
#include "fuzz/parts.h"
#include "fuzz/targets.h"
#include "json/parse.h"
#include "registry/transfer/envelope.h"
#include "registry/transfer/item.h"
#include "serde/core/options.h"
#include "store/kafka/replay.h"

namespace tenet::fuzz {
namespace {

void check_indexes(const registry::State& state) {
  size_t versions = 0;
  for (const auto& [name, subject] : state.subjects.all()) {
    for (const auto& [key, version] : state.versions_of(&subject)) {
      ++versions;
      const registry::SchemaKey& id = version.schema->key();
      expect(state.highest_id(id.context) >= id.id, "an ID in use cannot be issued again");
      expect(!state.holders_of(id).empty(), "an ID in use has a holder");
    }
  }
  expect(state.holders.size() == versions, "each version is one holder");
}

// A record to a line: its key and, unless it is a tombstone, a tab and its value.
void check_topic(std::string_view lines) {
  spdlog::set_level(spdlog::level::err);
  store::Replay replay({}, [](const registry::Schema&) -> Result<Ref<registry::Body>> {
    throw std::logic_error("Not true: every text is in memory");
  });
  store::Arrival arrival;
  for (const std::string_view line : split(lines, '\n')) {
    arrival.key = line.substr(0, line.find('\t'));
    arrival.value = arrival.key == line ? serde::Payload() : line.substr(arrival.key.size() + 1);
    if (const Result<store::TopicKey> key = store::TopicKey::parse(arrival.key)) {
      const std::string text = key->text();
      expect_same(expect_ok(store::TopicKey::parse(text), "a written key is read").text(), text,
                  "a key has one spelling");
    }
    Result<store::Decoded> decoded = store::decode(arrival, "");
    if (!decoded) continue;
    expect_ok(replay.take(arrival, *decoded), "a bad record stops nothing");
    if (++arrival.offset % 3 == 0) expect_ok(replay.settle(), "a replica settles");
  }
  expect_ok(replay.settle(), "a replica settles");
  check_indexes(replay.replica().state);
}

void check_export(std::string_view lines) {
  registry::ExportCheck envelope;
  for (const std::string_view line : split(lines, '\n')) {
    std::ignore = envelope.add(line);
    const Result<registry::Item> item = json::parse(line).and_then(registry::read_item);
    if (!item) continue;
    std::string written;
    std::string again;
    append_line(written, *item);
    append_line(again, expect_ok(json::parse(written).and_then(registry::read_item),
                                 "a written line is read"));
    expect_same(again, written, "an item survives its line");
    if (const auto* entry = std::get_if<registry::Entry>(&*item)) std::ignore = record_of(*entry);
  }
  std::ignore = envelope.finish();
}

void check_config(std::string_view text) {
  const Result<std::vector<cli::ConfigEntry>> entries = cli::parse_config(text);
  if (!entries || !is_valid_utf8(text)) return;
  for (const cli::ConfigEntry& entry : *entries) {
    const auto quoted = cli::parse_config("name = " + api::to_json(entry.value));
    expect_same(expect_ok(quoted, "a quoted value is read").at(0).value, entry.value,
                "a value survives quoting");
  }
}

// Properties, and then a line of input for `tenet produce`. That ends in a null, since
// AddressSanitizer looks for one even when `regexec` is told the length.
void check_properties(std::string_view text, const std::string& line) {
  const Result<Properties> properties = cli::parse_properties(text);
  if (!properties) return;
  if (const Result<client::Settings> settings = client::Settings::from(*properties)) {
    for (const std::string& header : settings->headers) {
      expect(header.find_first_of("\r\n") == header.npos, "a setting adds one header", header);
    }
  }
  using Options = serde::detail::Options;
  std::ignore = Options::from({*properties}, Options::Side::writing);
  std::ignore = Options::from({*properties}, Options::Side::reading);

  const Result<cli::LineSplitter> splitter = cli::LineSplitter::create(*properties);
  cli::LineParts fields;
  if (!splitter || !splitter->split(line, fields)) return;
  expect(line.ends_with(fields.value.value_or("")), "the value ends the line");
}

void check_manifest(std::string_view text) {
  const Result<cli::Manifest> manifest = cli::Manifest::parse(text);
  if (!manifest) return;
  for (const auto& [path, file] : manifest->files) {
    std::ignore = manifest->excludes(path);
    for (const std::string& subject : file.subjects) std::ignore = manifest->qualified(subject);
  }
}

void check_word(std::string_view text) {
  const std::string shown = cli::printable(text);
  expect(is_valid_utf8(shown) && shown.find_first_of("\x1b\r\n") == shown.npos,
         "printable text is one harmless line");
  std::ignore = cli::display_width(shown);
  if (const Result<json::Value> value = json::parse(text)) {
    expect(
        json::parse(cli::printable_json(json::to_text(*value))).value_or(json::Value()) == *value,
        "printable JSON keeps its value");
  }
  if (const Result<int64_t> time = cli::parse_time(text, 1'700'000'000'000)) {
    std::ignore = cli::format_time(*time);
  }
  for (const cli::PlainType type :
       {cli::PlainType::int16, cli::PlainType::int32, cli::PlainType::int64}) {
    std::string bytes;
    std::string digits;
    if (!append_encoded(type, text, bytes)) continue;
    expect_ok(append_decoded(type, bytes, digits), "an encoded number is read");
    std::string again;
    expect_ok(append_encoded(type, digits, again), "a printed number is encoded");
    expect_same(again, bytes, "a number survives its text");
  }
}

}  // namespace

void files(std::string_view input) {
  Parts parts(input);
  const std::string_view kind = parts.next();
  const std::string_view text = parts.next();
  if (kind == "topic") return check_topic(text);
  if (kind == "export") return check_export(text);
  if (kind == "config") return check_config(text);
  if (kind == "properties") return check_properties(text, std::string(parts.next()));
  if (kind == "manifest") return check_manifest(text);
  if (kind == "word") return check_word(text);
  std::ignore = cli::parse_schema_file(kind, std::string(text), std::nullopt);
}

}  // namespace tenet::fuzz
