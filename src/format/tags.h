// Inline tags: labels such as PII that are written in a schema's own text.
#pragma once

#include <string>
#include <vector>

namespace tenet {

enum class EntityType { record, field };

// The tags of one record or field. The path is in the format's own notation.
struct EntityTags {
  std::string path;
  EntityType type = EntityType::field;
  std::vector<std::string> tags;

  bool operator==(const EntityTags&) const = default;
};

struct TagEdits {
  std::vector<EntityTags> add;
  std::vector<EntityTags> remove;  // Applied after `add`.

  [[nodiscard]] bool empty() const { return add.empty() && remove.empty(); }
};

}  // namespace tenet
