// Decodes into generated structs by walking their member lists, keeping the memory they hold.
// `read` is for the struct's own schema, and `resolve` follows a plan for any other.
#pragma once

#include <algorithm>
#include <utility>

#include <tenet/avro/detail/move.h>
#include <tenet/avro/detail/spares.h>
#include <tenet/avro/detail/struct_traits.h>

namespace tenet::avro::detail {

template <class Order, class T>
TENET_AVRO_INLINE inline void read(Reader& in, T& value);
template <class Order, class T>
const char* resolve(const char* at, Input* input, const Move* move, T& value);

// `move` is a Move, or nullptr for the struct's own schema.
template <class Order, class How, class T>
TENET_AVRO_INLINE inline void read_by(Reader& in, [[maybe_unused]] How move, T& value) {
  if constexpr (std::is_null_pointer_v<How>) {
    read<Order>(in, value);
  } else {
    in.at = resolve<Order>(in.at, in.input, move, value);
  }
}

const char* read_string(const char* at, Input* input, std::string& text);

template <class T>
TENET_AVRO_INLINE inline T& filled(std::optional<T>& holder) {
  if (!holder)
    revive<T>([&](auto&&... spare) { holder.emplace(std::forward<decltype(spare)>(spare)...); });
  return *holder;
}

template <class T, bool nullable>
T& filled(BasicBox<T, nullable>& box) {
  if (!box)
    revive<BasicBox<T, nullable>>(
        [&](auto&&... spare) { ((box = std::forward<decltype(spare)>(spare)), ...); });
  return box ? *box : box.emplace();
}

template <class T>
TENET_AVRO_INLINE inline void make_null(std::optional<T>& holder) {
  if constexpr (std::is_scalar_v<T>) {
    holder = std::optional<T>();  // Unlike `reset`, without a branch.
  } else if (holder) {
    retire(*holder);
    holder.reset();
  }
}

template <class T>
void make_null(OptionalBox<T>& box) {
  if (box) retire(box);
  box.reset();
}

template <class T, auto... pointers, class... Orders>
const char* read_members(const char* at, Input* input, [[maybe_unused]] T& record,
                         MemberList<Member<pointers, Orders>...> /*members*/) {
  Reader in{at, input};
  if (!in.enter()) return in.at;
  (read<Orders>(in, record.*pointers), ...);
  in.leave();
  return in.at;
}

// A block's count is only a claim, so a vector of larger items grows as they are read.
template <class Order, class How, class Item>
const char* read_items(const char* at, Input* input, How move, std::vector<Item>& items,
                       bool items_take_bytes) {
  Reader in{at, input};
  if (!in.enter()) return in.at;
  size_t size = 0;
  while (const size_t count = in.read_count(items_take_bytes)) {
    const size_t end = size + count;
    if constexpr (std::is_floating_point_v<Item> && std::is_null_pointer_v<How>) {
      const std::string_view bytes = in.read_fixed(count * sizeof(Item));
      if (in.failed()) break;
      items.resize(end);
      std::memcpy(&items[std::exchange(size, end)], bytes.data(), bytes.size());
    } else if constexpr (std::is_arithmetic_v<Item>) {
      if (items.size() < end) items.resize(end);
      for (Item item{}; size < end; items[size++] = item) read_by<Order>(in, move, item);
    } else {
      for (; size < end && !in.failed(); ++size) {
        if (size == items.size()) {
          revive<Item>([&](auto&&... spare) {
            items.emplace_back(std::forward<decltype(spare)>(spare)...);
          });
        }
        read_by<Order>(in, move, items[size]);
      }
    }
  }
  if constexpr (std::is_trivially_destructible_v<Item>) {
    items.resize(size);
  } else {
    for (; items.size() > size; items.pop_back()) retire(items.back());
  }
  in.leave();
  return in.at;
}

template <class Item>
void retire_entries(Map<Item>& map, typename Map<Item>::iterator& first) {
  while (first != map.end()) {
    auto node = map.extract(first++);
    retire(node);
  }
}

template <class Item>
[[gnu::noinline]] Item& add_entry(Map<Item>& map, std::string_view key) {
  using Entry = typename Map<Item>::node_type;
  Entry entry;
  revive<Entry>([&](auto&&... spare) { ((entry = std::forward<decltype(spare)>(spare)), ...); });
  if (!entry) return map.try_emplace(map.end(), std::string(key))->second;
  entry.key() = key;
  return map.insert(map.end(), std::move(entry))->second;
}

// Entries stay in place for as long as the keys are those of last time, in order.
template <class Order, class How, class Item>
const char* read_items(const char* at, Input* input, How move, Map<Item>& map,
                       bool /*items_take_bytes*/) {
  Reader in{at, input};
  if (!in.enter()) return in.at;
  auto unused = map.begin();
  while (size_t count = in.read_count(true)) {
    for (; count > 0 && !in.failed(); --count) {
      const std::string_view key = in.read_sized();
      const bool in_place = unused != map.end() && unused->first == key;
      if (!in_place) retire_entries(map, unused);
      read_by<Order>(in, move, in_place ? (unused++)->second : add_entry(map, key));
    }
  }
  retire_entries(map, unused);
  in.leave();
  return in.at;
}

template <size_t branch, class T>
TENET_AVRO_INLINE inline auto& filled_branch(T& value) {
  if (value.index() != branch) {
    revive<std::variant_alternative_t<branch, T>>([&](auto&&... spare) {
      value.template emplace<branch>(std::forward<decltype(spare)>(spare)...);
    });
  }
  return *std::get_if<branch>(&value);
}

template <class Order, class How, class T, size_t... branches>
const char* read_variant(const char* at, Input* input, How move, size_t held, T& value,
                         std::index_sequence<branches...> /*all*/) {
  Reader in{at, input};
  if (const size_t old = value.index(); old != held) {
    (void)((old == branches && (retire(*std::get_if<branches>(&value)), true)) || ...);
  }
  (void)((held == branches &&
          (read_by<Part<Order, branches>>(in, move, filled_branch<branches>(value)), true)) ||
         ...);
  return in.at;
}

template <class Order, class How, class T>
TENET_AVRO_INLINE inline void read_branch(Reader& in, How move, size_t branch, T& value) {
  if constexpr (form<T> == Form::variant) {
    in.at = read_variant<Order>(in.at, in.input, move, branch, value,
                                std::make_index_sequence<std::variant_size_v<T>>());
  } else if (branch == null_branch<Order>) {
    make_null(value);
  } else if constexpr (std::is_scalar_v<typename T::value_type>) {
    typename T::value_type scalar{};
    read_by<Plain>(in, move, scalar);
    value = T(scalar);
  } else {
    read_by<Part<Order>>(in, move, filled(value));
  }
}

template <class T>
TENET_AVRO_INLINE inline void read_scalar(Reader& in, T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    in.at = read_string(in.at, in.input, value);
  } else if constexpr (std::is_same_v<T, Bytes>) {
    const std::string_view bytes = in.read_sized();
    const auto* first = reinterpret_cast<const uint8_t*>(bytes.data());
    value.assign(first, first + bytes.size());
  } else if constexpr (std::is_same_v<T, bool>) {
    value = in.read_bool();
  } else if constexpr (std::is_floating_point_v<T>) {
    value = in.read_raw<T>();
  } else if constexpr (std::is_same_v<T, int32_t>) {
    value = in.read_int();
  } else if constexpr (std::is_same_v<T, int64_t>) {
    value = in.read_long();
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(in.read_index(Traits<T>::symbols.size(), Flaw::bad_symbol));
  } else if constexpr (Time<T>) {
    value = time_of<T>(is_int_time<T> ? in.read_int() : in.read_long());
  } else if constexpr (form<T> == Form::fixed) {
    const std::string_view bytes = in.read_fixed(fixed_size<T>);
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
    if (!bytes.empty()) std::memcpy(static_cast<void*>(&value), bytes.data(), fixed_size<T>);
  } else if constexpr (form<T> == Form::decimal) {
    read_scalar(in, value.unscaled);
  } else {
    static_assert(std::is_same_v<T, std::monostate>);
  }
}

