#include "cli/transfer/inventory.h"

#include <mutex>

#include "api/association.h"
#include "cli/progress.h"
#include "cli/transfer/karapace.h"
#include "cli/transfer/parallel.h"
#include "cli/transfer/session.h"
#include "json/parse.h"

namespace tenet::cli {
namespace {

using client::Request;
using registry::SubjectName;
using registry::VersionItem;
using registry::VersionName;

// The only way in which this file makes a request.
Request get(std::string_view path) { return {"GET", path}; }

Request get_in(std::string_view path, const SubjectName& context) {
  return get(path).option("subjectPrefix", context.text()).flag("deleted", true);
}

// Confluent takes a limit over its cap, 1,000 unless set otherwise, as that cap.
constexpr size_t page_size = 1000;

class InventoryReader {
 public:
  explicit InventoryReader(const Registry& registry) : registry_(registry) {}

  Result<Inventory> read(const Inventory& earlier) {
    TENET_TRY(read_contexts());
    for (const SubjectName& context : contexts_) TENET_TRY(read_listings(context));
    progress_.clear();
    found_.scopes.insert(contexts_.begin(), contexts_.end());
    found_.scopes.insert(SubjectName::global());
    found_.scopes.insert(earlier.scopes.begin(), earlier.scopes.end());
    const std::vector<SubjectName> scopes(found_.scopes.begin(), found_.scopes.end());
    TENET_TRY(in_parallel("Reading subjects", scopes.size(),
                          [&](size_t i) { return read_scope(scopes[i]); }));
    adapt_if_karapace(found_);
    drop_clashing_versions();
    TENET_TRY(read_highest_ids());
    TENET_TRY(read_associations());
    return std::move(found_);
  }

 private:
  // Nothing if the registry has no such thing.
  template <class T>
  Result<std::optional<T>> ask(const Request& request) const {
    Result<json::Value> reply = registry_.json(request);
    if (!reply && means_absent(reply.error())) return std::nullopt;
    TENET_TRY(reply);
    if constexpr (std::is_same_v<T, json::Value>) {
      return std::optional(std::move(*reply));
    } else {
      return registry_.read<T>(*reply);
    }
  }

  // Pages until one brings nothing new, which copes with any cap, and with a registry that ignores
  // paging. False if there is no such route.
  template <class Take>
  Result<bool> for_each_listed(const Request& request, Take take) {
    std::set<size_t> seen;
    for (size_t offset = 0, known = 0;; known = seen.size()) {
      TENET_TRY(require_uninterrupted());
      Request paged = request;
      paged.query("offset", std::to_string(offset)).query("limit", std::to_string(page_size));
      Result<json::Value> page = registry_.json(paged);
      if (!page && offset == 0 && means_absent(page.error())) return false;
      TENET_TRY(page);
      if (page->if_array() == nullptr) {
        return fail(Code::bad_reply, "The reply to GET {} is not a list", *request.target());
      }
      for (const json::Value& item : *page->if_array()) {
        if (seen.insert(std::hash<std::string>()(json::to_text(item))).second)
          TENET_TRY(take(item));
      }
      if (seen.size() == known || page->if_array()->size() > page_size) return true;
      offset += page->if_array()->size();
    }
  }

  Status read_contexts() {
    TENET_TRY(for_each_listed(get("/contexts"), [&](const json::Value& item) -> Status {
      TENET_ASSIGN(const auto label, registry_.read<std::string>(item));
      TENET_ASSIGN(const SubjectName context, SubjectName::for_context(label));
      if (context == SubjectName::global()) return {};
      contexts_.insert(context);
      if (context.is_qualified()) found_.put(entry_of(registry::PutContext{context}));
      return {};
    }));
    return {};
  }

