// Encodes generated structs by walking their member lists.
#pragma once

#include <utility>

#include <tenet/avro/detail/struct_traits.h>
#include <tenet/avro/detail/writer.h>

namespace tenet::avro::detail {

template <class Order, class T>
TENET_AVRO_INLINE inline void write(Writer& out, const T& value);

template <class T, auto... pointers, class... Orders>
Writer write_members(Writer out, [[maybe_unused]] const T& record,
                     MemberList<Member<pointers, Orders>...> /*members*/) {
  if (!out.enter()) return out;
  (write<Orders>(out, record.*pointers), ...);
  out.leave();
  return out;
}

template <class Order, class T>
Writer write_items(Writer out, const T& items) {
  using Item = typename T::value_type;
  if (!out.enter()) return out;
  if (!items.empty()) out.write_count(items.size());
  if constexpr (std::is_floating_point_v<Item>) {
    out.write_fixed(chars_of(items.data(), items.size() * sizeof(Item)));
  } else if constexpr (form<T> == Form::map) {
    for (const auto& [key, value] : items) {
      out.write_text(key);
      write<Order>(out, value);
    }
  } else {
    for (const Item& item : items) write<Order>(out, item);
  }
  out.write_count(0);
  out.leave();
  return out;
}

template <class Order, class T, size_t... branches>
Writer write_variant(Writer out, const T& value, std::index_sequence<branches...> /*all*/) {
  if (value.valueless_by_exception()) out.fail(Flaw::no_value);
  const size_t held = value.index();
  out.write_count(held);
  (void)((held == branches &&
          (write<Part<Order, branches>>(out, *std::get_if<branches>(&value)), true)) ||
         ...);
  return out;
}

template <class T>
TENET_AVRO_INLINE inline void write_scalar(Writer& out, const T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    out.write_text(value);
  } else if constexpr (std::is_same_v<T, Bytes>) {
    out.write_sized(chars_of(value.data(), value.size()));
  } else if constexpr (std::is_same_v<T, bool> || std::is_floating_point_v<T>) {
    out.write_raw(value);
  } else if constexpr (std::is_integral_v<T>) {
    out.write_long(value);
  } else if constexpr (std::is_enum_v<T>) {
    const auto symbol = static_cast<uint32_t>(value);
    if (std::cmp_greater_equal(symbol, Traits<T>::symbols.size()))
      out.fail(Flaw::bad_symbol, static_cast<int64_t>(value));
    out.write_count(symbol);
  } else if constexpr (Time<T>) {
    const int64_t ticks = ticks_of(value);
    if (is_int_time<T> && !std::in_range<int32_t>(ticks)) out.fail(Flaw::int_range, ticks);
    out.write_long(ticks);
  } else if constexpr (form<T> == Form::fixed) {
    out.write_fixed(chars_of(&value, fixed_size<T>));
  } else if constexpr (form<T> == Form::decimal) {
    write_scalar(out, value.unscaled);
  } else {
    static_assert(std::is_same_v<T, std::monostate>);
  }
}

template <class Order, class T>
inline void write(Writer& out, const T& value) {
  if constexpr (form<T> == Form::optional) {
    out.write_count(value ? 1 - null_branch<Order> : null_branch<Order>);
    if (value) write<Part<Order>>(out, *value);
  } else if constexpr (form<T> == Form::box) {
    value ? write<Plain>(out, *value) : out.fail(Flaw::no_value);
  } else if constexpr (form<T> == Form::array || form<T> == Form::map) {
    out = write_items<Part<Order>>(out, value);
  } else if constexpr (form<T> == Form::variant) {
    out = write_variant<Order>(out, value, std::make_index_sequence<std::variant_size_v<T>>());
  } else if constexpr (Struct<T>) {
    out = write_members(out, value, typename Traits<T>::Members());
  } else {
    write_scalar(out, value);
  }
}

}  // namespace tenet::avro::detail
