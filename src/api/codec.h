// JSON for the API's structs. A struct lists its members once, in a `members_of` overload, and an
// enum its names, in `names_of`; reading and writing follow from those.
//
// As in Confluent: unknown keys are ignored, null means absent, a scalar is accepted in place of a
// string and a string in place of a scalar, and empty members are not written.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "base/failure.h"
#include "base/text.h"
#include "json/value.h"
#include "json/writer.h"

namespace tenet::api {

template <class Struct, class T>
struct Member {
  std::string_view key;
  T Struct::* pointer;
};
template <class Struct, class T>
Member(const char*, T Struct::*) -> Member<Struct, T>;

// Selects a `members_of` overload, which may then live in this namespace whatever T's is.
template <class T>
struct Of {};

template <class T>
concept Described = requires { members_of(Of<T>()); };

template <Described T, class Visit>
void for_each_member(Visit visit) {
  std::apply([&](const auto&... member) { (visit(member), ...); }, members_of(Of<T>()));
}

template <class T>
concept Named = requires(T value) { names_of(value); };

template <Named T>
std::string_view name_of(T value) {
  return names_of(value)[static_cast<size_t>(value)];
}

// In any case of letters.
template <Named T>
std::optional<T> from_name(std::string_view name) {
  const auto names = names_of(T());
  for (size_t i = 0; i < names.size(); ++i) {
    if (equals_ignoring_case(names[i], name)) return static_cast<T>(i);
  }
  return std::nullopt;
}

// Overloaded for the enums whose misspelling has an error code of its own.
template <Named T>
constexpr Code code_for_unknown(T) {
  return Code::bad_request;
}

template <Named T>
Result<T> parse_name(std::string_view name) {
  if (const std::optional<T> value = from_name<T>(name)) return *value;
  std::string choices;
  for (const std::string_view choice : names_of(T())) {
    choices.append(choices.empty() ? "" : ", ").append(choice);
  }
  return fail(code_for_unknown(T()), "'{}' is not one of {}", excerpt(name), choices);
}

namespace detail {

template <class T>
concept Optional = requires(T value) { value.has_value(); };
template <class T>
concept Keyed = requires { typename T::mapped_type; };

Status read_scalar(const json::Value& value, std::string& out);
Status read_scalar(const json::Value& value, bool& out);
Status read_scalar(const json::Value& value, int32_t& out);
Status read_scalar(const json::Value& value, int64_t& out);
Failure wrong_kind(const json::Value& value, std::string_view expected);
// Puts one more step in front of the path that a failure names.
Status within(std::string_view step, Status status);

}  // namespace detail

// Members that `value` does not mention keep what `out` holds.
template <class T>
Status read(const json::Value& value, T& out);

// Leaves `out` alone if the member is absent or null.
template <class T>
Status read_member(const json::Value& object, std::string_view key, T& out) {
  const json::Value* given = object.find(key);
  if (given == nullptr || given->is_null()) return {};
  return detail::within(key, read(*given, out));
}

template <class T>
Status read(const json::Value& value, T& out) {
  if constexpr (detail::Optional<T>) {
    return read(value, out.emplace());
  } else if constexpr (Named<T>) {
    std::string name;
    TENET_TRY(read(value, name));
    TENET_ASSIGN(out, parse_name<T>(name));
  } else if constexpr (Described<T>) {
    if (value.if_object() == nullptr) return detail::wrong_kind(value, "an object");
    Status status;
    for_each_member<T>([&](const auto& member) {
      if (!status || value.find(member.key) == nullptr) return;
      out.*member.pointer = T().*member.pointer;
      status = read_member(value, member.key, out.*member.pointer);
    });
    return status;
  } else if constexpr (requires { detail::read_scalar(value, out); }) {
    return detail::read_scalar(value, out);
  } else if constexpr (detail::Keyed<T>) {
    if (value.if_object() == nullptr) return detail::wrong_kind(value, "an object");
    for (const auto& [key, item] : *value.if_object()) {
      TENET_TRY(detail::within(key, read(item, out[key])));
    }
  } else {
    if (value.if_array() == nullptr) return detail::wrong_kind(value, "an array");
    size_t index = 0;
    for (const json::Value& given : *value.if_array()) {
      typename T::value_type item{};
      TENET_TRY(detail::within(std::to_string(index++), read(given, item)));
      out.insert(out.end(), std::move(item));
    }
  }
  return {};
}

template <class T>
Result<T> read_as(const json::Value& value) {
  T out{};
  TENET_TRY(read(value, out));
  return out;
}

template <class T>
void write(json::Writer& out, const T& value);

// Writes nothing for an absent value, or an empty string or collection.
template <class T>
void write_member(json::Writer& out, std::string_view key, const T& value) {
  if constexpr (detail::Optional<T>) {
    if (value) write_member(out, key, *value);
  } else {
    if constexpr (!Described<T> && requires { value.empty(); }) {
      if (value.empty()) return;
    }
    write(out.key(key), value);
  }
}

template <Described T>
void write_members(json::Writer& out, const T& value) {
  for_each_member<T>(
      [&](const auto& member) { write_member(out, member.key, value.*member.pointer); });
}

template <class T>
void write(json::Writer& out, const T& value) {
  if constexpr (Named<T>) {
    out.string(name_of(value));
  } else if constexpr (Described<T>) {
    write_members(out.begin_object(), value);
    out.end_object();
  } else if constexpr (std::is_same_v<T, bool>) {
    out.boolean(value);
  } else if constexpr (std::is_integral_v<T>) {
    out.integer(value);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    out.string(value);
  } else if constexpr (detail::Keyed<T>) {
    out.begin_object();
    for (const auto& [key, item] : value) write(out.key(key), item);
    out.end_object();
  } else {
    out.begin_array();
    for (const auto& item : value) write(out, item);
    out.end_array();
  }
}

template <class T>
std::string to_json(const T& value) {
  std::string text;
  json::Writer out(text);
  write(out, value);
  return text;
}

}  // namespace tenet::api