  Status read_listings(const SubjectName& context) {
    const auto take_subject = [&](const json::Value& item) {
      return registry_.read<std::string>(item).map(
          [&](const std::string& name) { found_.scopes.emplace(name); });
    };
    TENET_ASSIGN(const bool lists, for_each_listed(get_in("/subjects", context), take_subject));
    if (!lists)
      return fail(Code::bad_reply, "It is not a schema registry: it has no route /subjects");
    // An alias has a config but need have no versions, and no other listing names it.
    TENET_TRY(for_each_listed(get_in("/schemas", context).flag("aliases", true),
                              [&](const json::Value& item) {
                                std::vector<std::string> aliases;
                                std::ignore = api::read_member(item, "aliases", aliases);
                                for (const std::string& alias : aliases)
                                  found_.scopes.emplace(alias);
                                progress_.advance();
                                take_version(item);
                                return Status();
                              }));
    return {};
  }

  void take_version(const json::Value& item) {
    Result<VersionItem> version = VersionItem::from_json(item);
    if (!version) {
      found_.faults.push_back(
          fmt::format("{}: {}", excerpt(json::to_text(item), 80), version.error().message));
      return;
    }
    const VersionName name = version->name;
    if (item.find("deleted") == nullptr) lacks_deleted_flag_.insert(name.subject);
    found_.scopes.insert(name.subject);
    found_.versions.insert_or_assign(name, std::move(*version));
  }

  // This, and what it calls, runs on several threads.
  Status read_scope(const SubjectName& scope) {
    if (!scope.validate_as_scope()) return {};
    const auto request_for = [&](std::string_view path) {
      // What holds at the top is copied even where it is only the server's default.
      Request request = get(path).flag("defaultToGlobal", is_top_level(scope.text()));
      return scope.text().empty() ? request : request.segment(scope.text());
    };
    TENET_ASSIGN(const auto config, ask<api::Config>(request_for("/config")));
    TENET_ASSIGN(const auto mode_reply, ask<json::Value>(request_for("/mode")));
    std::optional<api::Mode> mode;
    if (mode_reply) TENET_TRY(api::read_member(*mode_reply, "mode", mode));
    {
      const std::lock_guard lock(mutex_);
      found_.put(entry_of(registry::PutConfig{scope, config}));
      found_.put(entry_of(registry::PutMode{scope, mode}));
    }
    // Asked for an alias's versions, a registry gives those of the subject that it stands for.
    if (scope.is_context() || (config && !config->alias.value_or("").empty())) return {};
    return read_versions(scope);
  }

  // The subject's own list checks the big listing, and stands in for it where there is none.
  Status read_versions(const SubjectName& subject) {
    const Request live_list = get("/subjects").segment(subject.text()).segment("versions");
    const Request full_list = Request(live_list).flag("deleted", true);
    TENET_ASSIGN(const auto unpaged, ask<std::set<int32_t>>(full_list));
    if (!unpaged || is_fully_known(subject, *unpaged)) return {};

    TENET_ASSIGN(const std::set<int32_t> all, numbers_in(full_list));
    for (const int32_t number : all) {
      if (const std::lock_guard lock(mutex_); found_.versions.contains({subject, number})) continue;
      TENET_ASSIGN(const auto item,
                   ask<json::Value>(Request(live_list).segment(number).flag("deleted", true)));
      const std::lock_guard lock(mutex_);
      if (item) take_version(*item);
    }
    if (const std::lock_guard lock(mutex_); !lacks_deleted_flag_.contains(subject)) return {};

    TENET_ASSIGN(const std::set<int32_t> live, numbers_in(live_list));
    const std::lock_guard lock(mutex_);
    for (const int32_t number : all) {
      const auto version = found_.versions.find({subject, number});
      if (version != found_.versions.end()) version->second.deleted = !live.contains(number);
    }
    return {};
  }

  bool is_fully_known(const SubjectName& subject, const std::set<int32_t>& numbers) {
    const std::lock_guard lock(mutex_);
    return !lacks_deleted_flag_.contains(subject) &&
           std::ranges::all_of(numbers, [&](int32_t number) {
             return found_.versions.contains({subject, number});
           });
  }

  Result<std::set<int32_t>> numbers_in(const Request& list) {
    std::set<int32_t> numbers;
    TENET_TRY(for_each_listed(list, [&](const json::Value& item) {
      return registry_.read<int32_t>(item).map([&](int32_t number) { numbers.insert(number); });
    }));
    return numbers;
  }

