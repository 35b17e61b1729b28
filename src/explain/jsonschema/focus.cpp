#include <ranges>

#include "explain/jsonschema/parts.h"

namespace tenet::explain::json_schema {
namespace {

using namespace jsonschema;

// `group` is "Length", "Items" or "Properties".
CountRange only(std::string_view keyword, std::string_view group, const CountRange& range) {
  if (keyword.substr(3) != group) return {};
  return keyword.starts_with("min") ? CountRange{.min = range.min} : CountRange{.max = range.max};
}

NumberRules only(std::string_view keyword, const NumberRules& all) {
  NumberRules rules;
  // Draft 4's exclusive limits are flags on the plain ones.
  if (keyword == "minimum" || (keyword == "exclusiveMinimum" && all.minimum_excluded)) {
    rules.minimum = all.minimum;
    rules.minimum_excluded = all.minimum_excluded;
  }
  if (keyword == "maximum" || (keyword == "exclusiveMaximum" && all.maximum_excluded)) {
    rules.maximum = all.maximum;
    rules.maximum_excluded = all.maximum_excluded;
  }
  if (keyword == "exclusiveMinimum") rules.exclusive_minimum = all.exclusive_minimum;
  if (keyword == "exclusiveMaximum") rules.exclusive_maximum = all.exclusive_maximum;
  if (keyword == "multipleOf") rules.multiple_of = all.multiple_of;
  return rules;
}

GeneralRules only(std::string_view keyword, const GeneralRules& all) {
  GeneralRules rules;
  if (keyword == "enum") rules.enumeration = all.enumeration;
  if (keyword == "const") rules.constant = all.constant;
  if (keyword == "not") rules.negation = all.negation;
  if (keyword == "if" || keyword == "then" || keyword == "else") {
    rules.condition = all.condition;
    rules.then = all.then;
    rules.otherwise = all.otherwise;
  }
  return rules;
}

ArrayRules only(const Place& place, const Node* inner, const ArrayRules& all) {
  const std::string_view keyword = place.keyword;
  ArrayRules rules{.size = only(keyword, "Items", all.size), .unique = keyword == "uniqueItems"};
  const auto schema_at = [&](size_t index) {
    const Node* own = inner ? inner : schema_for_item(all, index);
    return own ? own : all.unevaluated ? all.unevaluated : &any_value();
  };
  if (keyword == "items" && place.index) {
    rules.is_tuple = true;
    rules.positions.assign(*place.index, &any_value());
    rules.positions.push_back(schema_at(*place.index));
  } else if (keyword == "items" || keyword == "additionalItems" || keyword == "unevaluatedItems") {
    rules.is_tuple = true;
    rules.positions.assign(all.positions.size(), &any_value());
    rules.additional = schema_at(all.positions.size());
  } else if (keyword == "contains" || keyword.ends_with("Contains")) {
    rules.contains = all.contains;
    rules.contained = all.contained;
  }
  return rules;
}

}  // namespace

const Node& Focus::on(const Trail& trail) {
  const Node* inner = nullptr;
  for (const Step& step : trail | std::views::reverse) {
    const Node& reader = *step.reader->node;
    // With no budget left nothing is searched for, so any schema will do.
    if (!budget_.spend(32 + rules_in(reader.objects).properties.size() +
                       rules_in(reader.arrays).positions.size()))
      return any_value();
    inner = &narrow(step, inner);
  }
  return *inner;
}

// Its source has what a violation's message quotes, and a key by which it is like no real schema.
Node& Focus::make(const Step& step) {
  const Node& reader = *step.reader->node;
  json::Value& source = sources_.emplace_back(json::Object{{"focus", json::Value()}});
  const std::string_view keyword = step.place.keyword;
  const bool leads_on = step.place.name || keyword.ends_with("tems") || keyword.ends_with("ties");
  for (const std::string_view key : {keyword, std::string_view("minimum"),
                                     std::string_view("maximum"), std::string_view("contains")}) {
    const json::Value* value = reader.source->find(key);
    if (value && (!leads_on || value->if_number()) && budget_.spend(value->memory_bytes() / 16)) {
      source.set(key, *value);
    }
  }
  return nodes_.emplace_back(Node{.source = &source, .resource = reader.resource});
}

// `inner` stands in for the reader's subschema at the step's place; it is null at the last step.
const Node& Focus::narrow(const Step& step, const Node* inner) {
  const Node& reader = *step.reader->node;
  const std::string_view keyword = step.place.keyword;
  if (keyword.empty() || keyword == "allOf" || keyword == "anyOf" || keyword == "oneOf") {
    return inner ? *inner : reader;
  }
  Node& node = make(step);
  if (step.reader->kind == Kind::number) {
    node.numbers = std::make_unique<NumberRules>(only(keyword, rules_in(reader.numbers)));
  } else if (step.reader->kind == Kind::string) {
    const StringRules& all = rules_in(reader.strings);
    node.strings = std::make_unique<StringRules>(StringRules{
        only(keyword, "Length", all.length), keyword == "pattern" ? all.pattern : nullptr});
  } else if (step.reader->kind == Kind::array) {
    node.arrays = std::make_unique<ArrayRules>(only(step.place, inner, rules_in(reader.arrays)));
  } else if (step.reader->kind == Kind::object) {
    narrow_object(step, inner, node);
  } else {
    node.general = std::make_unique<GeneralRules>(only(keyword, rules_in(reader.general)));
  }
  return node;
}

void Focus::narrow_object(const Step& step, const Node* inner, Node& node) {
  const ObjectRules& all = rules_in(step.reader->node->objects);
  const auto& [keyword, name, index] = step.place;
  node.objects = std::make_unique<ObjectRules>();
  ObjectRules& rules = *node.objects;
  rules.size = only(keyword, "Properties", all.size);
  if (keyword == "required") {
    rules.properties = {{*name, nullptr, true}};
  } else if (keyword == "properties" && (inner || all.declared(*name))) {
    rules.properties = {{*name, inner ? inner : all.declared(*name)}};
  } else if (keyword == "properties") {
    // Whatever the reader has for names that it does not declare, applied to this one alone.
    const Nodes matched = schemas_for_name(all, *name, budget_);
    rules.properties = {{*name, matched.empty() ? rest_of(all) : matched.front()}};
  } else if (keyword == "dependencies") {
    for (const Dependency& dependency : all.dependencies) {
      if (dependency.name != *name) continue;
      Dependency& kept = rules.dependencies.emplace_back(dependency);
      if (inner && kept.schema) kept.schema = inner;
    }
  } else if (keyword == "propertyNames") {
    rules.names = all.names;
  } else if (!keyword.starts_with("min") && !keyword.starts_with("max")) {
    for (const Property& property : all.properties) {
      if (property.schema) rules.properties.push_back({property.name, &any_value()});
    }
    for (const auto& [pattern, schema] : all.patterns) {
      rules.patterns.push_back({pattern, name ? schema : &any_value()});
    }
    rules.additional = inner ? inner : rest_of(all);
  }
  rules.build_index();
}

}  // namespace tenet::explain::json_schema
