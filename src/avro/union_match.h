// Which branches of a reader's union might read a writer's type, best first.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "avro/schema.h"
#include "base/limits.h"

namespace tenet::avro {

// The specification's promotions between two different types.
bool promotes(Type writer, Type reader);

class UnionMatcher {
 public:
  UnionMatcher(const Schema& reader, Budget& budget) : reader_(reader), budget_(budget) {}

  // The position of the next branch to try. `cursor` starts at zero and belongs to one search.
  // A named type matches by full name, then by alias, then by short name. Any other matches its
  // own type or else, as in Java, the first that it promotes to.
  std::optional<uint32_t> next(const Node& writer, const Node& reader_union, uint32_t& cursor);

 private:
  using Alias = std::pair<std::string_view, NodeId>;

  std::optional<uint32_t> match_unnamed(Type writer, const Node& reader_union);
  std::span<const Alias> types_with_alias(std::string_view alias);

  const Schema& reader_;
  Budget& budget_;
  std::optional<std::vector<Alias>> aliases_;  // Sorted; made when first needed.
};

}  // namespace tenet::avro
