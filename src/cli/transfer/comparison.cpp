#include "cli/transfer/comparison.h"

#include <mutex>

#include "cli/transfer/parallel.h"

namespace tenet::cli {
namespace {

using registry::Body;
using registry::VersionItem;

constexpr std::string_view missing = "(missing)";

// Two texts, from a little before where they part.
std::pair<std::string, std::string> around_difference(std::string_view ours,
                                                      std::string_view theirs) {
  constexpr size_t lead_bytes = 20;
  constexpr size_t shown_bytes = 70;
  const size_t same = std::ranges::mismatch(ours, theirs).in1 - ours.begin();
  const size_t skipped = std::max(ours.size(), theirs.size()) <= shown_bytes
                             ? 0
                             : utf8_prefix(ours, same - std::min(same, lead_bytes)).size();
  const auto part = [&](std::string_view text) {
    return (skipped > 0 ? "..." : "") + excerpt(text.substr(skipped), shown_bytes);
  };
  return {part(ours), part(theirs)};
}

std::string describe_entry(const Inventory::EntryKey& key) {
  if (key.first == "context" || key.first == "association") return key.first + " " + key.second;
  return key.second.empty() ? "the registry's " + key.first
                            : fmt::format("{} of '{}'", key.first, key.second);
}

// Tenet answers with the level in force where a config sets none.
bool differs_only_by_inheriting(const Inventory& expected, const Inventory& found,
                                std::string_view name) {
  const registry::SubjectName scope(name);
  std::optional<api::Config> answered = found.config_of(scope);
  if (answered) answered->level.reset();
  return answered == expected.config_of(scope);
}

class Comparer {
 public:
  Comparer(const Registry& source, const Registry& target) : source_(source), target_(target) {}

  Result<Comparison> run(const Inventory& expected) {
    TENET_ASSIGN(const Inventory found, read_inventory(target_, expected));
    std::vector<const VersionItem*> versions;
    std::map<registry::SchemaKey, const VersionItem*> first_holders;
    for (const auto& [name, version] : expected.versions) {
      versions.push_back(&version);
      first_holders.emplace(version.key(), &version);
    }
    const auto compare = [&](size_t i) -> Status {
      const VersionItem& version = *versions[i];
      TENET_TRY(compare_version(version, found));
      return first_holders.at(version.key()) == &version ? compare_id(version) : Status();
    };
    TENET_TRY(in_parallel("Comparing", versions.size(), compare));
    std::ranges::stable_sort(result_.differences, {}, &Difference::what);
    for (const auto& [name, version] : found.versions) {
      if (!expected.versions.contains(name)) note(describe(name), "", describe(version.key()));
    }
    compare_entries(expected, found);
    for (const std::string& fault : expected.faults)
      note("a version that cannot be copied", fault, missing);
    return std::move(result_);
  }

 private:
  Status compare_version(const VersionItem& ours, const Inventory& found) {
    const std::string what = describe(ours.name);
    const auto held = found.versions.find(ours.name);
    if (held == found.versions.end()) {
      note(what, describe(ours.key()), missing);
      return {};
    }
    const VersionItem& theirs = held->second;
    const auto presence = [](const VersionItem& it) {
      return it.deleted ? "deleted" : "not deleted";
    };
    note_if_different(what, describe(ours.key()), describe(theirs.key()));
    if (ours.deleted != theirs.deleted) note(what, presence(ours), presence(theirs), true);
    TENET_ASSIGN(const bool is_reformatted, compare_content(what, ours, theirs));
    const std::lock_guard lock(mutex_);
    result_.reformatted += is_reformatted ? 1 : 0;
    return {};
  }

