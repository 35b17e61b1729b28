// The choice of rules by kind, and the rules for single values.
#include "jsonschema/diff/comparison.h"

namespace tenet::jsonschema {
namespace {

int order(uint64_t a, uint64_t b) { return a < b ? -1 : a > b ? 1 : 0; }
int order(const Numeric& a, const Numeric& b) { return compare(a, b); }

// Numbers that one double cannot tell apart are compared digit by digit.
size_t digit_steps(const NumberRules& rules) {
  size_t digits = 0;
  for (const auto* limit :
       {&rules.minimum, &rules.maximum, &rules.exclusive_minimum, &rules.exclusive_maximum}) {
    if (*limit) digits += (*limit)->text.size();
  }
  return digits / 4;
}

enum class Side { min, max };

template <class T>
void compare_bound(const Comparison& pair, const std::optional<T>& written,
                   const std::optional<T>& read, const Bound& bound, Side side) {
  if (!read) return;
  if (!written) {
    pair.refuse({bound.added, "adds a limit"}, {bound.keyword});
  } else if (side == Side::min && order(*read, *written) > 0) {
    pair.refuse({bound.tightened, "raises a lower limit"}, {bound.keyword});
  } else if (side == Side::max && order(*read, *written) < 0) {
    pair.refuse({bound.tightened, "lowers an upper limit"}, {bound.keyword});
  }
}

void compare_multiples(const Comparison& pair, const std::optional<Numeric>& written,
                       const std::optional<Numeric>& read) {
  const Place place{"multipleOf"};
  if (!read) return;
  if (!written) return pair.refuse({"MULTIPLE_OF_ADDED", "adds a divisor"}, place);
  if (!pair.spend(division_steps(written->text, read->text) +
                  division_steps(read->text, written->text)))
    return;
  if (is_multiple(written->text, read->text)) return;
  const bool expanded = is_multiple(read->text, written->text);
  pair.refuse({expanded ? "MULTIPLE_OF_EXPANDED" : "MULTIPLE_OF_CHANGED",
               "has a divisor that fits fewer numbers"},
              place);
}

bool includes(const ValueSet& all, const ValueSet& some, Budget& budget) {
  return std::ranges::all_of(some.entries, [&](const ValueSet::Entry& entry) {
    return all.contains(ValueInstance(*entry.value), budget);
  });
}

void compare_values(const Comparison& pair) {
  const GeneralRules& written = *pair.writer.node->general;
  const GeneralRules& read = *pair.reader.node->general;
  Budget& budget = pair.inquiry.budget;
  if (pair.writer.kind == Kind::constant) {
    if (includes(*read.constant, *written.constant, budget)) return;
    return pair.refuse({"ENUM_ARRAY_CHANGED", "has another constant"}, {"const"});
  }
  if (includes(*read.enumeration, *written.enumeration, budget)) return;
  const bool narrowed = includes(*written.enumeration, *read.enumeration, budget);
  pair.refuse({narrowed ? "ENUM_ARRAY_NARROWED" : "ENUM_ARRAY_CHANGED", "lacks some of the values"},
              {"enum"});
}

void compare_negations(const Comparison& pair) {
  const Term& written = *pair.writer.node->general->negation->term;
  const Term& read = *pair.reader.node->general->negation->term;
  if (pair.inquiry.accepts(read, written)) return;
  pair.refuse({"NOT_TYPE_EXTENDED", "rules out more values"}, {"not"});
}

bool is_connect_bytes(const Term& term) {
  const json::Value* type = term.annotation("connect.type");
  return type != nullptr && type->if_string() && *type->if_string() == "bytes";
}

void compare_different_kinds(const Comparison& pair) {
  if (pair.writer.kind == Kind::never || pair.reader.kind == Kind::empty) return;
  if (!pair.spend(pair.writer.node->key_count() / 4 + pair.reader.node->key_count() / 4)) return;
  // Confluent quirk: Kafka Connect once changed how it declares decimals.
  if (is_connect_bytes(pair.writer) && is_connect_bytes(pair.reader)) return;
  if (pair.writer.is_combined() != pair.reader.is_combined() && accept_through_member(pair)) return;
  pair.refuse({"TYPE_CHANGED", "has another type"});
}

// Only a stored schema can have a reference that leads nowhere.
void compare_unresolved(const Comparison& pair) {
  const Link* written = pair.writer.link;
  const Link* read = pair.reader.link;
  if (written && read && (written->text == read->text || (written->target && read->target))) return;
  if (pair.writer.kind == Kind::never || pair.reader.kind == Kind::empty) return;
  pair.refuse({"REFERENCE_UNRESOLVED", "differs where a $ref leads to no schema"});
}

void compare_remainder(const Comparison& pair, const RemainderRule& rule, const Node* written,
                       const Node* read) {
  if (read == nullptr || (written && written->is_false())) return;
  const Place place{rule.keyword};
  if (written && !read->is_false()) {
    pair.inquiry.require(*written->term, *read->term, place);
  } else if (!rule.waived_if_lenient || pair.inquiry.policy != Policy::lenient) {
    pair.refuse(read->is_false() ? Fault{rule.removed, "forbids entries that it does not list"}
                                 : Fault{rule.narrowed, "restricts entries that it does not list"},
                place);
  }
}

}  // namespace

void compare(const Comparison& pair) {
  if (pair.writer.link || pair.reader.link) return compare_unresolved(pair);
  if (pair.inquiry.rigor == Rigor::meaning) {
    if (const auto accepted = verdict_by_meaning(pair)) {
      if (!*accepted) pair.refuse({"TYPE_NARROWED", "allows fewer values"});
      return;
    }
  }
  if (pair.writer.is_combined() && pair.reader.is_combined()) return compare_combinations(pair);
  if (pair.writer.kind != pair.reader.kind) return compare_different_kinds(pair);
  switch (pair.writer.kind) {
    case Kind::string: return compare_strings(pair);
    case Kind::number: return compare_numbers(pair);
    case Kind::array: return compare_arrays(pair);
    case Kind::object: return compare_objects(pair);
    case Kind::constant:
    case Kind::enumeration: return compare_values(pair);
    case Kind::negation: return compare_negations(pair);
    case Kind::conditional: return compare_conditionals(pair);
    default: return;
  }
}

void compare_counts(const Comparison& pair, const CountRange& written, const CountRange& read,
                    const Bound& min, const Bound& max) {
  compare_bound(pair, written.max, read.max, max, Side::max);
  compare_bound(pair, written.min, read.min, min, Side::min);
}

void compare_strings(const Comparison& pair) {
  const StringRules& written = rules_in(pair.writer.node->strings);
  const StringRules& read = rules_in(pair.reader.node->strings);
  compare_counts(pair, written.length, read.length,
                 {"minLength", "MIN_LENGTH_ADDED", "MIN_LENGTH_INCREASED"},
                 {"maxLength", "MAX_LENGTH_ADDED", "MAX_LENGTH_DECREASED"});
  if (read.pattern == nullptr || !pair.spend(read.pattern->text().size() / 256)) return;
  if (written.pattern && written.pattern->text() == read.pattern->text()) return;
  if (pair.inquiry.rigor == Rigor::meaning &&
      !is_shown_narrower(written.pattern, *read.pattern, pair.inquiry.budget)) {
    return;
  }
  pair.refuse(written.pattern ? Fault{"PATTERN_CHANGED", "has another pattern"}
                              : Fault{"PATTERN_ADDED", "adds a pattern"},
              {"pattern"});
}

void compare_numbers(const Comparison& pair) {
  constexpr Bound exclusive_maximum{"exclusiveMaximum", "EXCLUSIVE_MAXIMUM_ADDED",
                                    "EXCLUSIVE_MAXIMUM_DECREASED"};
  constexpr Bound exclusive_minimum{"exclusiveMinimum", "EXCLUSIVE_MINIMUM_ADDED",
                                    "EXCLUSIVE_MINIMUM_INCREASED"};
  const NumberRules& written = rules_in(pair.writer.node->numbers);
  const NumberRules& read = rules_in(pair.reader.node->numbers);
  if (!pair.spend(digit_steps(written) + digit_steps(read))) return;
  compare_bound(pair, written.maximum, read.maximum,
                {"maximum", "MAXIMUM_ADDED", "MAXIMUM_DECREASED"}, Side::max);
  compare_bound(pair, written.minimum, read.minimum,
                {"minimum", "MINIMUM_ADDED", "MINIMUM_INCREASED"}, Side::min);
  compare_bound(pair, written.exclusive_maximum, read.exclusive_maximum, exclusive_maximum,
                Side::max);
  compare_bound(pair, written.exclusive_minimum, read.exclusive_minimum, exclusive_minimum,
                Side::min);
  compare_multiples(pair, written.multiple_of, read.multiple_of);
  if (pair.reader.integer && !pair.writer.integer) {
    pair.refuse({"TYPE_NARROWED", "allows only integers"});
  }

  if (!pair.is_stricter()) return;
  const auto compare_flag = [&](auto limit, auto excluded, const Bound& bound) {
    if (read.*excluded && !(written.*excluded) && read.*limit && written.*limit &&
        order(*(read.*limit), *(written.*limit)) == 0) {
      pair.refuse({bound.added, "excludes the limit itself"}, {bound.keyword});
    }
  };
  compare_flag(&NumberRules::maximum, &NumberRules::maximum_excluded, exclusive_maximum);
  compare_flag(&NumberRules::minimum, &NumberRules::minimum_excluded, exclusive_minimum);
}

bool Remainder::is_open() const {
  return !forbids_additional() && !additional_schema() &&
         (unevaluated == nullptr || unevaluated->term->kind == Kind::empty);
}

const Node* Remainder::schema() const {
  if (additional_schema()) return additional;
  return forbids_additional() || is_open() || unevaluated->is_false() ? nullptr : unevaluated;
}

void compare_remainders(const Comparison& pair, Remainder written, Remainder read,
                        const RemainderRule& additional, const RemainderRule& unevaluated) {
  // Confluent quirk: `additional*: true` counts as absent, but `{}` as a restriction.
  const auto unless_true = [](Remainder rest) {
    return rest.forbids_additional() ? rest.additional : rest.additional_schema();
  };
  compare_remainder(pair, additional, unless_true(written), unless_true(read));

  // Confluent quirk: adding `unevaluated*` is a restriction even if it allows everything.
  const auto unless_empty = [](const Node* node) {
    return node->term->kind == Kind::empty ? nullptr : node;
  };
  if (written.unevaluated && read.unevaluated) {
    written.unevaluated = unless_empty(written.unevaluated);
    read.unevaluated = unless_empty(read.unevaluated);
  }
  compare_remainder(pair, unevaluated, written.unevaluated, read.unevaluated);
}

}  // namespace tenet::jsonschema
