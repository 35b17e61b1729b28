// A JSON value that keeps what canonical schema text depends on: the order of keys and the
// spelling of numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace tenet::json {

class Value;
struct Member;
using Array = std::vector<Value>;
using Object = std::vector<Member>;  // In input order, with distinct keys.

struct Number {
  std::string text;  // As written. Only with ParseOptions::non_finite: NaN, Infinity, -Infinity.

  // Written with no fraction and no exponent.
  [[nodiscard]] bool is_integer() const;
  // Empty unless `is_integer()` and in range.
  [[nodiscard]] std::optional<int64_t> to_int64() const;
  // The nearest double; infinite when the number is too large.
  [[nodiscard]] double to_double() const;

  bool operator==(const Number&) const = default;
};

class Value {
 public:
  enum class Kind { null, boolean, number, string, array, object };

  // Out of line, since each expands to a recursion over the variant wherever it is used.
  Value();
  explicit Value(bool value);
  explicit Value(const char* value);
  Value(Number value);
  Value(std::string value);
  Value(Array value);
  Value(Object value);
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  [[nodiscard]] Kind kind() const { return static_cast<Kind>(data_.index()); }
  [[nodiscard]] bool is_null() const { return kind() == Kind::null; }

  // Each is null when the value is of another kind.
  [[nodiscard]] const bool* if_bool() const { return std::get_if<bool>(&data_); }
  [[nodiscard]] const Number* if_number() const { return std::get_if<Number>(&data_); }
  [[nodiscard]] const std::string* if_string() const { return std::get_if<std::string>(&data_); }
  [[nodiscard]] const Array* if_array() const { return std::get_if<Array>(&data_); }
  [[nodiscard]] const Object* if_object() const { return std::get_if<Object>(&data_); }
  Number* if_number() { return std::get_if<Number>(&data_); }
  std::string* if_string() { return std::get_if<std::string>(&data_); }
  Array* if_array() { return std::get_if<Array>(&data_); }
  Object* if_object() { return std::get_if<Object>(&data_); }

  // A member of an object, by a linear search; null if it is absent or this is no object.
  [[nodiscard]] const Value* find(std::string_view key) const;
  Value* find(std::string_view key);

  // For objects only. A replaced member keeps its place; a new one goes last.
  void set(std::string_view key, Value value);
  void erase(std::string_view key);

  // Sorts the members of every object, at any depth, in Java's order of strings.
  void sort_keys();

  // An estimate of the heap memory held, for caches.
  [[nodiscard]] size_t memory_bytes() const;

  // Exact: key order and number spelling count.
  bool operator==(const Value& other) const;

 private:
  std::variant<std::monostate, bool, Number, std::string, Array, Object> data_;
};

struct Member {
  std::string key;
  Value value;

  bool operator==(const Member&) const = default;
};

// "a string", "an object" and so on, for messages.
std::string_view describe(Value::Kind kind);

}  // namespace tenet::json
