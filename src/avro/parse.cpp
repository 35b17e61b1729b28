// From JSON to nodes. Whatever needs every name to be defined first is in `Parser::finish`.
#include "json/parse.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_map>

#include "avro/avro.h"
#include "avro/defaults.h"
#include "avro/equivalence.h"
#include "avro/java_number.h"
#include "avro/namesakes.h"
#include "avro/outline.h"
#include "base/text.h"
#include "format/tag_list.h"
#include "json/writer.h"

namespace tenet::avro {
namespace {

constexpr NodeId no_node = UINT32_MAX;
constexpr int32_t max_fixed_size = INT32_MAX - 8;  // Java's longest array.

// Confluent quirk: these keys are never properties, so they vanish where they mean nothing.
constexpr std::array<std::string_view, 11> enum_keys = {"type",      "name",    "doc",    "fields",
                                                        "namespace", "items",   "size",   "symbols",
                                                        "values",    "aliases", "default"};
constexpr auto type_keys = std::span(enum_keys).first<10>();
constexpr std::array<std::string_view, 6> field_keys = {"name",    "type",  "doc",
                                                        "default", "order", "aliases"};

// Like Java, takes a member of the wrong kind for an absent one.
std::string* text_member(json::Value& object, std::string_view key) {
  json::Value* member = object.find(key);
  return member == nullptr ? nullptr : member->if_string();
}

json::Array* array_member(json::Value& object, std::string_view key) {
  json::Value* member = object.find(key);
  return member == nullptr ? nullptr : member->if_array();
}

std::optional<std::string> take_doc(json::Value& object) {
  std::string* doc = text_member(object, "doc");
  return doc == nullptr ? std::nullopt : std::optional(std::move(*doc));
}

json::Object take_properties(json::Value& object, std::span<const std::string_view> reserved) {
  json::Object properties;
  for (json::Member& member : *object.if_object()) {
    if (std::ranges::find(reserved, std::string_view(member.key)) != reserved.end()) continue;
    respell_numbers(member.value);
    properties.push_back({member.key, std::move(member.value)});
  }
  return properties;
}

// Sorts positions by their key, and returns one whose key repeats.
template <class KeyAt>
std::optional<uint32_t> sort_and_find_repeat(std::vector<uint32_t>& positions, KeyAt key_at) {
  std::ranges::sort(positions, {}, key_at);
  const auto repeat = std::ranges::adjacent_find(positions, {}, key_at);
  return repeat == positions.end() ? std::nullopt : std::optional(*repeat);
}

std::vector<uint32_t> all_positions(size_t count) {
  std::vector<uint32_t> positions(count);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

class Parser {
 public:
  explicit Parser(const ParseOptions& options) : options_(options), limits_(options.limits) {
    bare_primitives_.fill(no_node);
    plain_unions_.fill(no_node);
    nodes_.reserve(16);
  }

  Result<Schema> run(const Source& source) {
    for (const Import& import : source.imports) {
      const Result<NodeId> root = parse_document(import.text);
      if (!root) {
        return fail(Code::invalid_schema, "In reference '{}': {}", excerpt(import.reference.name),
                    root.error().message);
      }
      nodes_[*root].is_reference = is_named(nodes_[*root].type);
    }
    first_own_node_ = static_cast<NodeId>(nodes_.size());
    TENET_ASSIGN(const NodeId root, parse_document(source.text));
    return finish(root);
  }

 private:
  // The field being read, for messages.
  struct Place {
    NodeId record = no_node;
    uint32_t field = 0;
    std::string_view field_name;
  };
  enum class State : uint8_t { only_used, being_defined, defined };
  struct Name {
    NodeId node;
    State state;
  };
  struct EarlyUse {
    const Name* name;
    NodeId record;
    uint32_t field;
  };

  template <class... Args>
  Failure invalid(fmt::format_string<Args...> format, Args&&... args) const {
    Failure failure = fail(Code::invalid_schema, format, std::forward<Args>(args)...);
    if (place_.record == no_node) return failure;
    const std::string field = place_.field_name.empty()
                                  ? std::to_string(place_.field + 1)
                                  : fmt::format("'{}'", excerpt(place_.field_name));
    return fail(Code::invalid_schema, "{}, in field {} of record '{}'", failure.value().message,
                field, excerpt(nodes_[place_.record].name));
  }

  Failure too_many(std::string_view what, size_t limit, std::string_view setting) const {
    return invalid("{}", over_limit(what, limit, setting).value().message);
  }

  void move_to(NodeId record, uint32_t field) {
    const bool is_kept = record != no_node && field < nodes_[record].fields.size();
    place_ = {record, field, is_kept ? nodes_[record].fields[field].name : std::string_view()};
  }

  NodeId add(Node&& node) {
    nodes_.push_back(std::move(node));
    return static_cast<NodeId>(nodes_.size() - 1);
  }

  Result<NodeId> parse_document(std::string_view text) {
    if (text.size() > limits_.schema_bytes) {
      return over_limit("bytes of schema text", limits_.schema_bytes, "max-schema-bytes");
    }
    TENET_ASSIGN(json::Value document, json::parse(text, {.max_depth = limits_.json_depth,
                                                          .comments = true,
                                                          .non_finite = true,
                                                          .error_code = Code::invalid_schema}));
    const size_t first_use = early_uses_.size();
    TENET_ASSIGN(const NodeId root, parse_type(document, ""));
    for (const EarlyUse& use : std::span(early_uses_).subspan(first_use)) {
      if (use.name->state == State::defined) continue;
      move_to(use.record, use.field);
      return invalid("Undefined type '{}'", excerpt(nodes_[use.name->node].name));
    }
    return root;
  }

  Result<NodeId> parse_type(json::Value& value, std::string_view space) {
    if (const std::string* name = value.if_string()) return use_name(*name, space);
    if (json::Array* branches = value.if_array()) return parse_union(*branches, space);
    if (value.if_object() == nullptr) {
      return invalid("A type must be a name, an object or an array, not {}",
                     json::describe(value.kind()));
    }
    const std::string* word = text_member(value, "type");
    if (word == nullptr) return invalid("A type written as an object needs a string \"type\"");
    const std::optional<Type> type = *word == "error" ? Type::record : type_named(*word);
    if (!type || type == Type::union_) return use_name(*word, space);

    Node node{.type = *type, .is_error = *word == "error"};
    node.properties = take_properties(value, type == Type::enumeration
                                                 ? std::span<const std::string_view>(enum_keys)
                                                 : type_keys);
    if (is_named(*type)) return parse_named(std::move(node), value, space);
    if (is_primitive(*type) && node.properties.empty()) return bare_primitive(*type);
    if (!is_primitive(*type)) {
      const std::string_view key = type == Type::array ? "items" : "values";
      json::Value* element = value.find(key);
      if (element == nullptr) return invalid("The {} has no \"{}\"", *word, key);
      TENET_ASSIGN(node.element, parse_type(*element, space));
    }
    set_logical_type(node);
    return add(std::move(node));
  }

  void set_logical_type(Node& node) const {
    node.logical = logical_type_of(node, nodes_);
    // Confluent quirk: Java rebuilds arrays and records after parsing, logical type first.
    if (node.type == Type::array || node.type == Type::record) put_logical_type_first(node);
  }

  NodeId bare_primitive(Type type) {
    NodeId& id = bare_primitives_[static_cast<size_t>(type)];
    if (id == no_node) id = add({.type = type});
    return id;
  }

  Result<NodeId> parse_union(json::Array& branches, std::string_view space) {
    if (branches.size() > limits_.union_branches) {
      return too_many("branches in a union", limits_.union_branches, "max-union-branches");
    }
    NodeId* const shared = plain_union_slot(branches);
    if (shared != nullptr && *shared != no_node) return *shared;
    Node node{.type = Type::union_};
    node.branches.reserve(branches.size());
    for (json::Value& branch : branches) {
      if (branch.if_array() != nullptr) return invalid("A union may not directly contain a union");
      TENET_ASSIGN(const NodeId id, parse_type(branch, space));
      node.branches.push_back(id);
    }
    TENET_TRY(index_union(node));
    const NodeId id = add(std::move(node));
    if (shared != nullptr) *shared = id;
    return id;
  }

  // Most unions are like ["null","string"]. Those that are alike share one node.
  NodeId* plain_union_slot(const json::Array& branches) {
    if (branches.size() != 2) return nullptr;
    size_t slot = 0;
    for (const json::Value& branch : branches) {
      const auto type =
          branch.if_string() == nullptr ? std::nullopt : type_named(*branch.if_string());
      if (!type || !is_primitive(*type)) return nullptr;
      slot = slot * primitive_count + static_cast<size_t>(*type);
    }
    return &plain_unions_[slot];
  }

  // A type that is not yet defined already has its name, which is all that this needs.
  Status index_union(Node& node) const {
    uint32_t unnamed_types = 0;
    for (uint32_t i = 0; i < node.branches.size(); ++i) {
      const Node& branch = nodes_[node.branches[i]];
      if (is_named(branch.type)) node.by_name.push_back(i);
      // A type may be named "array" or "map", and then competes with one.
      const auto type = is_named(branch.type) ? type_named(branch.name) : branch.type;
      if (!type) continue;
      const uint32_t bit = 1U << static_cast<unsigned>(*type);
      if ((unnamed_types & bit) != 0) return invalid("A union has '{}' twice", type_name(*type));
      unnamed_types |= bit;
    }
    const auto name_at = [&](uint32_t at) -> std::string_view {
      return nodes_[node.branches[at]].name;
    };
    const auto repeat = sort_and_find_repeat(node.by_name, [&](uint32_t at) {
      return std::pair(short_name_of(name_at(at)), name_at(at));
    });
    if (repeat) return invalid("A union has '{}' twice", excerpt(name_at(*repeat)));
    return {};
  }

  Result<std::string> qualify(std::string_view name, std::string_view space) {
    // A long namespace is written once, and copied into every name inside it.
    constexpr size_t name_bytes_per_schema_byte = 4;
    name_bytes_ += space.size() + name.size();
    if (name_bytes_ / name_bytes_per_schema_byte > limits_.schema_bytes) {
      return too_many("bytes in full names", name_bytes_per_schema_byte * limits_.schema_bytes,
                      "max-schema-bytes");
    }
    if (space.empty() || name.find('.') != std::string_view::npos) return std::string(name);
    std::string full;
    full.reserve(space.size() + 1 + name.size());
    full.append(space).append(".").append(name);
    return full;
  }

  Name* find_name(const std::string& name) {
    const auto found = names_.find(name);
    return found == names_.end() ? nullptr : &found->second;
  }

  Result<Name*> declare(const std::string& full_name) {
    if (Name* known = find_name(full_name)) return known;
    if (names_.size() == limits_.named_types) {
      return too_many("named types", limits_.named_types, "max-named-types");
    }
    const NodeId id = add({.type = Type::record, .name = full_name});
    return &names_.emplace(full_name, Name{id, State::only_used}).first->second;
  }

  // A name may be used before its definition.
  Result<NodeId> use_name(const std::string& name, std::string_view space) {
    if (const auto type = type_named(name); type && is_primitive(*type)) {
      return bare_primitive(*type);
    }
    TENET_ASSIGN(const std::string full_name, qualify(name, space));
    const Name* inside = find_name(full_name);
    if (inside != nullptr && inside->state == State::defined) return inside->node;
    if (const Name* outside = find_name(name)) {
      // Older versions of Avro also found an enclosing record that has no namespace.
      const bool encloses = outside->state == State::being_defined && inside == nullptr;
      if (outside->state == State::defined || (encloses && !options_.strict)) return outside->node;
    }
    TENET_ASSIGN(inside, declare(full_name));
    if (inside->state == State::only_used) {
      early_uses_.push_back({inside, place_.record, place_.field});
    }
    return inside->node;
  }

  Status check_name(std::string_view name, std::string_view what) const {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    const auto is_allowed = [&](char c) {
      const bool is_ascii = static_cast<unsigned char>(c) < 0x80;
      return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c) ||
             (!is_ascii && !options_.strict);
    };
    if (!name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_allowed)) return {};
    return invalid("Invalid {} '{}' (use letters, digits and '_', and do not start with a digit)",
                   what, excerpt(name));
  }

