#include "avro/codec/repeated_keys.h"

#include <algorithm>
#include <span>

namespace tenet::avro::detail {

std::optional<std::string_view> RepeatedKeys::end_map(size_t map) {
  const std::span<Entry> own = std::span(entries_).subspan(map);
  std::ranges::sort(own);
  std::optional<std::string_view> repeated;
  for (size_t i = 1; i < own.size(); ++i) {
    const Entry& earlier = own[i - 1];
    if (earlier.hash != own[i].hash || earlier.key != own[i].key) continue;
    replaced_.emplace_back(earlier.place, earlier.end);
    repeated = earlier.key;
  }
  entries_.resize(map);
  return repeated;
}

void RepeatedKeys::erase_replaced(std::string& text, size_t start) {
  const std::string whole = text.substr(start);
  text.resize(start);
  std::ranges::sort(replaced_);
  size_t done = 0;
  for (const auto& [place, end] : replaced_) {
    if (place < done) continue;  // Inside an entry that has gone.
    text.append(whole, done, place - done);
    done = end;
  }
  text.append(whole, done);
}

}  // namespace tenet::avro::detail
