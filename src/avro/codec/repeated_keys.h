#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/quick_hash.h"

namespace tenet::avro::detail {

// Finds the entries of maps that a later one with the same key replaces, as it does for a reader.
// Maps may nest. Each entry has a place in some text, and runs up to the next entry of its map.
class RepeatedKeys {
 public:
  void clear() {
    entries_.clear();
    replaced_.clear();
  }

  // The result names the map in the calls that follow.
  [[nodiscard]] size_t begin_map() const { return entries_.size(); }
  void add(size_t map, std::string_view key, size_t place) {
    if (entries_.size() > map) entries_.back().end = place;
    entries_.push_back({quick_hash(key), key, place});
  }
  // Returns a key that repeats, if any does.
  std::optional<std::string_view> end_map(size_t map);

  [[nodiscard]] bool any() const { return !replaced_.empty(); }
  // Takes the replaced entries out of the text, whose places count from `start`.
  void erase_replaced(std::string& text, size_t start);

 private:
  struct Entry {
    uint64_t hash;
    std::string_view key;
    size_t place;
    size_t end = 0;

    auto operator<=>(const Entry&) const = default;
  };

  std::vector<Entry> entries_;
  std::vector<std::pair<size_t, size_t>> replaced_;
};

}  // namespace tenet::avro::detail