  Result<std::string> parse_full_name(json::Value& value, Type type, std::string_view space) {
    const std::string* name = text_member(value, "name");
    if (name == nullptr) return invalid("The {} needs a string \"name\"", type_name(type));
    if (const std::string* own = text_member(value, "namespace")) space = *own;
    TENET_ASSIGN(std::string full_name, qualify(*name, space));
    if (full_name.rfind('.') == 0) full_name.erase(0, 1);
    TENET_TRY(check_name(short_name_of(full_name), "type name"));
    if (options_.strict && !namespace_of(full_name).empty()) {
      for (const std::string_view part : split(namespace_of(full_name), '.')) {
        TENET_TRY(check_name(part, "namespace part"));
      }
    }
    if (const auto taken = type_named(full_name); taken && is_primitive(*taken)) {
      return invalid("The {} may not be named '{}'", type_name(type), full_name);
    }
    return full_name;
  }

  Status take_aliases(json::Value& owner, std::string_view name, std::vector<std::string>& out) {
    json::Value* aliases = owner.find("aliases");
    if (aliases == nullptr) return {};
    const auto is_text = [](const json::Value& alias) { return alias.if_string() != nullptr; };
    if (aliases->if_array() == nullptr || !std::ranges::all_of(*aliases->if_array(), is_text)) {
      return invalid("The aliases of '{}' must be an array of strings", excerpt(name));
    }
    for (json::Value& alias : *aliases->if_array()) out.push_back(std::move(*alias.if_string()));
    keep_distinct(out);
    return {};
  }

