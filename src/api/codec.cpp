#include "api/codec.h"

namespace tenet::api::detail {
namespace {

constexpr std::string_view path_lead = "Field /";

template <class Integer>
Status read_integer(const json::Value& value, Integer& out) {
  std::string digits;
  if (!read_scalar(value, digits)) return wrong_kind(value, "an integer");
  const std::optional<Integer> number = parse_integer<Integer>(digits);
  if (!number) {
    return fail(Code::bad_request, "'{}' is not a {}-bit integer", excerpt(digits),
                sizeof(Integer) * 8);
  }
  out = *number;
  return {};
}

}  // namespace

Status read_scalar(const json::Value& value, std::string& out) {
  switch (value.kind()) {
    case json::Value::Kind::string: out = *value.if_string(); return {};
    case json::Value::Kind::number:
    case json::Value::Kind::boolean: out = json::to_text(value); return {};
    default: return wrong_kind(value, "a string");
  }
}

Status read_scalar(const json::Value& value, bool& out) {
  std::string word;
  const bool is_scalar = read_scalar(value, word).has_value();
  out = equals_ignoring_case(word, "true");
  if (is_scalar && (out || equals_ignoring_case(word, "false"))) return {};
  return wrong_kind(value, "true or false");
}

Status read_scalar(const json::Value& value, int32_t& out) { return read_integer(value, out); }
Status read_scalar(const json::Value& value, int64_t& out) { return read_integer(value, out); }

Failure wrong_kind(const json::Value& value, std::string_view expected) {
  return fail(Code::bad_request, "expected {}, not {}", expected, json::describe(value.kind()));
}

Status within(std::string_view step, Status status) {
  if (status) return status;
  const Error& error = status.error();
  if (!error.message.starts_with(path_lead)) {
    return fail(error.code, "{}{}: {}", path_lead, excerpt(step), error.message);
  }
  return fail(error.code, "{}{}/{}", path_lead, excerpt(step),
              error.message.substr(path_lead.size()));
}

}  // namespace tenet::api::detail
