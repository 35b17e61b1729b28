#include "explain/differences.h"

#include <algorithm>
#include <cctype>
#include <iterator>

#include "api/content.h"
#include "explain/guide.h"

namespace tenet::explain {
namespace {

using ChangeKind = Change::Kind;

// From a little before the first difference, on one line.
std::string around(std::string_view text, size_t offset) {
  constexpr size_t lead = 16;
  constexpr size_t length = 60;
  const size_t start = utf8_prefix(text, offset - std::min(offset, lead)).size();
  std::string part = excerpt(text.substr(start), length);
  std::ranges::replace(part, '\n', ' ');
  return part;
}

Change text_change(std::string_view before, std::string_view after) {
  const auto offset =
      static_cast<size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  Change change{ChangeKind::text, "", around(before, offset), around(after, offset)};
  change.message = fmt::format("The text has `{}` in place of `{}`.", change.after, change.before);
  return change;
}

std::string describe(const Reference& reference) {
  return fmt::format("version {} of `{}`", reference.version, excerpt(reference.subject));
}

void compare_references(const std::vector<Reference>& before, const std::vector<Reference>& after,
                        std::vector<Change>& changes) {
  const size_t earlier = changes.size();
  const auto add = [&](const Reference* was, const Reference* is, const std::string& what) {
    const auto brief = [](const Reference* reference) {
      return reference ? fmt::format("{}/{}", reference->subject, reference->version) : "";
    };
    changes.push_back(
        {ChangeKind::reference, "", brief(was), brief(is),
         fmt::format("The reference `{}` {}.", excerpt((is ? is : was)->name), what)});
  };
  for (const Reference& is : after) {
    const auto was = std::ranges::find(before, is.name, &Reference::name);
    if (was == before.end()) {
      add(nullptr, &is, "is added, to " + describe(is));
    } else if (*was != is) {
      add(&*was, &is, fmt::format("is to {}, not {}", describe(is), describe(*was)));
    }
  }
  for (const Reference& was : before) {
    if (std::ranges::find(after, was.name, &Reference::name) != after.end()) continue;
    add(&was, nullptr, fmt::format("to {} is removed", describe(was)));
  }
  if (changes.size() == earlier && before != after) {
    changes.push_back(
        {.kind = ChangeKind::reference, .message = "The references are in another order."});
  }
}

// Names no value, since some are marked as sensitive.
void compare_metadata(const api::Attributes& before, const api::Attributes& after,
                      std::vector<Change>& changes) {
  const auto add = [&](std::string message) {
    changes.push_back({.kind = ChangeKind::metadata, .message = std::move(message)});
  };
  const api::Metadata was = before.metadata.value_or(api::Metadata());
  const api::Metadata is = after.metadata.value_or(api::Metadata());
  for (const auto& [name, value] : is.properties) {
    const auto old = was.properties.find(name);
    if (old != was.properties.end() && old->second == value) continue;
    add(fmt::format("The metadata property `{}` {}.", excerpt(name),
                    old == was.properties.end() ? "is added" : "has another value"));
  }
  for (const auto& [name, value] : was.properties) {
    if (is.properties.contains(name)) continue;
    add(fmt::format("The metadata property `{}` is removed.", excerpt(name)));
  }
  if (was.tags != is.tags) add("The metadata has other tags.");
  if (was.sensitive != is.sensitive) add("The metadata marks other properties as sensitive.");
  if (was == is && before.metadata != after.metadata) add("Only one has metadata, which is empty.");
  if (before.rule_set != after.rule_set) add("The rules differ.");
}

}  // namespace

Result<std::vector<Change>> differences(const Operand& before, const Operand& after,
                                        Budget& budget) {
  if (before.format != after.format) {
    const std::string was(api::name_of(before.format));
    const std::string is(api::name_of(after.format));
    return std::vector<Change>{
        {ChangeKind::format, "", was, is, fmt::format("The schema type is {}, not {}.", is, was)}};
  }
  const Guide& guide = guide_of(after.format);
  TENET_ASSIGN(const Structure was, guide.structure(*before.schema, budget));
  TENET_ASSIGN(const Structure is, guide.structure(*after.schema, budget));
  TENET_ASSIGN(std::vector<Change> changes, changes_between(was, is, budget));

  const std::string old_text = before.schema->canonical_text();
  const std::string new_text = after.schema->canonical_text();
  if (old_text == new_text) return changes;
  const std::string old_normal = before.schema->normalized_text().value_or(old_text);
  const std::string new_normal = after.schema->normalized_text().value_or(new_text);
  if (old_normal == new_normal) {
    changes.push_back(
        {.kind = ChangeKind::spelling, .message = "The two texts are the same once normalised."});
  } else if (changes.empty()) {
    changes.push_back(text_change(old_normal, new_normal));
  }
  return changes;
}

void add_differences(const api::Attributes& before, const api::Attributes& after,
                     std::vector<Change>& changes) {
  compare_references(before.references, after.references, changes);
  compare_metadata(before, after, changes);
}

size_t weight_of(const Change& change) {
  switch (change.kind) {
    case ChangeKind::format: return 100'000;
    case ChangeKind::added:
    case ChangeKind::removed:
    case ChangeKind::renamed:
    case ChangeKind::retyped: return 20;
    case ChangeKind::required:
    case ChangeKind::default_value:
    case ChangeKind::symbols:
    case ChangeKind::reference: return 10;
    case ChangeKind::spelling:
    case ChangeKind::deleted: return 1;
    default: return 2;
  }
}

Vocabulary::Vocabulary(std::string_view text) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c > 127; };
  for (const auto* end = text.begin(); end != text.end();) {
    const auto* start = std::find_if(end, text.end(), in_word);
    end = std::find_if_not(start, text.end(), in_word);
    hashes_.push_back(std::hash<std::string_view>()({start, end}));
  }
  std::ranges::sort(hashes_);
  hashes_.erase(std::unique(hashes_.begin(), hashes_.end()), hashes_.end());
}

size_t Vocabulary::distance_to(const Vocabulary& other) const {
  std::vector<size_t> unshared;
  std::ranges::set_symmetric_difference(hashes_, other.hashes_, std::back_inserter(unshared));
  return unshared.size();
}

}  // namespace tenet::explain
