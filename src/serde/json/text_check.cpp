#include "serde/json/text_check.h"

#include <simdjson.h>

#include "json/parse.h"
#include "jsonschema/evaluation.h"
#include "jsonschema/graph.h"
#include "serde/json/tape.h"

namespace tenet::serde::detail {
namespace {

constexpr size_t max_depth = 1000;
// A thread keeps its buffers, which take about fifteen times the text, for records up to this size.
constexpr size_t kept_bytes = 4 << 20;

struct Buffers {
  simdjson::dom::parser parser;
  std::vector<char> padded;
  std::vector<uint32_t> names;
};

Status verdict(jsonschema::Validation validation) {
  TENET_TRY(validation);
  if (!*validation) return {};
  const auto& [path, keyword, message] = **validation;
  return fail(Code::invalid_data, "{} {}",
              path.empty() ? "The record" : "The value at " + excerpt(path, 400), message);
}

// Empty if the tape cannot settle it.
std::optional<Status> check_quickly(const jsonschema::Schema* schema, std::string_view text,
                                    Buffers& buffers) {
  simdjson::dom::parser& parser = buffers.parser;
  if (buffers.padded.size() < text.size() + simdjson::SIMDJSON_PADDING) {
    const size_t capacity = text.size() + text.size() / 2;
    if (parser.allocate(capacity, max_depth) != simdjson::SUCCESS) return std::nullopt;
    buffers.padded.resize(capacity + simdjson::SIMDJSON_PADDING);
  }
  text.copy(buffers.padded.data(), text.size());
  if (parser.parse(buffers.padded.data(), text.size(), false).error()) return std::nullopt;
  if (schema == nullptr) return Status();

  const Tape tape{parser.doc.tape.get(), reinterpret_cast<const char*>(parser.doc.string_buf.get()),
                  text};
  if (!tape.has_plain_containers(buffers.names)) return std::nullopt;
  Budget budget(Limits().check_steps);
  jsonschema::Validation validation = jsonschema::Evaluation<TapeInstance>(budget).run(
      schema->graph().root(), TapeInstance(tape, tape.words + 1));
  if (tape.rounded == true) return std::nullopt;
  if (validation && !*validation) return Status();
  return verdict(std::move(validation));
}

Status check_exactly(const jsonschema::Schema* schema, std::string_view text) {
  TENET_ASSIGN(const json::Value value,
               json::parse(text, {.max_depth = max_depth, .error_code = Code::invalid_data}));
  Budget budget(Limits().check_steps);
  return schema == nullptr ? Status() : verdict(validate(*schema, value, budget));
}

}  // namespace

Status check_json(const jsonschema::Schema* schema, std::string_view text) {
  thread_local Buffers buffers;
  std::optional<Status> status = check_quickly(schema, text, buffers);
  if (text.size() > kept_bytes) buffers = Buffers();
  return status ? std::move(*status) : check_exactly(schema, text);
}

void append_compact(std::string_view text, std::string& out) {
  const size_t start = out.size();
  out.resize(start + text.size() + simdjson::SIMDJSON_PADDING);
  size_t size = 0;
  TENET_ASSERT(simdjson::minify(text.data(), text.size(), &out[start], size) == simdjson::SUCCESS);
  out.resize(start + size);
}

}  // namespace tenet::serde::detail
