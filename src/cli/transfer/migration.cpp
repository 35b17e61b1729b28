#include "cli/transfer/migration.h"

#include <algorithm>

#include "cli/progress.h"
#include "cli/transfer/changes.h"

namespace tenet::cli {
namespace {

using registry::Item;

// A source that has lost its data, or hides it from these credentials, must not empty the copy too.
Status require_not_wiped(const Inventory& before, const Inventory& now) {
  const auto is_deleted = [](const auto& entry) { return entry.second.deleted; };
  if (!now.versions.empty() || std::ranges::all_of(before.versions, is_deleted)) return {};
  return fail(Code::not_permitted,
              "The source now shows no schemas at all. What was copied from it is kept");
}

}  // namespace

Result<size_t> Migration::run_round() {
  const bool is_mirror = session_.start().is_mirror;
  std::optional<Inventory> of_target;
  if (!has_copied_ || (is_mirror && was_cut_short_)) {
    TENET_ASSIGN(of_target, read_inventory(target_, copied_));
  }
  const Inventory& before = of_target ? *of_target : copied_;
  // Otherwise `before` may hold things that never came from the source.
  const bool may_replace = is_mirror || has_copied_;
  TENET_ASSIGN(Inventory now, read_inventory(source_, may_replace ? before : copied_));
  if (may_replace) TENET_TRY(require_not_wiped(before, now));

  std::vector<Item> items;
  for (const auto& [context, highest] : now.highest_ids) {
    const auto known = copied_.highest_ids.find(context);
    if (known == copied_.highest_ids.end() || known->second < highest) {
      items.emplace_back(registry::IdsItem{context, highest});
    }
  }
  std::ranges::move(
      changes_between(before, now, may_replace ? Removals::included : Removals::left_out),
      std::back_inserter(items));
  was_cut_short_ = true;
  TENET_TRY(send(items, may_replace));
  was_cut_short_ = false;
  has_copied_ = true;
  copied_ = std::move(now);
  return items.size();
}

Status Migration::send(const std::vector<Item>& items, bool may_replace) {
  const auto lines = [&](const char* label) -> Lines {
    return [&items, label](const TakeLine& take) -> Status {
      Progress progress(label, items.size());
      std::string line;
      for (const Item& item : items) {
        line.clear();
        append_line(line, item);
        TENET_TRY(take(line));
        progress.advance();
      }
      return {};
    };
  };
  registry::ImportOptions options = options_;
  if (may_replace) {
    options.existing = registry::Existing::replace;
  } else {
    TENET_TRY(session_.check(lines("Checking"), options));
  }
  TENET_ASSIGN(const registry::ImportOutcome sent, session_.send(lines("Copying"), options));
  outcome_.versions += sent.versions;
  outcome_.changes += sent.changes;
  for (const auto& [context, id] : sent.next_ids) outcome_.next_ids[context] = id;
  return {};
}

}  // namespace tenet::cli
