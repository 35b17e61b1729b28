// One input holds several texts, such as a schema and then its data, with `%%` lines between.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace tenet::fuzz {

constexpr std::string_view part_separator = "\n%%\n";

class Parts {
 public:
  explicit Parts(std::string_view input) : rest_(input) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }

  // Each is empty once the input is used up.
  std::string_view next() {
    const std::string_view part = rest_.substr(0, rest_.find(part_separator));
    rest_.remove_prefix(std::min(rest_.size(), part.size() + part_separator.size()));
    // In an allocation of its own, so that AddressSanitizer sees a read past its end.
    const std::vector<char>& copy = copies_.emplace_back(part.begin(), part.end());
    return copy.empty() ? std::string_view("") : std::string_view(copy.data(), copy.size());
  }
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  std::vector<std::vector<char>> copies_;
};

}  // namespace tenet::fuzz
