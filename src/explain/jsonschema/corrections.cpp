// Mechanical edits. Most give the keyword at fault the value that it has in the older schema.
#include <array>
#include <set>
#include <unordered_map>

#include "explain/json_text.h"
#include "explain/jsonschema/parts.h"
#include "json/parse.h"
#include "jsonschema/graph.h"
#include "schema/native.h"

namespace tenet::explain::json_schema {
namespace {

using json::Value;
using jsonschema::rules_in;
using Keywords = std::vector<std::string_view>;

// Keywords that have a meaning only together, or that the rules know by one name.
Keywords family_of(std::string_view keyword) {
  static const std::array<Keywords, 6> families = {{
      {"items", "prefixItems", "additionalItems"},
      {"contains", "minContains", "maxContains"},
      {"dependencies", "dependentRequired", "dependentSchemas"},
      {"if", "then", "else"},
      {"minimum", "exclusiveMinimum"},
      {"maximum", "exclusiveMaximum"},
  }};
  for (const Keywords& family : families) {
    if (std::ranges::count(family, keyword) > 0) return family;
  }
  return {keyword};
}

class Corrector {
 public:
  Corrector(const Refusal& refusal, std::string_view text) : refusal_(refusal), json_(text) {
    locate(*native<jsonschema::Schema>(refusal.newer()).graph().root().source, json_.root());
  }

  void address(const Finding& cause) {
    const Step& last = cause.trail.back();
    const Sides sides = sides_of(last, refusal_);
    const auto found = spans_.find(sides.newer.source);
    // A schema in another document is not this author's to edit.
    if (found == spans_.end() || cause.record) return;
    const JsonSpan& span = *found->second;
    const std::string_view keyword = last.place.keyword;
    // A shared definition is at fault once for each use.
    if (!made_.emplace(&span, keyword, last.place.name.value_or("")).second) return;
    if (keyword.empty() || keyword.ends_with("Of") || span.opener != '{') {
      restore_type(span, sides);
    } else if (is_about_requirement(cause) || keyword == "required") {
      restore_requirement(span, sides, *last.place.name);
    } else if (keyword == "properties") {
      restore_property(span, sides, cause);
    } else if (keyword == "enum" && widens(refusal_)) {
      for (const Value& value :
           values_lacking(*sides.older.source->find("enum"), *sides.newer.source->find("enum"))) {
        json_.append_to_member(span, "enum", json::to_text(value));
      }
    } else {
      for (const std::string_view member : family_of(keyword)) restore(span, sides, member);
    }
  }

  std::optional<std::string> text() && {
    for (const auto& [span, names] : required_) {
      if (names.empty()) {
        json_.erase_member(*span, "required");
      } else {
        json_.set_member(*span, "required", json::to_text(names));
      }
    }
    return json_.changed() ? std::optional(json_.edited()) : std::nullopt;
  }

 private:
  // The parsed schema may have its keys sorted, so members are paired by name.
  void locate(const Value& value, const JsonSpan& span) {
    spans_[&value] = &span;
    if (const json::Array* items = value.if_array()) {
      for (size_t i = 0; i < std::min(items->size(), span.parts.size()); ++i) {
        locate((*items)[i], span.parts[i]);
      }
    } else if (const json::Object* members = value.if_object()) {
      std::unordered_map<std::string_view, const JsonSpan*> parts;
      for (const JsonSpan& part : span.parts) parts[part.key] = &part;
      for (const auto& [key, member] : *members) {
        if (parts.contains(key)) locate(member, *parts[key]);
      }
    }
  }

  void restore(const JsonSpan& span, const Sides& sides, std::string_view keyword) {
    const Value* old = sides.older.source->find(keyword);
    const Value* own = sides.newer.source->find(keyword);
    if (old == nullptr) {
      json_.erase_member(span, keyword);
    } else if (own == nullptr || *own != *old) {
      json_.set_member(span, keyword, json::to_text(*old));
    }
  }

