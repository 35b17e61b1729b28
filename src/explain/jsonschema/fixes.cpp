// Each fix is an edit to the newer schema, which is the reader or the writer by direction.
#include "explain/jsonschema/overlap.h"
#include "explain/jsonschema/parts.h"
#include "explain/phrases.h"
#include "jsonschema/validator.h"

namespace tenet::explain::json_schema {
namespace {

using jsonschema::rules_in;

constexpr std::string_view lenient = "set the subject's `compatibilityPolicy` to LENIENT";
constexpr std::string_view root_schema = "the root schema";

// The value that the last step is taken from: "`stops[].name`".
std::string place_in_record(const Trail& trail) {
  std::string path;
  for (size_t i = 0; i + 1 < trail.size(); ++i) {
    const auto& [keyword, name, index] = trail[i].place;
    const std::string_view dot = path.empty() ? "" : ".";
    if (keyword == "properties") path.append(dot).append(excerpt(*name));
    if (keyword.ends_with("Properties")) path.append(dot).append("*");
    if (keyword.ends_with("tems")) path += index ? fmt::format("[{}]", *index) : "[]";
  }
  return path.empty() ? std::string(root_schema) : backquoted(path);
}

std::string quoted(const json::Value& value) { return backquoted(json::to_text(value)); }

class Adviser {
 public:
  Adviser(const Finding& cause, const Refusal& refusal)
      : cause_(cause),
        refusal_(refusal),
        last_(cause.trail.back()),
        kind_(cause.incompatibility.kind),
        sides_(sides_of(last_, refusal)),
        where_(place_in_record(cause.trail)),
        name_(backquoted(last_.place.name.value_or(""))) {}

  [[nodiscard]] std::string sentence() const {
    const std::string_view keyword = last_.place.keyword;
    if (cause_.record) return for_record();
    if (is_about_requirement(cause_) || keyword == "required") return for_requirement();
    if (keyword == "properties") return for_property();
    if (keyword == "additionalProperties" || keyword == "unevaluatedProperties") return for_rest();
    if (keyword == "enum") return for_enum();
    if (keyword.empty() || keyword.ends_with("Of")) return for_type();
    if (last_.place.index) {
      return fmt::format("Keep item {} of {} as the old schema has it.", *last_.place.index,
                         where_);
    }
    if (last_.place.name) {
      return fmt::format("Keep the `{}` of {} for {} as the old schema has them.",
                         as_written(keyword), where_, name_);
    }
    return for_keyword(keyword);
  }

 private:
  [[nodiscard]] bool may_be_waived() const { return refusal_.options.policy == Policy::strict; }
  [[nodiscard]] std::string or_lenient() const {
    return may_be_waived() ? fmt::format(", or {}", lenient) : "";
  }

  // The rules give the modern drafts' two keywords for dependencies their one older name.
  [[nodiscard]] std::string_view as_written(std::string_view keyword) const {
    if (keyword != "dependencies") return keyword;
    for (const Node* side : {last_.reader->node, last_.writer->node}) {
      for (const std::string_view modern : {"dependentRequired", "dependentSchemas"}) {
        const json::Value* entries = side->source->find(modern);
        if (entries && entries->find(*last_.place.name)) return modern;
      }
    }
    return keyword;
  }

  [[nodiscard]] std::string for_record() const {
    const std::string& path = cause_.incompatibility.path;
    const std::string place = path == "#/" ? std::string(root_schema) : backquoted(path);
    const Node& reader = *last_.reader->node;
    // The record is small, and a search of fewer steps has validated it.
    Budget budget(Limits().check_steps / 25);
    const jsonschema::Violation violation = validate(reader, *cause_.record, budget)
                                                .value_or(std::nullopt)
                                                .value_or(jsonschema::Violation());
    const bool overlaps = violation.keyword == "oneOf" &&
                          fits_several(reader, *cause_.record, violation.path, budget);
    if (overlaps && widens(refusal_)) {
      return fmt::format(
          "The example fits several members of the `oneOf` of {}: change it to `anyOf`, or make "
          "the members exclude each other, or {}.",
          place, lenient);
    }
    const std::string_view reason =
        overlaps ? " (a value that fits several members of a `oneOf` is refused)"
        : violation.keyword == "type" ? " (a schema with no `type` allows every type)"
                                      : "";
    return fmt::format("Keep {} as the old schema has it{}, or {}.", place, reason, lenient);
  }

  // The rules call it a change of type when a schema gains one of these.
  [[nodiscard]] std::string without_gained_keyword() const {
    for (const std::string_view keyword : {"if", "not"}) {
      if (sides_.newer.source->find(keyword) && !sides_.older.source->find(keyword)) {
        return fmt::format(", without `{}`", keyword);
      }
    }
    return "";
  }

