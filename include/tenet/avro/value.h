// Values of a schema that is known only at run time.
//
//   avro::Value trip(schema);
//   trip["at"] = 1000;
//   trip["stops"].append()["zip"] = "A1";
//   Result<std::string_view> zip = trip["stops"][0]["zip"].get<std::string_view>();
//
// A step that fails (an unknown field, say) gives a handle that carries the error to the end of the
// chain. Errors are Code::invalid_data and name the path.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <tenet/avro/detail/storage.h>
#include <tenet/avro/logical.h>
#include <tenet/avro/schema.h>

namespace tenet::avro {

class Value;

namespace detail {
struct ValueAccess;
}

// Reads part of a Value. Like an iterator, it is valid until what contains the part is changed;
// text and bytes that it returns are valid until the Value is changed.
class ValueView {
 public:
  // A record's field or a map's value.
  ValueView operator[](std::string_view name) const;
  // The field, item or map value at a position.
  ValueView operator[](size_t position) const;
  // How many of those there are; 0 for any other type, and for an error.
  [[nodiscard]] size_t size() const;
  // The field name or map key at a position.
  [[nodiscard]] Result<std::string_view> key(size_t position) const;

  // The type of what is held: never a union, but the branch in use.
  [[nodiscard]] Result<TypeView> type() const;
  [[nodiscard]] bool is_null() const;
  // Why this part cannot be read, if so.
  [[nodiscard]] Status status() const;

  // T is bool; an integer type that the number fits; float or double; std::string or
  // std::string_view (string, enum symbol); Bytes or std::span<const uint8_t> (bytes, fixed);
  // the field's own time type or Duration from logical.h; or a std::optional of one of those.
  template <class T>
  [[nodiscard]] Result<T> get() const;
  // A decimal, as in "-12.30".
  [[nodiscard]] Result<std::string> get_decimal() const;

 protected:
  friend class Value;
  friend class ValueRef;
  friend struct detail::ValueAccess;

  ValueView(const Value& value, const detail::Shape& shape, size_t cell)
      : value_(&value), shape_(&shape), cell_(cell) {}

  [[nodiscard]] const detail::Storage& storage() const;
  [[nodiscard]] detail::Cell cell() const;
  // The type held, or null if there is an error or no value.
  [[nodiscard]] const detail::Shape* held() const;
  [[nodiscard]] ValueView part(const detail::Shape& held, size_t position) const;
  [[nodiscard]] std::optional<size_t> find(const detail::Shape& held, std::string_view name) const;
  [[nodiscard]] tl::unexpected<Error> problem(std::string_view what) const;
  [[nodiscard]] tl::unexpected<Error> mismatch(std::string_view wanted) const;
  [[nodiscard]] ValueView failed(tl::unexpected<Error> failure) const;

  [[nodiscard]] Result<bool> get_bool() const;
  [[nodiscard]] Result<int64_t> get_integer(Logical logical = Logical::none) const;
  [[nodiscard]] Result<double> get_real() const;
  [[nodiscard]] Result<std::string_view> get_text() const;
  [[nodiscard]] Result<std::span<const uint8_t>> get_bytes() const;
  [[nodiscard]] Result<Duration> get_duration() const;

  const Value* value_;
  const detail::Shape* shape_;  // As declared: perhaps a union.
  size_t cell_;
  std::shared_ptr<const Error> error_;
};

// Reads and changes part of a Value.
class ValueRef : public ValueView {
 public:
  ValueRef(const ValueRef&) = default;

  ValueRef operator[](std::string_view name) const;
  ValueRef operator[](size_t position) const;

  // Takes what `get` gives, nullptr, or another value of the same type. A union takes the branch
  // that suits best. A string must be UTF-8. If it fails, nothing changes.
  template <class T>
  [[nodiscard]] Status set(const T& value) const;
  [[nodiscard]] Status set_decimal(std::string_view text) const;

  // As `set`, but the Value keeps the first error, and `encode` reports it.
  template <class T>
  ValueRef& operator=(const T& value) {
    keep(set(value));
    return *this;
  }
  ValueRef& operator=(const ValueRef& other) { return operator= <ValueView>(other); }

  // Adds an item to an array, and returns it.
  [[nodiscard]] ValueRef append() const;
  // A map's value for the key, which is added if it is new. Takes time linear in the map's size.
  [[nodiscard]] ValueRef insert(std::string_view key) const;
  // Starts afresh: an empty array or map, a record with its defaults. A union takes the branch
  // called `branch` ("array", "fleet.Stop") or, by default, its only one other than null.
  ValueRef emplace(std::string_view branch = {}) const;

 private:
  friend class Value;
  friend struct detail::ValueAccess;

  explicit ValueRef(ValueView view) : ValueView(std::move(view)) {}

  void keep(Status status) const;
  [[nodiscard]] detail::Storage& editable() const;
  // Replaces what the part holds.
  [[nodiscard]] Status put(detail::Cell content) const;
  [[nodiscard]] Status put_text(uint32_t branch, std::string_view text) const;
  [[nodiscard]] tl::unexpected<Error> refusal(std::string_view given) const;
  [[nodiscard]] ValueRef opened() const;
  [[nodiscard]] ValueRef opened_as(Type type) const;

