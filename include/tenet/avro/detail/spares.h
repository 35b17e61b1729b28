// When a decoded vector shrinks or an optional empties, what it held would be freed, only for a
// later record to allocate it again. Each thread keeps a few such objects of each type instead.
#pragma once

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenet::avro::detail {

template <class T>
std::vector<T>& spares() {
  thread_local std::vector<T> objects;
  return objects;
}

// Takes the memory of an object that is about to be destroyed.
template <class T>
void retire([[maybe_unused]] T& object) {
  if constexpr (!std::is_trivially_destructible_v<T>) {
    constexpr size_t most_spares = std::max<size_t>(4, (16 << 10) / sizeof(T));
    constexpr size_t most_capacity = 64 << 10;
    if constexpr (requires { object.capacity(); }) {
      if (object.capacity() > most_capacity / sizeof(typename T::value_type)) return;
    }
    std::vector<T>& objects = spares<T>();
    if (objects.size() < most_spares) objects.push_back(std::move(object));
  }
}

// Calls `emplace` with a spare, whose content decoding will replace, or else with nothing.
template <class T, class Emplace>
void revive(Emplace emplace) {
  if constexpr (!std::is_trivially_destructible_v<T>) {
    if (std::vector<T>& objects = spares<T>(); !objects.empty()) {
      emplace(std::move(objects.back()));
      objects.pop_back();
      return;
    }
  }
  emplace();
}

}  // namespace tenet::avro::detail