  void drop_clashing_versions() {
    std::map<registry::SchemaKey, const VersionItem*> first_holders;
    std::erase_if(found_.versions, [&](const auto& entry) {
      const VersionItem& version = entry.second;
      const VersionItem& first = *first_holders.emplace(version.key(), &version).first->second;
      if (first.body->json() == version.body->json()) return false;
      found_.faults.push_back(fmt::format("{} has the {} of {}, but another schema",
                                          describe(version.name), describe(version.key()),
                                          describe(first.name)));
      return true;
    });
  }

  // The highest ID that was issued may since have been deleted permanently.
  Status read_highest_ids() {
    for (const SubjectName& context : contexts_) found_.highest_ids[context] = 0;
    for (const auto& [name, version] : found_.versions) {
      int32_t& highest = found_.highest_ids[name.subject.context()];
      highest = std::max(highest, version.id);
    }
    for (auto& [context, highest] : found_.highest_ids) {
      if (highest == 0) continue;
      const Result<json::Value> reply = schema_by_id(registry_, {context, highest}, true);
      if (!reply && means_absent(reply.error())) continue;
      TENET_TRY(reply);
      int32_t stated = 0;
      TENET_TRY(api::read_member(*reply, "maxId", stated));
      highest = std::max(highest, stated);
    }
    return {};
  }

  Status read_associations() {
    const Request all =
        get("/associations/resources").segment(api::any_resource).segment(api::any_resource);
    TENET_TRY(for_each_listed(all, [&](const json::Value& item) -> Status {
      TENET_ASSIGN(auto association, registry_.read<api::Association>(item));
      found_.put(entry_of(registry::PutAssociation{
          std::make_shared<const api::Association>(std::move(association))}));
      return {};
    }));
    return {};
  }

  const Registry& registry_;
  Progress progress_{"Listing versions"};
  std::set<SubjectName> contexts_ = {SubjectName()};
  std::mutex mutex_;  // For the members below, while subjects are read.
  Inventory found_;
  std::set<SubjectName> lacks_deleted_flag_;
};

template <class T>
std::optional<T> value_in(const Inventory& inventory, const registry::Entry& named) {
  const auto found = inventory.entries.find({named.kind, named.name});
  if (found == inventory.entries.end()) return std::nullopt;
  return json::parse(found->second).and_then(api::read_as<T>).value();
}

}  // namespace

void Inventory::put(registry::Entry entry) {
  EntryKey key(std::move(entry.kind), std::move(entry.name));
  if (entry.json) {
    entries.insert_or_assign(std::move(key), std::move(*entry.json));
  } else {
    entries.erase(key);
  }
}

std::optional<api::Config> Inventory::config_of(const SubjectName& scope) const {
  return value_in<api::Config>(*this, entry_of(registry::PutConfig{scope}));
}

std::optional<api::Mode> Inventory::mode_of(const SubjectName& scope) const {
  return value_in<api::Mode>(*this, entry_of(registry::PutMode{scope}));
}

bool is_top_level(std::string_view scope) {
  return scope.empty() || SubjectName::global() == scope;
}

Result<Inventory> read_inventory(const Registry& registry, const Inventory& earlier) {
  return InventoryReader(registry).read(earlier).map_error([&](const Error& error) {
    return Error{error.code, fmt::format("Cannot read {}: {}", registry.url(), error.message)};
  });
}

Result<json::Value> schema_by_id(const Registry& registry, const registry::SchemaKey& key,
                                 bool with_highest_id) {
  return registry.json(get("/schemas/ids")
                           .segment(key.id)
                           .option("subject", key.context.text())
                           .flag("fetchMaxId", with_highest_id));
}

// 422 is how a registry with no contexts refuses `:.__GLOBAL:`, and how Tenet refuses what is
// disabled.
bool means_absent(const Error& error) {
  const int status = http_status(error.code);
  return status == 404 || status == 405 || status == 422 || status == 501;
}

}  // namespace tenet::cli