  [[nodiscard]] Status set_null() const;
  [[nodiscard]] Status set_bool(bool value) const;
  [[nodiscard]] Status set_integer(int64_t value, Type preferred) const;
  [[nodiscard]] Status set_time(int64_t ticks, Logical logical) const;
  [[nodiscard]] Status set_real(double value, Type preferred) const;
  [[nodiscard]] Status set_text(std::string_view text) const;
  [[nodiscard]] Status set_bytes(std::span<const uint8_t> bytes,
                                 Logical logical = Logical::none) const;
  [[nodiscard]] Status set_copy(const ValueView& source) const;
};

// Owns a value of any type, usually a record. Decoding into one, or changing it, reuses its memory.
// Several threads may read a const Value.
class Value {
 public:
  // Nothing, until it is decoded into: it then takes the reader's schema.
  Value();
  // Fields start with their defaults. Without one, an array or map is empty, a union with null is
  // null, and any other field must be set.
  explicit Value(Schema schema);

  // The schema "null" for a Value that has none yet.
  [[nodiscard]] const Schema& schema() const { return schema_; }

  [[nodiscard]] ValueView view() const { return {*this, *shape_, 0}; }
  [[nodiscard]] ValueRef ref() { return ValueRef(view()); }

  ValueView operator[](std::string_view name) const { return view()[name]; }
  ValueView operator[](size_t position) const { return view()[position]; }
  ValueRef operator[](std::string_view name) { return ref()[name]; }
  ValueRef operator[](size_t position) { return ref()[position]; }
  [[nodiscard]] size_t size() const { return view().size(); }

  template <class T>
  [[nodiscard]] Result<T> get() const {
    return view().get<T>();
  }
  template <class T>
  [[nodiscard]] Status set(const T& value) {
    return ref().set(value);
  }

  // The first error of an assignment since the last `reset` or decoding.
  [[nodiscard]] Status status() const;
  // Back to how it started, keeping the memory.
  void reset();

  // The same schema and the same encoding. A value that cannot be encoded equals nothing.
  bool operator==(const Value& other) const;

 private:
  friend struct detail::ValueAccess;

  Schema schema_;
  const detail::Shape* shape_;
  detail::Storage storage_;
  std::optional<Error> error_;
};

namespace detail {
template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;
}  // namespace detail

template <class T>
Result<T> ValueView::get() const {
  if constexpr (detail::is_optional<T>) {
    if (is_null()) return T();
    return get<typename T::value_type>().map([](auto value) { return T(std::move(value)); });
  } else if constexpr (std::same_as<T, bool>) {
    return get_bool();
  } else if constexpr (std::integral<T>) {
    return get_integer().and_then([this](int64_t number) -> Result<T> {
      if (std::in_range<T>(number)) return static_cast<T>(number);
      return problem(std::to_string(number) + " does not fit the type asked for");
    });
  } else if constexpr (std::floating_point<T>) {
    return get_real().map([](double number) { return static_cast<T>(number); });
  } else if constexpr (detail::Time<T>) {
    return get_integer(detail::time_kind<T>).map(detail::time_of<T>);
  } else if constexpr (std::same_as<T, Duration>) {
    return get_duration();
  } else if constexpr (std::same_as<T, std::string> || std::same_as<T, std::string_view>) {
    return get_text().map([](std::string_view text) { return T(text); });
  } else {
    static_assert(std::same_as<T, Bytes> || std::same_as<T, std::span<const uint8_t>>,
                  "An Avro value cannot be read as this type");
    return get_bytes().map([](auto bytes) { return T(bytes.begin(), bytes.end()); });
  }
}

template <class T>
Status ValueRef::set(const T& value) const {
  if constexpr (std::same_as<T, std::nullptr_t> || std::same_as<T, std::nullopt_t>) {
    return set_null();
  } else if constexpr (detail::is_optional<T>) {
    return value ? set(*value) : set_null();
  } else if constexpr (std::same_as<T, bool>) {
    return set_bool(value);
  } else if constexpr (std::integral<T>) {
    if (!std::in_range<int64_t>(value)) return problem(std::to_string(value) + " is too large");
    return set_integer(static_cast<int64_t>(value), sizeof(T) > 4 ? Type::int64 : Type::int32);
  } else if constexpr (std::floating_point<T>) {
    return set_real(value, sizeof(T) > 4 ? Type::float64 : Type::float32);
  } else if constexpr (detail::Time<T>) {
    return set_time(detail::ticks_of(value), detail::time_kind<T>);
  } else if constexpr (std::same_as<T, Duration>) {
    return set_bytes({reinterpret_cast<const uint8_t*>(&value), sizeof(value)}, Logical::duration);
  } else if constexpr (std::derived_from<T, ValueView>) {
    return set_copy(value);
  } else if constexpr (std::same_as<T, Value>) {
    return set_copy(value.view());
  } else if constexpr (std::convertible_to<const T&, std::string_view>) {
    return set_text(value);
  } else {
    static_assert(std::convertible_to<const T&, std::span<const uint8_t>>,
                  "An Avro value cannot be set from this type");
    return set_bytes(value);
  }
}

}  // namespace tenet::avro
