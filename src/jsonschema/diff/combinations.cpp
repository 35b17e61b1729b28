// allOf, anyOf and oneOf.
#include <unordered_map>

#include "jsonschema/diff/comparison.h"

namespace tenet::jsonschema {
namespace {

constexpr size_t none = SIZE_MAX;

// Gives each of `left_count` vertices a partner of its own among `right_count`, by augmenting
// paths. Edges are costly and asked for only as needed: members mostly keep their order, so the
// first guess is mostly right.
template <class HasEdge>
class Matching {
 public:
  Matching(size_t right_count, HasEdge has_edge, Budget& budget)
      : has_edge_(has_edge), budget_(budget), partner_(right_count, none) {}

  // `likely_partner()` is asked for a second guess, and may give `none`.
  template <class Guess>
  bool add(size_t left, Guess likely_partner) {
    const auto take = [&](size_t right) {
      if (right == none || partner_[right] != none || !has_edge_(left, right)) return false;
      partner_[right] = left;
      guess_ = right + 1;
      return true;
    };
    for (size_t tried = 0; tried < partner_.size() && budget_.spend(); ++tried) {
      if (take((guess_ + tried) % partner_.size())) return true;
      if (tried == 0 && take(likely_partner())) return true;
    }
    return augment(left);
  }

 private:
  // Breadth first, so that a long path does not deepen the stack.
  bool augment(size_t start) {
    struct Visit {
      size_t left;
      size_t right;     // Its partner so far.
      size_t previous;  // The visit whose vertex wants that partner.
    };
    std::vector<Visit> visits{{start, none, none}};
    std::vector<bool> reached(partner_.size());
    for (size_t at = 0; at < visits.size() && budget_.spend(partner_.size()); ++at) {
      for (size_t right = 0; right < partner_.size(); ++right) {
        if (reached[right] || !has_edge_(visits[at].left, right)) continue;
        reached[right] = true;
        if (partner_[right] != none) {
          visits.push_back({partner_[right], right, at});
          continue;
        }
        for (size_t step = at; step != none; step = visits[step].previous) {
          partner_[std::exchange(right, visits[step].right)] = visits[step].left;
        }
        return true;
      }
    }
    return false;
  }

  HasEdge has_edge_;
  Budget& budget_;
  std::vector<size_t> partner_;
  size_t guess_ = 0;
};

// Finds a member that has moved, by its text.
class Lookalikes {
 public:
  Lookalikes(const std::vector<const Term*>& members, Budget& budget)
      : members_(members), budget_(budget) {}

  size_t find(const Term& wanted) {
    constexpr size_t few = 16;
    if (members_.size() <= few) return none;
    if (places_.empty()) {
      for (size_t i = 0; i < members_.size() && !budget_.used_up(); ++i) {
        places_.emplace(hash_of(*members_[i]), i);
      }
    }
    const auto found = places_.find(hash_of(wanted));
    return found == places_.end() ? none : found->second;
  }

 private:
  size_t hash_of(const Term& term) {
    constexpr size_t hashed_depth = 4;
    size_t cost = 0;
    const size_t hash = hash_value(ValueInstance(*term.node->source), cost, hashed_depth);
    return budget_.spend(cost) ? hash : 0;
  }

  const std::vector<const Term*>& members_;
  Budget& budget_;
  std::unordered_map<size_t, size_t> places_;
};

Place place_of_member(const Term& combination, size_t index) {
  if (combination.implied) return {};
  const Kind kind = combination.kind;
  return {.keyword = kind == Kind::all_of   ? "allOf"
                     : kind == Kind::any_of ? "anyOf"
                                            : "oneOf",
          .index = index};
}

// Every member of the smaller side needs a compatible member of its own on the other.
void match_members(const Comparison& pair) {
  const std::vector<const Term*>& written = pair.writer.members();
  const std::vector<const Term*>& read = pair.reader.members();
  Inquiry& inquiry = pair.inquiry;
  const bool from_writer = written.size() <= read.size();
  const auto [fewer, more] = std::minmax({written.size(), read.size()});
  const auto indexes = [&](size_t left, size_t right) {
    return from_writer ? std::pair(left, right) : std::pair(right, left);
  };
  Matching matching(
      more,
      [&](size_t left, size_t right) {
        const auto [w, r] = indexes(left, right);
        return inquiry.accepts(*written[w], *read[r]);
      },
      inquiry.budget);
  Lookalikes lookalikes(from_writer ? read : written, inquiry.budget);
  for (size_t left = 0; left < fewer; ++left) {
    const Term& member = *(from_writer ? written : read)[left];
    if (matching.add(left, [&] { return lookalikes.find(member); })) continue;
    for (size_t right = 0; inquiry.tracing() && right < more; ++right) {
      const auto [w, r] = indexes(left, right);
      if (inquiry.trace(*written[w], *read[r], place_of_member(pair.writer, w))) return;
    }
    return pair.refuse(
        {"COMBINED_TYPE_SUBSCHEMAS_CHANGED", "changes one of the combined schemas incompatibly"});
  }
}

bool keeps_or_widens_combinator(const Term& writer, const Term& reader) {
  const bool one_written = writer.written_members().size() == 1;
  const bool one_read = reader.written_members().size() == 1;
  return writer.kind == reader.kind || reader.kind == Kind::any_of ||
         (one_written && (one_read || reader.kind == Kind::one_of)) ||
         (one_read && writer.kind == Kind::all_of);
}

}  // namespace

void compare_combinations(const Comparison& pair) {
  const Term& writer = pair.writer;
  const Term& reader = pair.reader;
  if (!keeps_or_widens_combinator(writer, reader)) {
    return pair.refuse({"COMBINED_TYPE_CHANGED", "combines its schemas in another way"});
  }
  if (writer.members().size() < reader.members().size() && reader.kind == Kind::all_of) {
    pair.refuse({"PRODUCT_TYPE_EXTENDED", "has more schemas that must all hold"});
  } else if (writer.members().size() > reader.members().size() && writer.kind != Kind::all_of) {
    pair.refuse({"SUM_TYPE_NARROWED", "has fewer alternatives"});
  }
  match_members(pair);
}

bool accept_through_member(const Comparison& pair) {
  const bool in_reader = pair.reader.is_combined();
  const Term& combination = in_reader ? pair.reader : pair.writer;
  const bool one_is_enough = (combination.kind == Kind::all_of) != in_reader;
  if (!one_is_enough && combination.written_members().size() != 1) return false;

  const auto any_member = [&](auto test) {
    for (size_t i = 0; i < combination.members().size() && pair.spend(); ++i) {
      const Term& member = *combination.members()[i];
      if (test(in_reader ? pair.writer : member, in_reader ? member : pair.reader, i)) return true;
    }
    return false;
  };
  Inquiry& inquiry = pair.inquiry;
  if (any_member([&](const Term& w, const Term& r, size_t) { return inquiry.accepts(w, r); }))
    return true;
  return inquiry.tracing() && any_member([&](const Term& w, const Term& r, size_t i) {
           return inquiry.trace(w, r, place_of_member(combination, i));
         });
}

}  // namespace tenet::jsonschema