  Status parse_type_aliases(Node& node, json::Value& value) {
    TENET_TRY(take_aliases(value, node.name, node.aliases));
    const std::string_view space = namespace_of(node.name);
    for (std::string& alias : node.aliases) {
      if (options_.strict) TENET_TRY(check_name(short_name_of(alias), "alias"));
      TENET_ASSIGN(alias, qualify(alias, space));
      if (space.empty() && alias.rfind('.') == 0) alias.erase(0, 1);
    }
    keep_distinct(node.aliases);
    return {};
  }

  Result<NodeId> parse_named(Node&& node, json::Value& value, std::string_view space) {
    TENET_ASSIGN(std::string full_name, parse_full_name(value, node.type, space));
    node.set_name(std::move(full_name));
    TENET_ASSIGN(Name* const name, declare(node.name));
    if (name->state == State::being_defined) {
      return invalid("Type '{}' is defined again inside itself", excerpt(node.name));
    }
    NodeId id = name->node;
    if (name->state == State::defined) {
      id = add({.type = node.type, .name = node.name});
      repeats_.emplace_back(name->node, id);
    } else {
      name->state = State::being_defined;
    }
    node.doc = take_doc(value);
    TENET_TRY(parse_type_aliases(node, value));
    TENET_TRY(node.type == Type::record  ? parse_fields(node, id, value)
              : node.type == Type::fixed ? parse_size(node, value)
                                         : parse_symbols(node, value));
    set_logical_type(node);
    nodes_[id] = std::move(node);
    name->state = State::defined;
    return name->node;
  }

