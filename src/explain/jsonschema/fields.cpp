// A JSON Schema as fields: properties, seen through references, arrays, `allOf` and nullable
// unions.
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "explain/field_cost.h"
#include "explain/jsonschema/parts.h"
#include "json/bare_text.h"
#include "jsonschema/graph.h"

namespace tenet::explain::json_schema {
namespace {

using json::Value;
using jsonschema::JsonKind;
using jsonschema::Nodes;
using jsonschema::rules_in;

// How many references, arrays and unions one field is followed through.
constexpr size_t most_layers = 256;

const Nodes* alternatives_of(const Node& node) {
  const jsonschema::GeneralRules& rules = rules_in(node.general);
  return rules.one_of ? &*rules.one_of : rules.any_of ? &*rules.any_of : nullptr;
}

const Node* target_of(const Node& node) {
  const std::vector<jsonschema::Link>& links = rules_in(node.general).links;
  return links.empty() ? nullptr : links.front().target;
}

const Nodes& parts_of(const Node& node) {
  static const Nodes none;
  return node.general && node.general->all_of ? *node.general->all_of : none;
}

std::string label_of(const Node& node, size_t& room);

std::string labels_of(const Nodes& nodes, size_t& room) {
  std::vector<std::string> labels;
  std::string text;
  for (const Node* node : nodes) {
    if (room == 0 && text.ends_with("...")) break;
    std::string label = label_of(*node, room);
    if (std::ranges::count(labels, label) > 0) continue;
    text.append(text.empty() ? "" : " | ").append(labels.emplace_back(std::move(label)));
  }
  return text;
}

// `room` is how many more schemas the label may describe.
std::string label_of(const Node& node, size_t& room) {
  if (room == 0) return "...";
  --room;
  if (node.is_false()) return "nothing";
  if (const Value* type = node.type_keyword) {
    std::string text;
    for (const Value& name : type->if_array() ? *type->if_array() : json::Array{*type}) {
      text.append(text.empty() ? "" : " | ").append(json::bare_text(name));
      const Node* items = rules_in(node.arrays).items;
      if (items && text.ends_with("array")) text += fmt::format("<{}>", label_of(*items, room));
      if (text.size() > 1000) break;
    }
    return text;
  }
  if (const Node* target = target_of(node)) return label_of(*target, room);
  if (const Nodes* choices = alternatives_of(node); choices && !node.objects) {
    return labels_of(*choices, room);
  }
  const jsonschema::GeneralRules& rules = rules_in(node.general);
  if (rules.enumeration || rules.constant) return rules.constant ? "const" : "enum";
  if (node.objects) return "object";
  for (const Node* part : parts_of(node)) {
    if (std::string label = label_of(*part, room); label != "any") return label;
  }
  return node.arrays ? "array" : "any";
}

bool is_null(const Node& node) { return node.types == jsonschema::type_of(JsonKind::null); }

// The one alternative besides null; null if there is no such thing.
const Node* sole_alternative(const Node& node) {
  const Nodes* choices = alternatives_of(node);
  if (choices == nullptr || choices->size() != 2) return nullptr;
  if (is_null(*choices->front())) return choices->back();
  return is_null(*choices->back()) ? choices->front() : nullptr;
}

// Other members of a Field, or its group, tell what these say.
bool is_shown_elsewhere(const Node& node, std::string_view keyword) {
  constexpr auto always = std::to_array<std::string_view>(
      {"type", "properties", "required", "definitions", "$defs", "allOf", "enum"});
  if (keyword == "items") return rules_in(node.arrays).items != nullptr;
  if (keyword == "anyOf") return !rules_in(node.general).one_of;
  return keyword == "oneOf" || std::ranges::count(always, keyword) > 0;
}

class Builder {
 public:
  explicit Builder(Budget& budget) : budget_(budget) {}

  Result<Structure> run(const Node& root) && {
    structure_.root = field_of("", root);
    for (size_t i = 0; i < owners_.size() && !budget_.used_up(); ++i) {
      std::vector<Field> members = members_of(Nodes(owners_[i]));
      structure_.groups.push_back(std::move(members));
    }
    if (budget_.used_up()) return budget_.exceeded();
    return std::move(structure_);
  }