  [[nodiscard]] std::string for_requirement() const {
    if (!refusal_.is_backward()) {
      const bool is_declared = rules_in(sides_.newer.objects).declared(*last_.place.name);
      return fmt::format("Keep {} in the {}`required` list of {}: old readers need it.", name_,
                         is_declared ? "" : "`properties` and the ", where_);
    }
    return fmt::format("Make {} optional: take it out of the `required` list of {}.", name_,
                       where_);
  }

  // The reader declares the name (ADDED) or the writer does (REMOVED), and the other does not.
  [[nodiscard]] std::string for_property() const {
    const bool newer_has_it = rules_in(sides_.newer.objects).declared(*last_.place.name);
    if (!newer_has_it) {
      return fmt::format("Keep {} in the `properties` of {}{}.", name_, where_, or_lenient());
    }
    if (kind_.ends_with("_TO_OPEN_CONTENT_MODEL")) {
      return fmt::format(
          "The old object is open, so old records may hold anything under {}: {} if producers "
          "write "
          "only declared properties, or declare it with no constraints{}.",
          name_, lenient,
          refusal_.both_directions || refusal_.transitive
              ? ""
              : ", or close the object with `\"additionalProperties\": false` in a version of its "
                "own (registered with `force=true`), after which optional properties can be added");
    }
    if (kind_.ends_with("_FROM_CLOSED_CONTENT_MODEL")) {
      return fmt::format(
          "Old readers refuse properties that they do not list, so leave {} out of "
          "{}{}.",
          name_, where_, or_lenient());
    }
    return fmt::format(
        "Give {} the schema that the old version has for undeclared properties of {}.", name_,
        where_);
  }

  [[nodiscard]] std::string for_rest() const {
    const std::string edit = for_keyword(last_.place.keyword);
    return edit.substr(0, edit.size() - 1) + or_lenient() + ".";
  }

  [[nodiscard]] std::string for_enum() const {
    const json::Value* read = last_.reader->node->source->find("enum");
    const json::Value* written = last_.writer->node->source->find("enum");
    constexpr size_t most_compared = 10'000;
    if (written->if_array()->size() + read->if_array()->size() > most_compared) {
      return fmt::format("Keep the `enum` of {} as the old schema has it.", where_);
    }
    std::vector<std::string> texts;
    for (const json::Value& value : values_lacking(*written, *read))
      texts.push_back(json::to_text(value));
    const std::string values = listed(std::vector<std::string_view>(texts.begin(), texts.end()));
    if (refusal_.is_backward()) return fmt::format("Keep {} in the `enum` of {}.", values, where_);
    return fmt::format("Leave {} out of the `enum` of {}: old readers refuse unlisted values.",
                       values, where_);
  }

  [[nodiscard]] std::string for_type() const {
    const std::string was = excerpt(type_label(sides_.older));
    const std::string is = excerpt(type_label(sides_.newer));
    const Node& older = sides_.older;
    if (was == is || older.general || !older.type_keyword) {
      return fmt::format(
          "Keep {} as the old schema has it{}{}.", where_, without_gained_keyword(),
          widens(refusal_) && older.general ? ", or as one member of an `anyOf`" : "");
    }
    if (widens(refusal_) && have_other_types(sides_)) {
      return fmt::format("Let {} be of type `{}` as well as `{}`.", where_, was, is);
    }
    return fmt::format("Keep {} of type `{}`.", where_, was);
  }

  [[nodiscard]] std::string for_keyword(std::string_view keyword) const {
    // The rules give the modern drafts' `items` its older name.
    if (keyword == "additionalItems" && sides_.newer.dialect().draft == jsonschema::Draft::v2020) {
      keyword = "items";
    }
    const json::Value* old = sides_.older.source->find(keyword);
    const json::Value* own = sides_.newer.source->find(keyword);
    // The keyword is unchanged, and a change beside it has made it apply to more.
    if (old && own ? *old == *own : old == own) {
      return fmt::format("Keep {} as the old schema has it.", where_);
    }
    if (old == nullptr) return fmt::format("Remove `{}` from {}.", keyword, where_);
    return fmt::format("Set `{}` of {} back to {}.", keyword, where_, quoted(*old));
  }

  const Finding& cause_;
  const Refusal& refusal_;
  const Step& last_;
  const std::string& kind_;
  Sides sides_;
  std::string where_;
  std::string name_;
};

}  // namespace

json::Array values_lacking(const json::Value& values, const json::Value& others) {
  const auto known = jsonschema::ValueSet::of(*others.if_array());
  Budget budget(Limits().check_steps / 100);
  json::Array rest;
  for (const json::Value& value : *values.if_array()) {
    if (!known.contains(jsonschema::ValueInstance(value), budget)) rest.push_back(value);
  }
  return rest;
}

std::string fix_for(const Finding& cause, const Refusal& refusal) {
  return Adviser(cause, refusal).sentence();
}

}  // namespace tenet::explain::json_schema