  Status parse_size(Node& node, json::Value& value) const {
    const json::Value* member = value.find("size");
    const json::Number* number = member == nullptr ? nullptr : member->if_number();
    const int64_t size = number == nullptr ? -1 : number->to_int64().value_or(-1);
    if (size < 0 || size > max_fixed_size) {
      return invalid("Fixed '{}' needs an integer \"size\" from 0 to {}", excerpt(node.name),
                     max_fixed_size);
    }
    node.size = static_cast<uint32_t>(size);
    return {};
  }

  Status parse_symbols(Node& node, json::Value& value) const {
    const auto name = [&] { return excerpt(node.name); };
    json::Array* symbols = array_member(value, "symbols");
    if (symbols == nullptr) return invalid("Enum '{}' needs an array of \"symbols\"", name());
    if (symbols->size() > limits_.enum_symbols) {
      return too_many(fmt::format("symbols in enum '{}'", name()), limits_.enum_symbols,
                      "max-enum-symbols");
    }
    node.symbols.reserve(symbols->size());
    for (json::Value& symbol : *symbols) {
      if (symbol.if_string() == nullptr) {
        return invalid("The symbols of enum '{}' must be strings", name());
      }
      TENET_TRY(check_name(*symbol.if_string(), "enum symbol"));
      node.symbols.push_back(std::move(*symbol.if_string()));
    }
    node.by_name = all_positions(node.symbols.size());
    const auto symbol_at = [&](uint32_t at) -> std::string_view { return node.symbols[at]; };
    if (const auto repeat = sort_and_find_repeat(node.by_name, symbol_at)) {
      return invalid("Enum '{}' has the symbol '{}' twice", name(), excerpt(symbol_at(*repeat)));
    }
    if (const std::string* fallback = text_member(value, "default")) {
      node.default_symbol = node.find_symbol(*fallback);
      if (!node.default_symbol) {
        return invalid("The default '{}' is not a symbol of enum '{}'", excerpt(*fallback), name());
      }
    }
    return {};
  }