  // What a consumer asks. A registry's index of IDs can disagree with its versions.
  Status compare_id(const VersionItem& holder) {
    const std::string what = describe(holder.key());
    TENET_ASSIGN(const Result<VersionItem> ours, answer_for_id(source_, holder));
    TENET_ASSIGN(const Result<VersionItem> theirs, answer_for_id(target_, holder));
    if (ours && theirs) return compare_content(what, *ours, *theirs).map([](bool) {});
    const auto outcome = [](const Result<VersionItem>& answer) {
      return answer ? "a schema" : fmt::format("error {}", static_cast<int>(answer.error().code));
    };
    note_if_different(what, outcome(ours), outcome(theirs));
    return {};
  }

  // The outer failure is that of a registry that gave no answer.
  static Result<Result<VersionItem>> answer_for_id(const Registry& registry,
                                                   const VersionItem& holder) {
    Result<json::Value> reply = schema_by_id(registry, holder.key());
    if (!reply && !means_absent(reply.error())) return Failure(std::move(reply.error()));
    if (!reply) return Result<Result<VersionItem>>(tl::in_place, Failure(std::move(reply.error())));
    if (reply->if_object() != nullptr) {
      reply->set("subject", std::string(holder.name.subject.text()));
      reply->set("version", json::Number{std::to_string(holder.name.number)});
      reply->set("id", json::Number{std::to_string(holder.id)});
    }
    return Result<Result<VersionItem>>(tl::in_place, VersionItem::from_json(*reply));
  }

  // Returns whether the two differ only in spelling.
  Result<bool> compare_content(const std::string& what, const VersionItem& ours,
                               const VersionItem& theirs) {
    if (ours.guid)
      note_if_different(what, "GUID " + ours.guid->text(),
                        "GUID " + theirs.guid.value_or(Guid()).text());
    if (ours.body->json() == theirs.body->json()) return false;
    if (!ours.guid) {
      TENET_ASSIGN(const bool is_found, target_finds(ours, *theirs.body));
      if (is_found) return true;
    }
    const bool in_text = ours.body->attributes() == theirs.body->attributes();
    const auto [left, right] = in_text ? around_difference(ours.body->text(), theirs.body->text())
                                       : around_difference(ours.body->json(), theirs.body->json());
    note(what, left, right);
    return false;
  }

  Result<bool> target_finds(const VersionItem& ours, const Body& stored) const {
    client::Request lookup("POST", "/subjects");
    lookup.segment(ours.name.subject.text()).flag("deleted", true).with_body(ours.body->json());
    const Result<json::Value> reply = target_.json(lookup);
    if (!reply && means_absent(reply.error())) return false;
    TENET_TRY(reply);
    const Result<VersionItem> match = VersionItem::from_json(*reply);
    return match && match->body->json() == stored.json();
  }

  void compare_entries(const Inventory& expected, const Inventory& found) {
    for (const auto& [key, json] : expected.entries) {
      const auto held = found.entries.find(key);
      if (held != found.entries.end() && held->second == json) continue;
      if (key.first == "config" && differs_only_by_inheriting(expected, found, key.second))
        continue;
      const auto [left, right] =
          around_difference(json, held != found.entries.end() ? held->second : missing);
      note(describe_entry(key), left, right, true);
    }
    for (const auto& [key, json] : found.entries) {
      if (!is_top_level(key.second) && !expected.entries.contains(key))
        note(describe_entry(key), "", excerpt(json));
    }
  }

  void note_if_different(const std::string& what, std::string_view ours, std::string_view theirs) {
    if (ours != theirs) note(what, ours, theirs);
  }

  void note(std::string what, std::string_view ours, std::string_view theirs,
            bool is_setting = false) {
    const std::lock_guard lock(mutex_);
    result_.differences.push_back(
        {std::move(what), std::string(ours), std::string(theirs), is_setting});
  }

  const Registry& source_;
  const Registry& target_;
  std::mutex mutex_;
  Comparison result_;
};

}  // namespace

Result<Comparison> compare_registries(const Registry& source, const Inventory& expected,
                                      const Registry& target) {
  return Comparer(source, target).run(expected);
}

}  // namespace tenet::cli
