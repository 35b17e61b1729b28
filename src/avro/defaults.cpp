#include "avro/defaults.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <tenet/avro/detail/writer.h>

#include "avro/java_number.h"

namespace tenet::avro {
namespace {

// A default takes omitted fields from other defaults, so JSON's depth does not bound its own.
constexpr size_t max_depth = 2000;
constexpr size_t steps_per_value = 4;

// Not inlined, or each level of recursion would hold an Output's buffer.
[[gnu::noinline]] void append_long(int64_t number, std::string& out) {
  detail::Output output(out);
  auto writer = detail::Writer::to(output);
  writer.write_long(number);
  writer.finish();
}

void append_count(size_t count, std::string& out) { append_long(static_cast<int64_t>(count), out); }

void append_sized(std::string_view bytes, std::string& out) {
  append_count(bytes.size(), out);
  out += bytes;
}

template <class Bits>
void append_little_endian(Bits bits, std::string& out) {
  for (size_t i = 0; i < sizeof(bits); ++i) out += static_cast<char>(bits >> (8 * i));
}

}  // namespace

bool Defaults::fits(NodeId type, const json::Value& value) {
  if (depth_ == max_depth || !budget_.spend(steps_per_value)) return false;
  ++depth_;
  const bool result = fits_node(type, value);
  --depth_;
  return result;
}

bool Defaults::fits_node(NodeId type, const json::Value& value) {
  const Node& node = nodes_[type];
  const std::string* text = value.if_string();
  const auto fits_element = [&](const json::Value& item) { return fits(node.element, item); };
  if (const json::Number* number = value.if_number()) {
    if (!budget_.spend(number->text.size() / 16)) return false;
  }
  switch (node.type) {
    case Type::null: return value.is_null();
    case Type::boolean: return value.if_bool() != nullptr;
    case Type::int32: return std::in_range<int32_t>(integer_value(value).value_or(INT64_MAX));
    case Type::int64: return integer_value(value).has_value();
    case Type::float32:
    case Type::float64: return floating_value(value).has_value();
    case Type::bytes:
    case Type::string:
    case Type::fixed: return text != nullptr;
    case Type::enumeration:
      return text != nullptr && (rule_ == Rule::declarable ||
                                 (budget_.spend(text->size() / 64) && node.find_symbol(*text)));
    case Type::array:
      return value.if_array() != nullptr && std::ranges::all_of(*value.if_array(), fits_element);
    case Type::map:
      return value.if_object() != nullptr &&
             std::ranges::all_of(*value.if_object(), fits_element, &json::Member::value);
    case Type::union_:
      return std::ranges::any_of(node.branches, [&](NodeId branch) { return fits(branch, value); });
    case Type::record: return value.if_object() != nullptr && fits_record(type, value);
  }
  return false;
}

bool Defaults::fits_record(NodeId type, const json::Value& value) {
  // A default that needs itself meets this entry while it is still false.
  const auto [known, is_new] = record_fits_.try_emplace({type, &value}, false);
  if (!is_new) return known->second;
  const Node& record = nodes_[type];
  constexpr size_t steps_to_remember = 64;
  if (!budget_.spend(steps_to_remember + record.fields.size() + value.if_object()->size())) {
    return false;
  }
  const std::vector<const json::Value*> values = field_values(record, *value.if_object());
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] == nullptr || !fits(record.fields[i].type, *values[i])) return false;
  }
  return known->second = true;
}

std::optional<int64_t> Defaults::integer_value(const json::Value& value) const {
  const json::Number* number = value.if_number();
  if (number == nullptr) return std::nullopt;
  if (number->is_integer() || rule_ == Rule::declarable) return number->to_int64();
  const double real = number->to_double();
  if (real != std::trunc(real) || std::abs(real) >= 0x1p63) return std::nullopt;
  return static_cast<int64_t>(real);
}

