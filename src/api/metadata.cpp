#include "api/metadata.h"

namespace tenet::api {

std::optional<std::string_view> property_of(const std::optional<Metadata>& metadata,
                                            std::string_view name) {
  if (!metadata) return std::nullopt;
  const auto found = metadata->properties.find(name);
  if (found == metadata->properties.end()) return std::nullopt;
  return found->second;
}

std::optional<Metadata> merge(const std::optional<Metadata>& under,
                              const std::optional<Metadata>& over) {
  if (!under || !over) return under ? under : over;
  Metadata merged = *over;
  merged.tags.insert(under->tags.begin(), under->tags.end());
  merged.properties.insert(under->properties.begin(), under->properties.end());
  merged.sensitive.insert(under->sensitive.begin(), under->sensitive.end());
  return merged;
}

Metadata with_version_property(const std::optional<Metadata>& metadata, int32_t version) {
  Metadata changed = metadata.value_or(Metadata());
  changed.properties[std::string(version_property)] = std::to_string(version);
  return changed;
}

Metadata without_version_property(const std::optional<Metadata>& metadata) {
  Metadata changed = metadata.value_or(Metadata());
  changed.properties.erase(std::string(version_property));
  return changed;
}

}  // namespace tenet::api