template <class Order, class T>
inline void read(Reader& in, T& value) {
  if constexpr (form<T> == Form::optional) {
    read_branch<Order>(in, nullptr, in.read_index(2, Flaw::bad_branch), value);
  } else if constexpr (form<T> == Form::variant) {
    read_branch<Order>(in, nullptr, in.read_index(std::variant_size_v<T>, Flaw::bad_branch), value);
  } else if constexpr (form<T> == Form::box) {
    read<Plain>(in, filled(value));
  } else if constexpr (form<T> == Form::array || form<T> == Form::map) {
    in.at = read_items<Part<Order>>(in.at, in.input, nullptr, value,
                                    takes_bytes<typename T::value_type>());
  } else if constexpr (Struct<T>) {
    in.at = read_members(in.at, in.input, value, typename Traits<T>::Members());
  } else {
    read_scalar(in, value);
  }
}

template <class Order, class T>
TENET_AVRO_INLINE inline void resolve_member(Reader& in, const FieldCursor& cursor,
                                             const FieldMove& field, T& member) {
  if (field.direct) [[likely]]
    return read<Order>(in, member);
  cursor.seek(in, field);
  in.at = resolve<Order>(in.at, in.input, field.move, member);
}

template <class T, auto... pointers, class... Orders>
const char* resolve_members(const char* at, Input* input, const Move& move,
                            [[maybe_unused]] T& record,
                            MemberList<Member<pointers, Orders>...> /*members*/) {
  Reader in{at, input};
  FieldCursor cursor{move};
  if (!cursor.begin(in)) return in.at;
  [[maybe_unused]] const FieldMove* field = move.fields.data();
  (resolve_member<Orders>(in, cursor, *field++, record.*pointers), ...);
  cursor.end(in);
  return in.at;
}

// The reader's type decides which action, other than `same` and a default, a move can have.
template <class Order, class T>
[[gnu::noinline]] const char* resolve(const char* at, Input* input, const Move* move, T& value) {
  Reader in{at, input};
  move = choose(in, move);
  if (move == nullptr) return in.at;
  if (move->action == Action::default_value) {
    read_default(in, *move, [&](Reader& from) TENET_AVRO_INLINE { read<Order>(from, value); });
  } else if (move->action == Action::same) {
    read<Order>(in, value);
  } else if constexpr (form<T> == Form::optional || form<T> == Form::variant) {
    read_branch<Order>(in, move->next, move->index, value);
  } else if constexpr (form<T> == Form::box) {
    in.at = resolve<Plain>(in.at, in.input, move, filled(value));
  } else if constexpr (form<T> == Form::array || form<T> == Form::map) {
    in.at = read_items<Part<Order>>(in.at, in.input, move->next, value, move->items_take_bytes);
  } else if constexpr (Struct<T>) {
    in.at = resolve_members(in.at, in.input, *move, value, typename Traits<T>::Members());
  } else if constexpr (std::is_floating_point_v<T>) {
    value = read_promoted<T>(in, *move);
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(read_symbol(in, *move));
  }
  return in.at;
}

}  // namespace tenet::avro::detail
