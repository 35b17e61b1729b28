// What the headers from `tenet codegen` build on.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <tenet/avro/logical.h>
#include <tenet/avro/schema.h>

namespace tenet::avro {

template <class T>
using Map = std::map<std::string, T, std::less<>>;

// A record that contains itself lives on the heap, and is copied and compared as a value.
template <class T, bool nullable>
class BasicBox {
 public:
  using value_type = T;

  BasicBox() = default;
  BasicBox(std::nullopt_t /*none*/) {}
  // A template, so that weighing it against a copy never looks inside an incomplete T.
  template <std::same_as<T> U>
  BasicBox(U value) : value_(std::make_unique<T>(std::move(value))) {}
  BasicBox(const BasicBox& other) : value_(other ? std::make_unique<T>(*other) : nullptr) {}
  BasicBox(BasicBox&& other) noexcept = default;
  BasicBox& operator=(BasicBox other) noexcept {
    value_.swap(other.value_);
    return *this;
  }
  ~BasicBox() = default;

  explicit operator bool() const { return value_ != nullptr; }
  [[nodiscard]] bool has_value() const { return value_ != nullptr; }
  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return value_.get(); }
  const T* operator->() const { return value_.get(); }
  T& emplace() { return *(value_ = std::make_unique<T>()); }
  void reset() { value_.reset(); }

  bool operator==(const BasicBox& other) const {
    return value_ && other ? *value_ == *other : has_value() == other.has_value();
  }

 private:
  std::unique_ptr<T> value_;
};

// Must hold a record by the time it is encoded.
template <class T>
using Box = BasicBox<T, false>;
// A union of null and such a record.
template <class T>
using OptionalBox = BasicBox<T, true>;

// Specialised for each generated type: `source` is the text of a schema that defines it, and `name`
// its name there. A record has `Members`, and an enum `symbols`.
template <class T>
struct Traits;

// A generated record or enum, or bool, int32_t, int64_t, float, double, std::string or Bytes.
template <class T>
concept Typed = requires { Traits<T>::source; };

// The one thing that a member's C++ type does not tell: which optionals in it have null as their
// second branch. `Parts` has an entry for each type directly inside a container or variant.
struct Plain {};
template <class Inner>
struct NullLast {};
template <class... Inner>
struct Parts {};

template <auto pointer, class Order = Plain>
struct Member {};
template <class... Each>
struct MemberList {};

namespace detail {

template <Type type>
struct PrimitiveTraits {
  static constexpr std::string_view source = std::array<std::string_view, 8>{
      "\"null\"",  "\"boolean\"", "\"int\"",   "\"long\"",
      "\"float\"", "\"double\"",  "\"bytes\"", "\"string\""}[static_cast<size_t>(type)];
  static constexpr std::string_view name = {};
};

Schema embedded_schema(std::string_view source, std::string_view name);

}  // namespace detail

template <>
struct Traits<bool> : detail::PrimitiveTraits<Type::boolean> {};
template <>
struct Traits<int32_t> : detail::PrimitiveTraits<Type::int32> {};
template <>
struct Traits<int64_t> : detail::PrimitiveTraits<Type::int64> {};
template <>
struct Traits<float> : detail::PrimitiveTraits<Type::float32> {};
template <>
struct Traits<double> : detail::PrimitiveTraits<Type::float64> {};
template <>
struct Traits<Bytes> : detail::PrimitiveTraits<Type::bytes> {};
template <>
struct Traits<std::string> : detail::PrimitiveTraits<Type::string> {};

// Parsed at the first call.
template <Typed T>
const Schema& schema_for() {
  static const Schema schema = detail::embedded_schema(Traits<T>::source, Traits<T>::name);
  return schema;
}

// The symbol as the schema spells it; empty for a number that is none of them.
template <Typed T>
  requires std::is_enum_v<T>
constexpr std::string_view symbol_of(T value) {
  const auto index = static_cast<size_t>(value);
  return index < Traits<T>::symbols.size() ? Traits<T>::symbols[index] : std::string_view();
}

}  // namespace tenet::avro