 private:
  // The nearest description and default win. Those of an array's items are named with `prefix`.
  void absorb(const Node& node, const std::string& prefix, Field& field) {
    if (!node.source->if_object()) return;
    for (const auto& [keyword, value] : *node.source->if_object()) {
      if (keyword == "enum" && value.if_array() && budget_.spend(value.memory_bytes() / 8)) {
        for (const Value& symbol : *value.if_array())
          field.symbols.push_back(json::bare_text(symbol));
      }
      if (is_shown_elsewhere(node, keyword) || !budget_.spend(8 + value.memory_bytes() / 8))
        continue;
      if (keyword == "description" && prefix.empty() && field.doc.empty()) {
        field.doc = json::bare_text(value);
      } else if (keyword == "default" && prefix.empty() && !field.default_value) {
        field.default_value = value;
      } else {
        field.properties.try_emplace(prefix + (keyword == "description" ? "type doc" : keyword),
                                     json::bare_text(value));
      }
    }
  }

  Field field_of(std::string name, const Node& schema) {
    Field field{std::move(name), type_label(schema)};
    Nodes owners;  // The schemas that give it members.
    std::vector<std::pair<const Node*, std::string>> layers{{&schema, ""}};
    const auto add_layer = [&](const Node* node, const std::string& prefix) {
      const bool is_new = std::ranges::count(layers, node, [](auto& it) { return it.first; }) == 0;
      if (node && is_new && layers.size() < most_layers) layers.emplace_back(node, prefix);
    };
    for (size_t i = 0; i < layers.size() && budget_.spend(64 + field.type.size()); ++i) {
      const auto [node, prefix] = layers[i];
      absorb(*node, prefix, field);
      const bool has_choices = alternatives_of(*node) && !sole_alternative(*node);
      if (has_choices || !rules_in(node->objects).properties.empty()) owners.push_back(node);
      add_layer(target_of(*node), prefix);
      add_layer(sole_alternative(*node), prefix);
      add_layer(rules_in(node->arrays).items, excerpt(prefix + "items."));
      for (const Node* part : parts_of(*node)) {
        if (budget_.spend(1 + layers.size() / 16)) add_layer(part, prefix);
      }
    }
    if (!budget_.spend(steps_to_keep(field)) || owners.empty()) return field;
    const auto [entry, is_new] = groups_.try_emplace(owners, owners_.size());
    if (is_new) owners_.push_back(std::move(owners));
    field.group = entry->second;
    return field;
  }

  void add_alternatives(const Nodes& choices, std::vector<Field>& members) {
    for (size_t i = 0; i < choices.size() && !budget_.used_up(); ++i) {
      Field member = field_of("", *choices[i]);
      const auto title = member.properties.find("title");
      const auto link = member.properties.find("$ref");
      member.name = link != member.properties.end()
                        ? link->second.substr(link->second.rfind('/') + 1)
                    : title != member.properties.end() ? title->second
                                                       : fmt::format("({})", i + 1);
      members.push_back(std::move(member));
    }
  }

  std::vector<Field> members_of(const Nodes& owners) {
    std::vector<Field> members;
    std::unordered_map<std::string_view, size_t> places;
    const auto add = [&](std::string_view name, const Node& schema) {
      const auto [place, is_new] = places.try_emplace(name, members.size());
      if (is_new) members.push_back(field_of(std::string(name), schema));
      return place->second;
    };
    for (const Node* owner : owners) {
      const Value* declared = owner->source->find("properties");
      for (size_t i = 0; declared && declared->if_object() && i < declared->if_object()->size();
           ++i) {
        const std::string& name = (*declared->if_object())[i].key;
        if (const Node* schema = rules_in(owner->objects).declared(name)) add(name, *schema);
      }
    }
    for (const Node* owner : owners) {
      for (const jsonschema::Property& property : rules_in(owner->objects).properties) {
        if (!property.required) continue;
        const size_t place = add(property.name, jsonschema::any_value());
        members[place].required = true;
      }
      if (alternatives_of(*owner) && !sole_alternative(*owner)) {
        add_alternatives(*alternatives_of(*owner), members);
      }
    }
    return members;
  }

  Budget& budget_;
  Structure structure_;
  std::vector<Nodes> owners_;  // Of each group.
  std::map<Nodes, size_t> groups_;
};

}  // namespace

std::string type_label(const Node& node) {
  size_t room = 24;
  return label_of(node, room);
}

Result<Structure> structure_of(const jsonschema::Schema& schema, Budget& budget) {
  return Builder(budget).run(schema.graph().root());
}

}  // namespace tenet::explain::json_schema
