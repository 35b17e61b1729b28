#include "jsonschema/evaluation.h"

#include <array>

#include "json/writer.h"
#include "jsonschema/graph.h"
#include "jsonschema/uri.h"

namespace tenet::jsonschema {
namespace {

// `{0}` is the keyword's value in the schema, and `{1}` the property at fault.
constexpr auto demands = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"", "is not allowed"},
    {"type", "must be of type {0}"},
    {"enum", "must be one of {0}"},
    {"const", "must be {0}"},
    {"anyOf", "must match at least one schema of anyOf"},
    {"oneOf", "must match exactly one schema of oneOf"},
    {"not", "must not match {0}"},
    {"minimum", "must be at least {0}"},
    {"maximum", "must be at most {0}"},
    {"exclusiveMinimum", "must be greater than {0}"},
    {"exclusiveMaximum", "must be less than {0}"},
    {"multipleOf", "must be a multiple of {0}"},
    {"minLength", "must have at least {0} characters"},
    {"maxLength", "must have at most {0} characters"},
    {"pattern", "must match the pattern {0}"},
    {"minItems", "must have at least {0} items"},
    {"maxItems", "must have at most {0} items"},
    {"uniqueItems", "must not repeat an item"},
    {"contains", "must have an item that matches {0}"},
    {"minContains", "must have at least {0} items that match contains"},
    {"maxContains", "must have at most {0} items that match contains"},
    {"minProperties", "must have at least {0} properties"},
    {"maxProperties", "must have at most {0} properties"},
    {"propertyNames", "must not have a property named '{1}'"},
    {"required", "must have the property '{1}'"},
    {"dependencies", "must have the property '{1}', which another of its properties requires"},
    {"dependentRequired", "must have the property '{1}', which another of its properties requires"},
});

std::string describe(const Node& node, std::string_view keyword, std::string_view name) {
  const json::Value* value = node.source->find(keyword);
  if (value && value->if_bool() && keyword.starts_with("exclusive")) {
    value = node.source->find(keyword == "exclusiveMinimum" ? "minimum" : "maximum");
  }
  const auto* demand = std::ranges::find(demands, keyword, [](const auto& d) { return d.first; });
  TENET_ASSERT(demand != demands.end());
  return fmt::format(fmt::runtime(demand->second), value ? excerpt(json::to_text(*value)) : "",
                     excerpt(name));
}

size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (static_cast<uint8_t>(c) >> 6U) != 2; });
}

}  // namespace

bool EvaluationState::violates(const Node& node, std::string_view keyword, std::string_view name) {
  if (trials_ > 0) return false;
  const json::Value* quoted = node.source->find(keyword);
  if (budget_.spend(node.key_count() / 2 + (quoted ? quoted->memory_bytes() / 16 : 0))) {
    violation_ = {"", std::string(keyword), describe(node, keyword, name)};
  }
  return false;
}

bool EvaluationState::failed_in(std::string_view name) {
  if (trials_ > 0) return false;
  std::string step;
  append_pointer_token(step, name);
  violation_.path.insert(0, step);
  return false;
}

bool EvaluationState::failed_in(size_t index) {
  return trials_ == 0 && failed_in(std::to_string(index));
}

bool EvaluationState::give_up(std::string message) {
  if (!error_)
    error_ = {Code::invalid_schema, "The schema cannot be applied: " + std::move(message)};
  return false;
}

bool EvaluationState::check_number(const Node& node, std::string_view number) {
  const NumberRules& rules = *node.numbers;
  if (!budget_.spend(number.size() / 8)) return false;
  const Numeric value(number);
  if (rules.minimum && compare(value, *rules.minimum) < (rules.minimum_excluded ? 1 : 0)) {
    return violates(node, rules.minimum_excluded ? "exclusiveMinimum" : "minimum");
  }
  if (rules.maximum && compare(*rules.maximum, value) < (rules.maximum_excluded ? 1 : 0)) {
    return violates(node, rules.maximum_excluded ? "exclusiveMaximum" : "maximum");
  }
  if (rules.exclusive_minimum && compare(value, *rules.exclusive_minimum) <= 0) {
    return violates(node, "exclusiveMinimum");
  }
  if (rules.exclusive_maximum && compare(value, *rules.exclusive_maximum) >= 0) {
    return violates(node, "exclusiveMaximum");
  }
  if (!rules.multiple_of) return true;
  const std::string_view divisor = rules.multiple_of->text;
  if (!budget_.spend(division_steps(number, divisor))) return false;
  return is_multiple(number, divisor) || violates(node, "multipleOf");
}

bool EvaluationState::check_string(const Node& node, std::string_view text) {
  const auto& [length, pattern] = *node.strings;
  // A character takes one to four bytes, which usually settles it without counting.
  const bool surely_fits = length.min.value_or(0) <= (text.size() + 3) / 4 &&
                           text.size() <= length.max.value_or(SIZE_MAX);
  if (!surely_fits &&
      !(budget_.spend(text.size() / 64) &&
        check_count(node, length, count_characters(text), "minLength", "maxLength"))) {
    return false;
  }
  return pattern == nullptr || matches(*pattern, text) || violates(node, "pattern");
}

bool EvaluationState::matches(const Pattern& pattern, std::string_view text) {
  if (error_) return false;
  if (const auto found = pattern.search(text, budget_)) return *found;
  return give_up(fmt::format("the pattern '{}' is unsupported or takes too long to match",
                             excerpt(pattern.text())));
}

const Node* EvaluationState::target_of(const Link& link) {
  if (link.target == nullptr)
    give_up(fmt::format("the $ref '{}' leads nowhere", excerpt(link.text)));
  if (!link.dynamic_anchor) return link.target;
  ++dynamic_lookups_;
  for (const Resource* resource : scope_) {
    if (!budget_.spend()) return nullptr;
    const auto found = resource->dynamic_anchors.find(*link.dynamic_anchor);
    if (found != resource->dynamic_anchors.end()) return found->second.node;
  }
  return link.target;
}

Validation EvaluationState::outcome(bool valid) {
  if (budget_.used_up()) return budget_.exceeded();
  if (error_) return Failure(std::move(*error_));
  return valid ? std::nullopt : std::optional(std::move(violation_));
}

Validation validate(const Node& schema, const json::Value& value, Budget& budget) {
  return Evaluation<ValueInstance>(budget).run(schema, ValueInstance(value));
}

Validation validate(const Schema& schema, const json::Value& value, Budget& budget) {
  return validate(schema.graph().root(), value, budget);
}

}  // namespace tenet::jsonschema
