// What a Confluent-compatible registry holds, as its API answers. Reading one sends only GET
// requests.
#pragma once

#include <map>
#include <set>

#include "cli/registry_options.h"
#include "registry/transfer/item.h"

namespace tenet::cli {

struct Inventory {
  using EntryKey = std::pair<std::string, std::string>;  // Kind and name.

  std::map<registry::VersionName, registry::VersionItem> versions;
  // Contexts, config, modes and associations, as the JSON of their entries.
  std::map<EntryKey, std::string> entries;
  // Every subject and context that was asked for its config and mode.
  std::set<registry::SubjectName> scopes;
  std::map<registry::SubjectName, int32_t> highest_ids;
  // Versions that no registry could hold beside the others, each with the reason.
  std::vector<std::string> faults;

  void put(registry::Entry entry);
  // Each is absent if the registry gave none.
  [[nodiscard]] std::optional<api::Config> config_of(const registry::SubjectName& scope) const;
  [[nodiscard]] std::optional<api::Mode> mode_of(const registry::SubjectName& scope) const;
};

// A registry has a config and a mode for these scopes whether they are set or not.
bool is_top_level(std::string_view scope);

// `earlier` is what the registry is expected to hold. Whatever that has and the listings lack is
// asked for by name, since a listing that is paged while others write can skip things.
Result<Inventory> read_inventory(const Registry& registry, const Inventory& earlier);

// The answer to `GET /schemas/ids/{id}`, or the registry's refusal.
Result<json::Value> schema_by_id(const Registry& registry, const registry::SchemaKey& key,
                                 bool with_highest_id = false);

// Whether the registry has said that there is no such thing, or no such route.
bool means_absent(const Error& error);

}  // namespace tenet::cli
