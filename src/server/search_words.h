#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/failure.h"

namespace tenet::server {

// One word of a search. It is found anywhere in a text, in either case, in any script.
// For one thread at a time.
class SearchWord {
 public:
  // The words of `query`, which white space separates.
  static Result<std::vector<SearchWord>> all_of(std::string_view query);

  // Where it starts in `text`.
  [[nodiscard]] std::optional<size_t> find_in(std::string_view text) const;

 private:
  std::shared_ptr<void> pattern_;
  std::shared_ptr<void> match_;
};

}  // namespace tenet::server
