#include "jsonschema/graph.h"

#include <array>
#include <tuple>

#include <boost/unordered/unordered_flat_map.hpp>

#include "jsonschema/uri.h"

namespace tenet::jsonschema {
namespace {

using json::Value;
using K = Keyword;

// A long `$id` is written once, and read again for every `$ref` under it.
constexpr size_t max_address_bytes_per_schema_byte = 4;

// Ten times the nodes of the largest real schemas.
constexpr size_t nodes_before_sharing = 100'000;

template <class Rules>
Rules& ensure(std::unique_ptr<Rules>& group) {
  if (!group) group = std::make_unique<Rules>();
  return *group;
}

std::span<const Value> items_of(const Value& value) {
  return value.if_array() ? *value.if_array() : std::span<const Value>();
}

std::span<const json::Member> members_of(const Value& value) {
  return value.if_object() ? *value.if_object() : std::span<const json::Member>();
}

bool is_true(const Value& value) { return value.if_bool() && *value.if_bool(); }

std::optional<Numeric> number_in(const Value& value) {
  return value.if_number() ? std::optional(Numeric(value.if_number()->text)) : std::nullopt;
}

std::optional<uint64_t> count_in(const Value& value) {
  if (!value.if_number()) return std::nullopt;
  return static_cast<uint64_t>(std::clamp(value.if_number()->to_double(), 0.0, 0x1p63));
}

std::vector<std::string_view> names_in(const Value& value) {
  std::vector<std::string_view> names;
  for (const Value& item : items_of(value)) {
    if (item.if_string()) names.emplace_back(*item.if_string());
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

void read_type(Node& node, const Value& value) {
  Types types = 0;
  for (const Value& name : value.if_array() ? items_of(value) : std::span(&value, 1)) {
    const Types type = name.if_string() ? type_named(*name.if_string()) : 0;
    if (type == 0) return;
    types |= type;
  }
  node.types = types;
  node.type_keyword = &value;
}

void read_number_keyword(NumberRules& rules, Keyword keyword, const Value& value) {
  switch (keyword) {
    case K::minimum: rules.minimum = number_in(value); break;
    case K::maximum: rules.maximum = number_in(value); break;
    case K::multiple_of: rules.multiple_of = number_in(value); break;
    case K::exclusive_minimum:
      rules.exclusive_minimum = number_in(value);
      rules.minimum_excluded = is_true(value);
      break;
    default: rules.exclusive_maximum = number_in(value); rules.maximum_excluded = is_true(value);
  }
}

// Brings the modern drafts' keywords into the older drafts' form.
void finish_modern(ArrayRules& rules) {
  if (!rules.is_tuple) rules.additional = nullptr;
  if (rules.items && (rules.is_tuple || rules.items->is_boolean())) {
    rules.is_tuple = true;
    rules.additional = std::exchange(rules.items, nullptr);
  }
  if (rules.contains == nullptr) {
    rules.contained = {};
  } else if (!rules.contained.min) {
    rules.contained.min = 1;
  }
}

// Joins the entries that `properties` and `required` made for one name.
void finish(ObjectRules& rules) {
  std::vector<Property>& all = rules.properties;
  std::ranges::sort(all, ShorterName(), &Property::name);
  size_t kept = 0;
  for (const Property& entry : all) {
    if (kept == 0 || all[kept - 1].name != entry.name) {
      all[kept++] = entry;
    } else if (entry.required) {
      all[kept - 1].required = true;
    } else {
      all[kept - 1].schema = entry.schema;
    }
  }
  all.resize(kept);
  rules.build_index();
  std::ranges::sort(rules.dependencies, {}, &Dependency::key);
}

// Works through a queue, so that a chain of references does not deepen the stack.
class Loader {
 public:
  Loader(Graph& graph, const Limits& limits) : graph_(graph), limits_(limits) {}

  Status run() {
    const Document& main = graph_.catalog.main();
    node_for({&main.root, main.top});
    TENET_TRY(read_nodes_from(0));
    graph_.nodes_in_use = graph_.nodes.size();
    while (!postponed_.empty()) {
      const size_t first = graph_.nodes.size();
      for (const Postponed& entry : std::exchange(postponed_, {})) {
        resource_ = entry.resource;
        read_definitions(*entry.node, entry.keyword, *entry.value);
      }
      TENET_TRY(read_nodes_from(first));
    }
    return {};
  }

 private:
  // Definitions that wait until every node in use is read.
  struct Postponed {
    Node* node;
    Resource* resource;
    std::string_view keyword;
    const Value* value;
  };

  Status read_nodes_from(size_t first) {
    for (size_t next = first; next < graph_.nodes.size(); ++next) {
      resource_ = resources_[next];
      if (!std::exchange(resource_->reached, true)) {
        for (auto& [name, anchor] : resource_->dynamic_anchors) {
          anchor.node = node_for({anchor.value, resource_});
        }
      }
      TENET_TRY(read(graph_.nodes[next]));
      if (address_bytes_ / max_address_bytes_per_schema_byte > limits_.schema_bytes) {
        return over_limit("bytes in the full addresses of $refs",
                          max_address_bytes_per_schema_byte * limits_.schema_bytes,
                          "max-schema-bytes");
      }
    }
    return {};
  }

  const Node* node_for(Target target) {
    const auto [entry, is_new] = known_.try_emplace(target.value);
    if (is_new) {
      Node& node = graph_.nodes.emplace_back();
      node.source = target.value;
      node.resource = target.resource;
      resources_.push_back(target.resource);
      entry->second = &node;
    }
    return entry->second;
  }

  // Null if `value` is no schema.
  const Node* subschema(const Value& value) {
    if (!value.if_object() && !value.if_bool()) return nullptr;
    return node_for(graph_.catalog.enter(value, *resource_));
  }

  // Three bytes of a list make a node, so those with no keywords come to share one. Not from the
  // start, since a corrected text finds its place by the node.
  const Node* list_item(const Value& item) {
    if (graph_.nodes.size() < nodes_before_sharing || !members_of(item).empty()) {
      return node_for(graph_.catalog.enter(item, *resource_));
    }
    const Node*& shared = blanks_[{resource_, item.kind(), is_true(item)}];
    if (shared == nullptr) shared = node_for({&item, resource_});
    return shared;
  }

  Nodes subschemas(const Value& list) {
    Nodes nodes;
    nodes.reserve(items_of(list).size());
    for (const Value& item : items_of(list)) nodes.push_back(list_item(item));
    return nodes;
  }

  const Pattern* pattern(std::string_view text) {
    return &graph_.patterns.try_emplace(text, text, graph_.compile_allowance).first->second;
  }

  Status read(Node& node) {
    const Dialect dialect = resource_->dialect;
    const Value* ref = dialect.is_modern() ? nullptr : node.source->find("$ref");
    const bool only_ref = ref != nullptr && ref->if_string();
    if (node.is_false()) node.types = 0;
    for (const auto& [key, value] : members_of(*node.source)) {
      const KeywordSpec* spec = dialect.find(key);
      if (spec == nullptr) continue;
      if (only_ref && spec->keyword != K::ref && spec->keyword != K::definitions) continue;
      TENET_TRY(check_size(*spec, value));
      read_keyword(node, *spec, value);
    }
    if (node.arrays && dialect.is_modern()) finish_modern(*node.arrays);
    if (node.objects) finish(*node.objects);
    return {};
  }

  [[nodiscard]] Status check_size(const KeywordSpec& spec, const Value& value) const {
    const size_t size = items_of(value).size() + members_of(value).size();
    const auto within = [&](size_t limit, std::string_view setting) -> Status {
      if (size <= limit) return {};
      return over_limit("entries at " + place_of(value, *resource_->document), limit, setting);
    };
    switch (spec.keyword) {
      case K::definitions: return within(limits_.named_types, "max-named-types");
      case K::properties:
      case K::pattern_properties: return within(limits_.fields, "max-fields");
      case K::enumeration: return within(limits_.enum_symbols, "max-enum-symbols");
      case K::all_of:
      case K::any_of:
      case K::one_of: return within(limits_.union_branches, "max-union-branches");
      default: return {};
    }
  }

  // Relies on the order of Keyword, which keeps each group together.
  void read_keyword(Node& node, const KeywordSpec& spec, const Value& value) {
    const Keyword keyword = spec.keyword;
    const bool modern = resource_->dialect.is_modern();
    if (keyword >= K::properties) {
      // Confluent quirk: in the modern drafts, empty `properties` do not make a schema an object.
      const bool lists = keyword == K::properties || keyword == K::pattern_properties;
      if (modern && lists && members_of(value).empty()) return;
      read_object_keyword(ensure(node.objects), keyword, value);
    } else if (keyword >= K::items) {
      read_array_keyword(ensure(node.arrays), keyword, value);
    } else if (keyword == K::format) {
      // Confluent quirk: up to draft 7, any `format` makes a schema a string, among other things.
      if (!modern) ensure(node.strings);
    } else if (keyword >= K::min_length) {
      read_string_keyword(ensure(node.strings), keyword, value);
    } else if (keyword >= K::minimum) {
      read_number_keyword(ensure(node.numbers), keyword, value);
    } else if (keyword == K::type) {
      read_type(node, value);
    } else if (keyword >= K::ref) {
      read_general_keyword(ensure(node.general), keyword, value);
    } else if (keyword == K::definitions && resource_->document == &graph_.catalog.main()) {
      if (modern) return read_definitions(node, spec.name, value);
      postponed_.push_back({&node, resource_, spec.name, &value});
    }
  }

  void read_definitions(Node& node, std::string_view keyword, const Value& value) {
    for (const auto& [name, body] : members_of(value)) {
      if (const Node* schema = subschema(body)) {
        ensure(node.definitions).push_back({keyword, name, schema});
      }
    }
  }

  void read_general_keyword(GeneralRules& rules, Keyword keyword, const Value& value) {
    switch (keyword) {
      case K::all_of: ensure(rules.all_of) = subschemas(value); break;
      case K::any_of: ensure(rules.any_of) = subschemas(value); break;
      case K::one_of: ensure(rules.one_of) = subschemas(value); break;
      case K::negation: rules.negation = subschema(value); break;
      case K::condition: rules.condition = subschema(value); break;
      case K::then: rules.then = subschema(value); break;
      case K::otherwise: rules.otherwise = subschema(value); break;
      case K::constant: rules.constant = ValueSet::of({&value, 1}); break;
      case K::enumeration:
        if (value.if_array()) rules.enumeration = ValueSet::of(*value.if_array());
        break;
      default:
        if (value.if_string()) rules.links.push_back(link(*value.if_string(), keyword));
    }
  }

  Link link(std::string_view text, Keyword keyword) {
    if (!text.starts_with('#')) address_bytes_ += resource_->address.size();
    const auto target = graph_.catalog.resolve(text, *resource_);
    if (!target) return {text};
    Link link{text, node_for(*target)};
    const std::string_view fragment = split_fragment(text).fragment;
    if (keyword != K::ref && target->resource->dynamic_anchors.contains(fragment)) {
      link.dynamic_anchor = fragment;
    }
    return link;
  }

  void read_string_keyword(StringRules& rules, Keyword keyword, const Value& value) {
    if (keyword == K::min_length) rules.length.min = count_in(value);
    if (keyword == K::max_length) rules.length.max = count_in(value);
    if (keyword == K::pattern && value.if_string()) rules.pattern = pattern(*value.if_string());
  }

  void read_array_keyword(ArrayRules& rules, Keyword keyword, const Value& value) {
    switch (keyword) {
      case K::additional_items: rules.additional = subschema(value); break;
      case K::unevaluated_items: rules.unevaluated = subschema(value); break;
      case K::contains: rules.contains = subschema(value); break;
      case K::min_contains: rules.contained.min = count_in(value); break;
      case K::max_contains: rules.contained.max = count_in(value); break;
      case K::min_items: rules.size.min = count_in(value); break;
      case K::max_items: rules.size.max = count_in(value); break;
      case K::unique_items: rules.unique = is_true(value); break;
      default:
        if (value.if_array()) {
          rules.is_tuple = true;
          rules.positions = subschemas(value);
        } else if (keyword == K::items) {
          rules.items = subschema(value);
        }
    }
  }

  void read_object_keyword(ObjectRules& rules, Keyword keyword, const Value& value) {
    switch (keyword) {
      case K::additional_properties: rules.additional = subschema(value); break;
      case K::unevaluated_properties: rules.unevaluated = subschema(value); break;
      case K::property_names: rules.names = subschema(value); break;
      case K::min_properties: rules.size.min = count_in(value); break;
      case K::max_properties: rules.size.max = count_in(value); break;
      case K::required:
        for (const std::string_view name : names_in(value))
          rules.properties.push_back({name, nullptr, true});
        break;
      default:
        for (const auto& [name, entry] : members_of(value)) read_entry(rules, keyword, name, entry);
    }
  }

  void read_entry(ObjectRules& rules, Keyword keyword, std::string_view name, const Value& value) {
    const Node* schema = subschema(value);
    if (keyword == K::dependencies) {
      Dependency dependency{name, schema, names_in(value)};
      if (schema || !dependency.names.empty()) rules.dependencies.push_back(std::move(dependency));
    } else if (schema && keyword == K::properties) {
      rules.properties.push_back({name, schema});
    } else if (schema) {
      rules.patterns.push_back({pattern(name), schema});
    }
  }

  Graph& graph_;
  const Limits& limits_;
  boost::unordered_flat_map<const Value*, const Node*> known_;
  std::map<std::tuple<const Resource*, JsonKind, bool>, const Node*> blanks_;
  std::vector<Resource*> resources_;  // Of each node.
  Resource* resource_ = nullptr;      // Of the node being read.
  std::vector<Postponed> postponed_;
  size_t address_bytes_ = 0;
};

}  // namespace

ValueSet ValueSet::of(std::span<const Value> values) {
  ValueSet set;
  set.entries.reserve(values.size());
  size_t cost = 0;
  for (const Value& value : values)
    set.entries.push_back({hash_value(ValueInstance(value), cost), &value});
  std::ranges::sort(set.entries, {}, &ValueSet::Entry::hash);
  return set;
}

void ObjectRules::build_index() {
  by_hash.assign(8 * properties.size(), 0);
  for (size_t i = 0; i < properties.size(); ++i) by_hash[slot_of(properties[i].name)] = i + 1;
  required_count = std::ranges::count(properties, true, &Property::required);
}

Types type_named(std::string_view name) {
  constexpr std::array<std::string_view, 7> names = {"null",  "boolean", "number", "string",
                                                     "array", "object",  "integer"};
  const auto* found = std::ranges::find(names, name);
  return found == names.end() ? 0 : 1U << static_cast<unsigned>(found - names.begin());
}

Result<std::shared_ptr<const Graph>> load_graph(const Source& source, const Limits& limits) {
  auto graph = std::make_shared<Graph>();
  graph->compile_allowance =
      static_cast<int64_t>(std::min<size_t>(admission_steps(limits), INT64_MAX));
  TENET_TRY(graph->catalog.open(source, limits));
  TENET_TRY(Loader(*graph, limits).run());
  assign_terms(graph->nodes, graph->terms);
  return graph;
}

}  // namespace tenet::jsonschema