  void restore_type(const JsonSpan& span, const Sides& sides) {
    const Node& is = sides.newer;
    const Node& was = sides.older;
    if (widens(refusal_) && have_other_types(sides)) {
      json::Array names;
      for (const Value* type : {is.type_keyword, was.type_keyword}) {
        const json::Array own = type->if_array() ? *type->if_array() : json::Array{*type};
        names.insert(names.end(), own.begin(), own.end());
      }
      json_.set_member(span, "type", json::to_text(names));
      return;
    }
    const bool is_plain = is.type_keyword && was.type_keyword && !is.general && !was.general &&
                          is.types != was.types && !was.objects && !was.arrays && !is.objects &&
                          !is.arrays && !is.strings && !is.numbers;
    const bool only_type_differs = is.type_keyword && was.type_keyword && is.types != was.types &&
                                   (is.types & ~was.types & ~jsonschema::integer_type) == 0;
    if (is_plain || only_type_differs) return restore(span, sides, "type");
    // The root's definitions and `$schema` stay, and so do any schema's notes to its readers.
    Value restored = *was.source;
    if (restored.if_object()) {
      for (const char* kept : {"$schema", "$id", "definitions", "$defs", "title", "description"}) {
        if (const Value* own = is.source->find(kept)) restored.set(kept, *own);
      }
    }
    json_.replace(span, json::to_text(restored));
  }

  void restore_requirement(const JsonSpan& span, const Sides& sides, std::string_view name) {
    const Value* listed = sides.newer.source->find("required");
    json::Array& names =
        required_
            .try_emplace(&span, listed && listed->if_array() ? *listed->if_array() : json::Array())
            .first->second;
    const Value entry{std::string(name)};
    std::erase(names, entry);
    if (refusal_.is_backward()) return;
    names.push_back(entry);
    if (!rules_in(sides.newer.objects).declared(name)) declare(span, sides, name);
  }

  void declare(const JsonSpan& span, const Sides& sides, std::string_view name) {
    const Node* old = rules_in(sides.older.objects).declared(name);
    if (old == nullptr) return;
    if (const JsonSpan* properties = span.find("properties")) {
      json_.set_member(*properties, name, json::to_text(*old->source));
    } else {
      json_.set_member(span, "properties",
                       json::to_text(json::Object{{std::string(name), *old->source}}));
    }
  }

  void restore_property(const JsonSpan& span, const Sides& sides, const Finding& cause) {
    const std::string_view name = *cause.trail.back().place.name;
    const Node* own = rules_in(sides.newer.objects).declared(name);
    if (own == nullptr) return declare(span, sides, name);
    const JsonSpan* properties = span.find("properties");
    if (properties == nullptr) return;
    if (!cause.incompatibility.kind.ends_with("_TO_OPEN_CONTENT_MODEL")) {
      json_.erase_member(*properties, name);
      return;
    }
    // An open object can gain only a property that allows everything.
    Value unconstrained = json::Object();
    for (const char* kept : {"title", "description", "default", "examples"}) {
      if (const Value* note = own->source->find(kept)) unconstrained.set(kept, *note);
    }
    json_.set_member(*properties, name, json::to_text(unconstrained));
  }

  const Refusal& refusal_;
  JsonText json_;
  std::unordered_map<const Value*, const JsonSpan*> spans_;
  std::set<std::tuple<const JsonSpan*, std::string_view, std::string_view>> made_;
  std::map<const JsonSpan*, json::Array> required_;  // The lists as they are to be.
};

}  // namespace

std::optional<std::string> corrected_text(const Findings& causes, const Refusal& refusal,
                                          std::string_view text) {
  if (!json::parse(text, {.comments = true})) return std::nullopt;
  Corrector corrector(refusal, text);
  for (const Finding& cause : causes) corrector.address(cause);
  return std::move(corrector).text();
}

}  // namespace tenet::explain::json_schema