  Status parse_fields(Node& node, NodeId id, json::Value& value) {
    const auto name = [&] { return excerpt(node.name); };
    json::Array* fields = array_member(value, "fields");
    if (fields == nullptr) return invalid("Record '{}' needs an array of \"fields\"", name());
    if (fields->size() > limits_.fields) {
      return too_many(fmt::format("fields in record '{}'", name()), limits_.fields, "max-fields");
    }
    const Place outer = place_;
    const std::string_view space = namespace_of(node.name);
    node.fields.resize(fields->size());
    for (uint32_t i = 0; i < node.fields.size(); ++i) {
      place_ = {id, i};
      TENET_TRY(parse_field(node.fields[i], (*fields)[i], space));
    }
    place_ = outer;
    node.by_name = all_positions(node.fields.size());
    const auto name_at = [&](uint32_t at) -> std::string_view { return node.fields[at].name; };
    if (const auto repeat = sort_and_find_repeat(node.by_name, name_at)) {
      return invalid("Record '{}' has the field '{}' twice", name(), excerpt(name_at(*repeat)));
    }
    return {};
  }

  Status parse_field(Field& field, json::Value& value, std::string_view space) {
    std::string* name = text_member(value, "name");
    if (name == nullptr) return invalid("A field must be an object with a string \"name\"");
    TENET_TRY(check_name(*name, "field name"));
    field.name = std::move(*name);
    place_.field_name = field.name;
    json::Value* type = value.find("type");
    if (type == nullptr) return invalid("The \"type\" is missing");
    TENET_ASSIGN(field.type, parse_type(*type, space));
    if (const json::Value* order = value.find("order")) {
      TENET_ASSIGN(field.order, parse_order(*order));
    }
    if (json::Value* fallback = value.find("default")) {
      TENET_TRY(read_quoted_number(*fallback, nodes_[field.type].type));
      field.default_value = std::move(*fallback);
    }
    field.doc = take_doc(value);
    field.properties = take_properties(value, field_keys);
    return take_aliases(value, field.name, field.aliases);
  }

