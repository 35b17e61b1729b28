// Tells apart the C++ types that generated structs are made of.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>

#include <tenet/avro/detail/reader.h>
#include <tenet/avro/generated.h>

namespace tenet::avro::detail {

enum class Form : uint8_t { other, optional, box, variant, array, map, fixed, decimal };

template <class T>
inline constexpr Form form = Form::other;
template <class T>
inline constexpr Form form<std::optional<T>> = Form::optional;
template <class T>
inline constexpr Form form<OptionalBox<T>> = Form::optional;
template <class T>
inline constexpr Form form<Box<T>> = Form::box;
template <class... T>
inline constexpr Form form<std::variant<T...>> = Form::variant;
template <class T>
inline constexpr Form form<std::vector<T>> = Form::array;
template <>
inline constexpr Form form<Bytes> = Form::other;
template <class T>
inline constexpr Form form<Map<T>> = Form::map;
template <size_t size>
inline constexpr Form form<std::array<uint8_t, size>> = Form::fixed;
template <>
inline constexpr Form form<Duration> = Form::fixed;
template <int32_t precision, int32_t scale, size_t size>
inline constexpr Form form<Decimal<precision, scale, size>> = Form::decimal;

template <class T>
concept Struct = requires { typename Traits<T>::Members; };

template <class T>
inline constexpr size_t fixed_size = std::is_same_v<T, std::array<uint8_t, 0>> ? 0 : sizeof(T);

// Whether every value is sure to take at least one byte.
template <class T>
constexpr bool takes_bytes();

template <class Owner, class T>
T member_type(T Owner::*);

template <auto... pointers, class... Orders>
constexpr bool any_takes_bytes(MemberList<Member<pointers, Orders>...> /*members*/) {
  return (takes_bytes<decltype(member_type(pointers))>() || ...);
}

template <class T>
constexpr bool takes_bytes() {
  if constexpr (Struct<T>) {
    return any_takes_bytes(typename Traits<T>::Members());
  } else {
    return !std::is_same_v<T, std::monostate> && fixed_size<T> != 0 && form<T> != Form::box;
  }
}

template <class Order, size_t index>
struct PartOrder {
  using type = Plain;
};
template <class Inner>
struct PartOrder<NullLast<Inner>, 0> {
  using type = Inner;
};
template <class... Inner, size_t index>
struct PartOrder<Parts<Inner...>, index> {
  using type = std::tuple_element_t<index, std::tuple<Inner...>>;
};
template <class Order, size_t index = 0>
using Part = typename PartOrder<Order, index>::type;

template <class Order>
inline constexpr size_t null_branch = 0;
template <class Inner>
inline constexpr size_t null_branch<NullLast<Inner>> = 1;

template <class T>
TENET_AVRO_INLINE inline std::string_view chars_of(const T* items, size_t bytes) {
  return {reinterpret_cast<const char*>(items), bytes};
}

}  // namespace tenet::avro::detail
