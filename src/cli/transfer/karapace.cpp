#include "cli/transfer/karapace.h"

#include "json/parse.h"

namespace tenet::cli {
namespace {

using registry::SubjectName;

// It gives no GUIDs and has no modes of subjects: asked for one, it answers with the registry's.
bool is_like_karapace(const Inventory& inventory) {
  const std::optional<api::Mode> top = inventory.mode_of({});
  size_t echoes = 0;
  for (const auto& [name, version] : inventory.versions) {
    const std::optional<api::Mode> own = inventory.mode_of(name.subject);
    if (version.guid || (own && own != top)) return false;
    echoes += own ? 1 : 0;
  }
  // A subject that was deleted while it was being read has no answer.
  return echoes > inventory.versions.size() / 2;
}

bool is_sorted_json_schema(const registry::Body& body) {
  if (body.attributes().format != Format::json) return false;
  const Result<json::Value> given = json::parse(body.text());
  if (!given) return false;
  json::Value sorted = *given;
  sorted.sort_keys();
  return sorted == *given;
}

}  // namespace

void adapt_if_karapace(Inventory& inventory) {
  if (!is_like_karapace(inventory)) return;
  // Copied, those modes would shield every subject from a later change of the registry's.
  for (const SubjectName& scope : inventory.scopes) {
    if (!scope.is_context()) inventory.put(entry_of(registry::PutMode{scope}));
  }
  // It stores a JSON Schema with its keys sorted, and so finds one whatever their order.
  std::map<SubjectName, bool> is_all_sorted;
  for (const auto& [name, version] : inventory.versions) {
    is_all_sorted.emplace(name.subject, true).first->second &= is_sorted_json_schema(*version.body);
  }
  for (const auto& [subject, is_sorted] : is_all_sorted) {
    if (!is_sorted) continue;
    api::Config config = inventory.config_of(subject).value_or(api::Config());
    config.normalize = true;
    inventory.put(entry_of(registry::PutConfig{subject, config}));
  }
}

}  // namespace tenet::cli
