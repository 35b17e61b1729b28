// A schema's `metadata`. It is part of the schema's identity.
#pragma once

#include <tenet/schema.h>

#include "api/codec.h"

namespace tenet::api {

constexpr std::string_view version_property = "confluent:version";
constexpr std::string_view reserved_property = "confluent:reserved";

constexpr auto members_of(Of<Metadata>) {
  return std::tuple{Member{"tags", &Metadata::tags}, Member{"properties", &Metadata::properties},
                    Member{"sensitive", &Metadata::sensitive}};
}

std::optional<std::string_view> property_of(const std::optional<Metadata>& metadata,
                                            std::string_view name);

// `over` wins, key by key.
std::optional<Metadata> merge(const std::optional<Metadata>& under,
                              const std::optional<Metadata>& over);

// Both treat absent metadata as empty.
Metadata with_version_property(const std::optional<Metadata>& metadata, int32_t version);
Metadata without_version_property(const std::optional<Metadata>& metadata);

}  // namespace tenet::api
