#include "jsonschema/diff/comparison.h"

namespace tenet::jsonschema {
namespace {

Remainder remainder_of(const ArrayRules& rules) {
  // Confluent quirk: `additionalItems` means nothing beside one schema for all items, but only
  // `false` is ignored there.
  const bool ignored = rules.items && rules.additional && rules.additional->is_false();
  return {ignored ? nullptr : rules.additional, rules.unevaluated};
}

void compare_removed_position(const Comparison& pair, const Node& written, Remainder rest,
                              Place place) {
  if (rest.is_open()) return;
  if (const Node* cover = rest.schema()) {
    if (pair.inquiry.require(*written.term, *cover->term, place)) return;
    pair.refuse({"ITEM_REMOVED_NOT_COVERED_BY_PARTIALLY_OPEN_CONTENT_MODEL",
                 "drops a position, and its schema for further items does not fit it"},
                place);
  } else if (!written.is_false()) {
    pair.refuse(
        {"ITEM_REMOVED_FROM_CLOSED_CONTENT_MODEL", "drops a position and forbids further items"},
        place);
  }
}

void compare_added_position(const Comparison& pair, Remainder rest, const Node& read, Place place) {
  if (rest.is_open()) {
    if (read.term->kind == Kind::empty) return;
    pair.refuse(
        {"ITEM_ADDED_TO_OPEN_CONTENT_MODEL", "restricts a position that could hold anything"},
        place);
  } else if (const Node* cover = rest.schema()) {
    if (pair.inquiry.require(*cover->term, *read.term, place)) return;
    pair.refuse({"ITEM_ADDED_NOT_COVERED_BY_PARTIALLY_OPEN_CONTENT_MODEL",
                 "adds a position that allows less than further items could hold"},
                place);
  }
}

void compare_positions(const Comparison& pair, const ArrayRules& written, const ArrayRules& read) {
  const size_t count = std::max(written.positions.size(), read.positions.size());
  for (size_t i = 0; i < count && pair.spend(); ++i) {
    // Confluent quirk: the path says `items` for `prefixItems` too.
    const Place place{.keyword = "items", .index = i};
    if (i >= read.positions.size()) {
      compare_removed_position(pair, *written.positions[i], remainder_of(read), place);
    } else if (i >= written.positions.size()) {
      compare_added_position(pair, remainder_of(written), *read.positions[i], place);
    } else {
      pair.inquiry.require(*written.positions[i]->term, *read.positions[i]->term, place);
    }
  }
}

}  // namespace

void compare_arrays(const Comparison& pair) {
  const ArrayRules& written = rules_in(pair.writer.node->arrays);
  const ArrayRules& read = rules_in(pair.reader.node->arrays);
  if (read.items && written.items) {
    pair.inquiry.require(*written.items->term, *read.items->term, {"items"});
  } else if (read.items) {
    pair.refuse({"SCHEMA_ADDED", "adds a schema for the items"}, {"items"});
  }
  compare_positions(pair, written, read);
  compare_remainders(
      pair, remainder_of(written), remainder_of(read),
      {"additionalItems", "ADDITIONAL_ITEMS_REMOVED", "ADDITIONAL_ITEMS_NARROWED", false},
      {"unevaluatedItems", "UNEVALUATED_ITEMS_REMOVED", "UNEVALUATED_ITEMS_NARROWED", false});
  compare_counts(pair, written.size, read.size,
                 {"minItems", "MIN_ITEMS_ADDED", "MIN_ITEMS_INCREASED"},
                 {"maxItems", "MAX_ITEMS_ADDED", "MAX_ITEMS_DECREASED"});
  if (read.unique && !written.unique) {
    pair.refuse({"UNIQUE_ITEMS_ADDED", "forbids repeated items"}, {"uniqueItems"});
  }
  compare_counts(pair, written.contained, read.contained,
                 {"minContains", "MIN_CONTAINS_ADDED", "MIN_CONTAINS_INCREASED"},
                 {"maxContains", "MAX_CONTAINS_ADDED", "MAX_CONTAINS_DECREASED"});
  if (pair.is_stricter()) compare_contains(pair);
}

}  // namespace tenet::jsonschema
