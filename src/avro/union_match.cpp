#include "avro/union_match.h"

#include <algorithm>

namespace tenet::avro {

bool promotes(Type writer, Type reader) {
  if (writer == Type::string) return reader == Type::bytes;
  if (writer == Type::bytes) return reader == Type::string;
  return writer >= Type::int32 && writer < reader && reader <= Type::float64;
}

std::optional<uint32_t> UnionMatcher::next(const Node& writer, const Node& reader_union,
                                           uint32_t& cursor) {
  if (!is_named(writer.type)) {
    return cursor++ == 0 ? match_unnamed(writer.type, reader_union) : std::nullopt;
  }
  const auto branch_at = [&](uint32_t at) -> const Node& {
    return reader_[reader_union.branches[at]];
  };
  const auto with_short_name = [&](const Node& like) {
    return std::ranges::equal_range(reader_union.by_name, like.short_name(), {},
                                    [&](uint32_t at) { return branch_at(at).short_name(); });
  };
  const auto with_full_name = [&](const Node& like) -> std::optional<uint32_t> {
    const std::string& name = like.name;
    if (!budget_.spend(name.size() / 16)) return std::nullopt;
    const auto namesakes = with_short_name(like);
    const auto found = std::ranges::lower_bound(
        namesakes, name, {}, [&](uint32_t at) -> const std::string& { return branch_at(at).name; });
    if (found == namesakes.end() || branch_at(*found).name != name) return std::nullopt;
    return *found;
  };

  while (budget_.spend(4 + writer.name.size() / 16)) {
    const uint32_t attempt = cursor++;
    std::optional<uint32_t> position;
    if (attempt == 0) {
      position = with_full_name(writer);
    } else if (const auto aliased = types_with_alias(writer.name); attempt <= aliased.size()) {
      position = with_full_name(reader_[aliased[attempt - 1].second]);
    } else {
      const auto namesakes = with_short_name(writer);
      const auto rank = static_cast<ptrdiff_t>(attempt - 1 - aliased.size());
      if (rank >= std::ssize(namesakes)) break;
      position = namesakes[rank];
    }
    if (position && branch_at(*position).type == writer.type) return position;
  }
  return std::nullopt;
}

std::optional<uint32_t> UnionMatcher::match_unnamed(Type writer, const Node& reader_union) {
  std::optional<uint32_t> promoted;
  if (!budget_.spend(reader_union.branches.size() / 8)) return promoted;
  for (uint32_t i = 0; i < reader_union.branches.size(); ++i) {
    const Type type = reader_[reader_union.branches[i]].type;
    if (type == writer) return i;
    if (!promoted && promotes(writer, type)) promoted = i;
  }
  return promoted;
}

std::span<const UnionMatcher::Alias> UnionMatcher::types_with_alias(std::string_view alias) {
  if (!aliases_) {
    aliases_.emplace();
    for (NodeId id = 0; id < reader_.nodes().size(); ++id) {
      for (const std::string& name : reader_[id].aliases) aliases_->emplace_back(name, id);
    }
    std::ranges::sort(*aliases_);
  }
  const auto found = std::ranges::equal_range(*aliases_, alias, {}, &Alias::first);
  return {found.begin(), found.end()};
}

}  // namespace tenet::avro
