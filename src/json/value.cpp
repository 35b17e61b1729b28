#include "json/value.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/failure.h"
#include "base/text.h"

namespace tenet::json {

bool Number::is_integer() const { return text.find_first_of(".eENI") == std::string::npos; }

std::optional<int64_t> Number::to_int64() const { return parse_integer<int64_t>(text); }

double Number::to_double() const {
  double value = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  // from_chars gives no value on overflow or underflow; strtod says which it was.
  return parsed.ec == std::errc() ? value : std::strtod(text.c_str(), nullptr);
}

Value::Value() = default;
Value::Value(bool value) : data_(value) {}
Value::Value(const char* value) : data_(std::string(value)) {}
Value::Value(Number value) : data_(std::move(value)) {}
Value::Value(std::string value) : data_(std::move(value)) {}
Value::Value(Array value) : data_(std::move(value)) {}
Value::Value(Object value) : data_(std::move(value)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

const Value* Value::find(std::string_view key) const {
  const Object* members = if_object();
  if (members == nullptr) return nullptr;
  const auto found = std::ranges::find(*members, key, &Member::key);
  return found == members->end() ? nullptr : &found->value;
}

Value* Value::find(std::string_view key) {
  return const_cast<Value*>(std::as_const(*this).find(key));
}

void Value::set(std::string_view key, Value value) {
  TENET_ASSERT(kind() == Kind::object);
  if (Value* existing = find(key)) {
    *existing = std::move(value);
  } else {
    if_object()->push_back({std::string(key), std::move(value)});
  }
}

void Value::erase(std::string_view key) {
  TENET_ASSERT(kind() == Kind::object);
  std::erase_if(*if_object(), [key](const Member& member) { return member.key == key; });
}

void Value::sort_keys() {
  if (Array* items = if_array()) {
    for (Value& item : *items) item.sort_keys();
  } else if (Object* members = if_object()) {
    std::ranges::sort(*members, Utf16Less(), &Member::key);
    for (Member& member : *members) member.value.sort_keys();
  }
}

size_t Value::memory_bytes() const {
  size_t bytes = 0;
  if (const std::string* text = if_string()) {
    bytes = text->size();
  } else if (const Array* items = if_array()) {
    for (const Value& item : *items) bytes += sizeof(item) + item.memory_bytes();
  } else if (const Object* members = if_object()) {
    for (const Member& member : *members) {
      bytes += sizeof(member) + member.key.size() + member.value.memory_bytes();
    }
  }
  return bytes;
}

bool Value::operator==(const Value& other) const { return data_ == other.data_; }

std::string_view describe(Value::Kind kind) {
  constexpr std::array<std::string_view, 6> names = {"null",     "a boolean", "a number",
                                                     "a string", "an array",  "an object"};
  return names.at(static_cast<size_t>(kind));
}

}  // namespace tenet::json