std::vector<const json::Value*> Defaults::field_values(const Node& record,
                                                       const json::Object& members) {
  std::vector<const json::Value*> values;
  values.reserve(record.fields.size());
  for (const Field& field : record.fields) {
    values.push_back(field.default_value ? &*field.default_value : nullptr);
  }
  for (const json::Member& member : members) {
    if (const auto position = record.find_field(member.key)) values[*position] = &member.value;
  }
  return values;
}

void Defaults::encode(NodeId type, const json::Value& value, std::string& out) {
  const Node& node = nodes_[type];
  size_t cost = steps_per_value + node.size;
  if (const std::string* text = value.if_string()) cost += text->size();
  if (const json::Number* number = value.if_number()) cost += number->text.size();
  if (const json::Object* members = value.if_object()) {
    for (const json::Member& member : *members) cost += 1 + member.key.size();
  }
  // Remembered answers let a chain of defaults that fits be deeper than one call of `fits` goes.
  if (depth_ == max_depth) cost = SIZE_MAX / 2;
  if (budget_.used_up() || !budget_.spend(cost)) return;
  ++depth_;
  encode_node(node, value, out);
  --depth_;
}

void Defaults::encode_node(const Node& node, const json::Value& value, std::string& out) {
  switch (node.type) {
    case Type::null: return;
    case Type::boolean: out += static_cast<char>(*value.if_bool()); return;
    case Type::int32:
    case Type::int64: return append_long(*integer_value(value), out);
    case Type::float32:
      return append_little_endian(
          std::bit_cast<uint32_t>(static_cast<float>(*floating_value(value))), out);
    case Type::float64:
      return append_little_endian(std::bit_cast<uint64_t>(*floating_value(value)), out);
    case Type::bytes: return append_sized(bytes_of_text(*value.if_string()), out);
    case Type::string: return append_sized(*value.if_string(), out);
    case Type::fixed: {
      // As in Java, a default of the wrong length is cut or padded.
      const size_t end = out.size() + node.size;
      out += bytes_of_text(*value.if_string());
      return out.resize(end);
    }
    case Type::enumeration: return append_count(*node.find_symbol(*value.if_string()), out);
    case Type::array:
      if (!value.if_array()->empty()) append_count(value.if_array()->size(), out);
      for (const json::Value& item : *value.if_array()) encode(node.element, item, out);
      return append_count(0, out);
    case Type::map:
      if (!value.if_object()->empty()) append_count(value.if_object()->size(), out);
      for (const json::Member& member : *value.if_object()) {
        append_sized(member.key, out);
        encode(node.element, member.value, out);
      }
      return append_count(0, out);
    case Type::union_:
      for (size_t i = 0; i < node.branches.size(); ++i) {
        const size_t depth = std::exchange(depth_, 0);
        const bool found = fits(node.branches[i], value);
        depth_ = depth;
        if (!found) continue;
        append_count(i, out);
        return encode(node.branches[i], value, out);
      }
      return;
    case Type::record: {
      const std::vector<const json::Value*> values = field_values(node, *value.if_object());
      for (size_t i = 0; i < values.size(); ++i) encode(node.fields[i].type, *values[i], out);
    }
  }
}

std::string bytes_of_text(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto lead = static_cast<unsigned char>(text[i]);
    if (lead < 0x80) {
      bytes += text[i];
    } else if (lead == 0xC2 || lead == 0xC3) {
      bytes += static_cast<char>(lead << 6 | (text[++i] & 0x3F));
    } else if (lead > 0xC3) {
      bytes += '?';
    }
  }
  return bytes;
}

void append_text_of_bytes(std::string_view bytes, std::string& text) {
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    if (code >= 0x80) text += static_cast<char>(0xC0 | code >> 6);
    text += static_cast<char>(code >= 0x80 ? code & 0xBF : code);
  }
}

std::string text_of_bytes(std::string_view bytes) {
  std::string text;
  append_text_of_bytes(bytes, text);
  return text;
}

}  // namespace tenet::avro
