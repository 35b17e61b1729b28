#include "jsonschema/term.h"

#include <unordered_map>

namespace tenet::jsonschema {
namespace {

using Terms = std::vector<const Term*>;

Kind kind_of(Types type) {
  switch (type) {
    case type_of(JsonKind::null): return Kind::null;
    case type_of(JsonKind::boolean): return Kind::boolean;
    case type_of(JsonKind::string): return Kind::string;
    case type_of(JsonKind::array): return Kind::array;
    case type_of(JsonKind::object): return Kind::object;
    default: return Kind::number;
  }
}

// Whether the term says no more than `{"type": ...}`.
bool is_bare_type(const Term& term) {
  const Node& node = *term.node;
  if (term.is_whole() && node.type_keyword && node.source->if_object()->size() > 1) return false;
  switch (term.kind) {
    case Kind::null:
    case Kind::boolean: return true;
    case Kind::number: return !node.numbers;
    case Kind::string: return !node.strings;
    case Kind::array: return !node.arrays;
    case Kind::object: return !node.objects;
    default: return false;
  }
}

// The JSON by which two members are told to be the same.
ValueInstance text_of(const Term& term) {
  const json::Value& source = *term.node->source;
  const bool stands_alone =
      !term.is_whole() || (source.if_object() && source.if_object()->size() == 1);
  if (stands_alone && term.kind == Kind::enumeration) return ValueInstance(*source.find("enum"));
  if (stands_alone && term.kind == Kind::constant) return ValueInstance(*source.find("const"));
  return ValueInstance(source);
}

void remove_repeats(Terms& members) {
  if (members.size() < 2) return;
  // Hashing to any depth would read nested combinations once for each level around them.
  constexpr size_t hashed_depth = 16;
  std::unordered_map<size_t, const Term*> firsts;
  std::erase_if(members, [&](const Term* term) {
    const bool bare = is_bare_type(*term);
    const ValueInstance source = text_of(*term);
    size_t cost = 0;
    const size_t hash = (bare ? 0 : hash_value(source, cost, hashed_depth)) * 64 +
                        static_cast<size_t>(term->kind) * 2 + (term->integer ? 1 : 0);
    const auto [first, is_new] = firsts.emplace(hash, term);
    if (is_new) return false;
    if (term == first->second) return true;
    if (bare) return is_bare_type(*first->second);
    return term->node != first->second->node && same_value(source, text_of(*first->second));
  });
}

class Builder {
 public:
  explicit Builder(std::deque<Term>& terms) : terms_(terms) {}

  // Recurses only into `allOf`, `anyOf` and `oneOf`, so no deeper than the JSON.
  const Term* term_of(const Node& node) {
    if (node.term != nullptr) return node.term;
    Terms parts;
    if (node.general) add_general_parts(node, parts);
    add_typed_parts(node, parts);
    if (node.general && is_conditional(node)) parts.push_back(&add(Kind::conditional, node));

    const Term* term = nullptr;
    if (parts.empty()) {
      term = &add(node.is_false() ? Kind::never : Kind::empty, node);
    } else {
      term = parts.size() == 1 ? parts.front() : &implied(Kind::all_of, node, std::move(parts));
    }
    // The nodes are still being built; they only refer to each other as constants.
    return const_cast<Node&>(node).term = term;
  }

  void resolve_references() {
    std::vector<Term*> chain;
    for (Term* start : references_) {
      const Term* end = start;
      while (end->resolved == nullptr) {
        Term* reference = chain.emplace_back(const_cast<Term*>(end));
        reference->resolved = reference;  // Ends a circle.
        if (end->link->target != nullptr) end = end->link->target->term;
      }
      end = end->resolved;
      for (Term* reference : chain) reference->resolved = end;
      chain.clear();
    }
  }

 private:
  Term& add(Kind kind, const Node& node) {
    Term& term = terms_.emplace_back(Term{&node, kind});
    if (kind == Kind::reference) {
      references_.push_back(&term);
    } else {
      term.resolved = &term;
    }
    return term;
  }

  Term& implied(Kind kind, const Node& node, Terms members) {
    Term& term = add(kind, node);
    term.implied = true;
    term.combined = std::make_unique<Term::Members>(Term::Members{std::move(members)});
    return term;
  }

  static bool is_conditional(const Node& node) {
    const GeneralRules& rules = *node.general;
    return rules.condition || (!node.dialect().is_modern() && (rules.then || rules.otherwise));
  }

  void add_general_parts(const Node& node, Terms& parts) {
    const GeneralRules& rules = *node.general;
    for (const Link& link : rules.links) {
      Term& term = add(Kind::reference, node);
      term.link = &link;
      parts.push_back(&term);
    }
    if (rules.enumeration) parts.push_back(&add(Kind::enumeration, node));
    if (rules.all_of) parts.push_back(combination(Kind::all_of, node, *rules.all_of));
    if (rules.any_of) parts.push_back(combination(Kind::any_of, node, *rules.any_of));
    if (rules.one_of) parts.push_back(combination(Kind::one_of, node, *rules.one_of));
    if (rules.negation) parts.push_back(&add(Kind::negation, node));
    if (rules.constant) parts.push_back(&add(Kind::constant, node));
  }

  const Term* combination(Kind kind, const Node& node, const Nodes& written) {
    Terms members;
    for (const Node* member : written) {
      const Term* term = term_of(*member);
      // Confluent quirk: in the modern drafts a member's parts become members themselves, even of
      // an `anyOf` or a `oneOf`.
      if (node.dialect().is_modern() && term->implied && term->kind == Kind::all_of) {
        members.insert(members.end(), term->members().begin(), term->members().end());
      } else {
        members.push_back(term);
      }
    }
    Term& term = add(kind, node);
    term.combined = std::make_unique<Term::Members>(Term::Members{members});
    remove_repeats(term.combined->distinct);
    if (term.members().size() < members.size()) term.combined->with_repeats = std::move(members);
    return &term;
  }

  const Term* typed(Types type, const Node& node) {
    Term& term = add(kind_of(type), node);
    term.integer = type == integer_type;
    return &term;
  }

  // The `type`, then a part for each other type that has keywords here.
  void add_typed_parts(const Node& node, Terms& parts) {
    Types named = node.type_keyword ? node.types : 0;
    if (node.type_keyword && node.type_keyword->if_array()) {
      Terms members;
      for (Types type = 1; type <= integer_type; type <<= 1U) {
        if ((named & type) != 0) members.push_back(typed(type, node));
      }
      parts.push_back(&implied(Kind::any_of, node, std::move(members)));
    } else if (node.type_keyword) {
      parts.push_back(typed(named, node));
    }
    if ((named & integer_type) != 0) named |= type_of(JsonKind::number);
    const auto infer = [&](bool has_keywords, JsonKind kind) {
      if (has_keywords && (named & type_of(kind)) == 0) parts.push_back(typed(type_of(kind), node));
    };
    infer(node.arrays != nullptr, JsonKind::array);
    infer(node.objects != nullptr, JsonKind::object);
    infer(node.numbers != nullptr, JsonKind::number);
    infer(node.strings != nullptr, JsonKind::string);
  }

  std::deque<Term>& terms_;
  std::vector<Term*> references_;
};

}  // namespace

void assign_terms(std::deque<Node>& nodes, std::deque<Term>& terms) {
  Builder builder(terms);
  for (const Node& node : nodes) builder.term_of(node);
  builder.resolve_references();
}

}  // namespace tenet::jsonschema
