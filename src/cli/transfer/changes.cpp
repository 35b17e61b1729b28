#include "cli/transfer/changes.h"

#include <ranges>

#include "registry/transfer/reference_order.h"

namespace tenet::cli {
namespace {

using registry::Item;
using registry::VersionItem;
using registry::VersionName;

const VersionItem* find(const Inventory& inventory, const VersionName& name) {
  const auto found = inventory.versions.find(name);
  return found == inventory.versions.end() ? nullptr : &found->second;
}

// Each comes after those of them that it refers to.
template <class IsWanted>
std::vector<const VersionItem*> in_reference_order(const Inventory& inventory,
                                                   const IsWanted& is_wanted) {
  const auto targets_of = [&](const VersionName& name) -> std::optional<std::vector<VersionName>> {
    const VersionItem* version = find(inventory, name);
    if (version == nullptr || !is_wanted(*version)) return std::nullopt;
    return version->targets();
  };
  registry::ReferenceOrder order;
  std::deque<VersionName> names;
  for (const auto& [name, version] : inventory.versions) {
    if (is_wanted(version)) order.add(name, targets_of, names);
  }
  std::vector<const VersionItem*> versions;
  versions.reserve(names.size());
  for (const VersionName& name : names) versions.push_back(find(inventory, name));
  return versions;
}

void add_versions(const Inventory& before, const Inventory& after, std::vector<Item>& items) {
  const auto has_changed = [&](const VersionItem& version) {
    const VersionItem* old = find(before, version.name);
    return old == nullptr || old->id != version.id || old->deleted != version.deleted ||
           old->body->json() != version.body->json();
  };
  for (const VersionItem* version : in_reference_order(after, has_changed))
    items.emplace_back(*version);
}

// They go last, so that an ID that moves to another version is served throughout; unless a
// version's number is used again, and must be freed first.
void add_erasures(const Inventory& before, const Inventory& after, std::vector<Item>& items) {
  const auto is_gone = [&](const VersionItem& old) {
    const VersionItem* now = find(after, old.name);
    return now == nullptr || now->id != old.id;
  };
  const std::vector<const VersionItem*> gone = in_reference_order(before, is_gone);
  std::vector<Item> erasures;
  bool frees_a_number = false;
  for (const VersionItem* old : std::views::reverse(gone)) {
    erasures.emplace_back(registry::EraseItem{old->name, old->id});
    frees_a_number |= find(after, old->name) != nullptr;
  }
  items.insert(frees_a_number ? items.begin() : items.end(), erasures.begin(), erasures.end());
}

void add_entries(const Inventory& before, const Inventory& after, Removals removals,
                 std::vector<Item>& items) {
  for (const auto& [key, json] : before.entries) {
    // A context that the source has deleted stays, with its IDs.
    if (removals == Removals::included && !after.entries.contains(key) &&
        !is_top_level(key.second) && key.first != "context") {
      items.emplace_back(registry::Entry{key.first, key.second});
    }
  }
  const auto has_changed = [&](const Inventory::EntryKey& key) {
    const auto now = after.entries.find(key);
    const auto old = before.entries.find(key);
    return now != after.entries.end() &&
           (old == before.entries.end() || old->second != now->second);
  };
  for (const auto& [key, json] : after.entries) {
    // The default context may have seemed the same only because it inherits what now changes.
    const bool inherits_a_change =
        key.second.empty() &&
        has_changed({key.first, std::string(registry::SubjectName::global().text())});
    if (has_changed(key) || inherits_a_change)
      items.emplace_back(registry::Entry{key.first, key.second, json});
  }
}

}  // namespace

std::vector<Item> changes_between(const Inventory& before, const Inventory& after,
                                  Removals removals) {
  std::vector<Item> items;
  add_versions(before, after, items);
  if (removals == Removals::included) add_erasures(before, after, items);
  add_entries(before, after, removals, items);
  return items;
}

}  // namespace tenet::cli