  Result<Order> parse_order(const json::Value& value) const {
    for (const Order order : {Order::ascending, Order::descending, Order::ignore}) {
      const std::string* word = value.if_string();
      if (word != nullptr && equals_ignoring_case(*word, order_name(order))) return order;
    }
    return invalid("The \"order\" must be ascending, descending or ignore");
  }

  // Confluent quirk: the default of a float or double field may be a number in a string.
  Status read_quoted_number(json::Value& value, Type type) const {
    const std::string* text = value.if_string();
    if (text == nullptr || (type != Type::float32 && type != Type::float64)) return {};
    const std::optional<double> number = parse_java_double(*text);
    if (!number) return invalid("Invalid default: '{}' is not a number", excerpt(*text));
    value = java_double(*number);
    return {};
  }

  Status check_defaults() {
    Budget budget(limits_.check_steps);
    Defaults defaults(nodes_, Defaults::Rule::declarable, budget);
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      for (uint32_t i = 0; i < nodes_[id].fields.size(); ++i) {
        const Field& field = nodes_[id].fields[i];
        if (!field.default_value || defaults.fits(field.type, *field.default_value)) continue;
        move_to(id, i);
        if (budget.used_up()) return invalid("{}", budget.exceeded().value().message);
        const Node& type = nodes_[field.type];
        return invalid("Invalid default: {} does not fit the type {}",
                       excerpt(json::to_text(*field.default_value)),
                       is_named(type.type) ? excerpt(type.name) : type_name(type.type));
      }
    }
    return {};
  }

  // A definition may be repeated, as happens when a referenced type is also written out.
  Status merge_repeats(NodeId root) {
    for (const auto& [first, second] : repeats_) {
      if (is_same_definition(nodes_, first, second)) continue;
      return invalid("Type '{}' has two different definitions", excerpt(nodes_[first].name));
    }
    // Backwards, so that the docs and aliases which stay are this schema's own first ones.
    for (size_t i = repeats_.size(); i-- > 0;) {
      const auto [first, second] = repeats_[i];
      if (first < first_own_node_ && second >= first_own_node_ && first != root) {
        nodes_[second].is_reference = nodes_[first].is_reference;
        std::swap(nodes_[first], nodes_[second]);
      }
      nodes_[second] = {};
    }
    return {};
  }

  Result<Schema> finish(NodeId root) {
    if (options_.strict) TENET_TRY(check_defaults());
    for (Node& node : nodes_) {
      for (Field& field : node.fields) {
        if (field.default_value) respell_numbers(*field.default_value);
      }
    }
    TENET_TRY(merge_repeats(root));
    Schema schema(std::move(nodes_), root);
    if (first_own_node_ == 0 && early_uses_.empty()) return schema;

    // Printing moves each definition to its first use, which can nest deeper than the input did.
    // Canonical text must parse again; text with references inlined need only fit the stack.
    constexpr size_t inlined_depth_factor = 10;
    if (!outline(schema, References::named, limits_.json_depth) ||
        !outline(schema, References::inlined, inlined_depth_factor * limits_.json_depth)) {
      return over_limit("levels of nesting once each type is written out at its first use",
                        limits_.json_depth, "max-json-depth");
    }
    return schema;
  }

  const ParseOptions& options_;
  const Limits& limits_;
  std::vector<Node> nodes_;
  NodeId first_own_node_ = 0;  // Those before it come from references.
  std::array<NodeId, primitive_count> bare_primitives_;
  std::array<NodeId, primitive_count * primitive_count> plain_unions_;
  std::unordered_map<std::string, Name> names_;
  size_t name_bytes_ = 0;
  std::vector<EarlyUse> early_uses_;
  std::vector<std::pair<NodeId, NodeId>> repeats_;
  Place place_;
};

}  // namespace

Result<Schema> parse(const Source& source, const ParseOptions& options) {
  Result<Schema> schema = Parser(options).run(source);
  if (schema && options.strict) TENET_TRY(check_namesakes(*schema, source.imports, options.limits));
  return schema;
}

}  // namespace tenet::avro
