#include "explain/avro/remedy.h"

#include <algorithm>
#include <cctype>

#include "avro/defaults.h"
#include "avro/union_match.h"
#include "explain/avro/samples.h"
#include "explain/avro/wording.h"
#include "explain/phrases.h"
#include "json/writer.h"

namespace tenet::avro::advice {
namespace {

using explain::backquoted;

std::unordered_set<std::string_view> type_names(const Schema& schema) {
  std::unordered_set<std::string_view> names;
  for (const Node& node : schema.nodes()) {
    if (is_named(node.type)) names.insert(node.name);
  }
  return names;
}

// "userId" and "user_id", or "name" and "full_name".
bool are_alike(std::string a, std::string b) {
  for (std::string* name : {&a, &b}) {
    std::erase(*name, '_');
    for (char& letter : *name)
      letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  if (a.size() > b.size()) std::swap(a, b);
  return a == b || (a.size() > 2 && (b.starts_with(a) || b.ends_with(a)));
}

std::span<const NodeId> branches_of(const Schema& schema, const NodeId& type) {
  return schema[type].type == Type::union_ ? std::span(schema[type].branches) : std::span(&type, 1);
}

bool has(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

// Where a route ends, in the newer schema.
struct Adviser::Place {
  Site site;
  const Field* old_field = nullptr;
  std::string name;  // For sentences: "`tags`", "the items of `tags`".
};

Adviser::Adviser(const Clash& clash, Budget& budget)
    : clash_(clash),
      budget_(budget),
      reader_samples_(clash.reader, budget),
      new_names_(type_names(clash.newer())),
      old_names_(type_names(clash.older())) {}

Adviser::Place Adviser::place_of(const Route& route) const {
  const bool backward = clash_.is_backward();
  Place place{.name = "the schema"};
  std::string_view part;
  for (const auto& [step, position] : route.hops) {
    if (step->op == Op::record) {
      const uint32_t source = clash_.plan.fields(*step)[position].writer_field;
      place.site = {clash_.new_type(*step), backward ? position : source};
      place.old_field =
          &clash_.older()[clash_.old_type(*step)].fields[backward ? source : position];
      part = "";
    } else if (step->op == Op::array || step->op == Op::map) {
      place.site.inner.push_back(0);
      part = step->op == Op::array ? "the items of " : "the values of ";
    } else if (step->op == (backward ? Op::reader_branch : Op::writer_union)) {
      place.site.inner.push_back(backward ? step->index : position);
    }
  }
  if (const auto record = place.site.record) {
    place.name = backquoted(clash_.newer()[*record].fields[place.site.field].name);
  }
  place.name.insert(0, part);
  return place;
}

Remedy Adviser::remedy(Route route) {
  const Node* reference = nullptr;
  const auto note_reference = [&](const Step& step) {
    const Node& node = clash_.newer()[clash_.new_type(step)];
    if (node.is_reference) reference = &node;
  };
  for (size_t i = 0; i < route.hops.size(); ++i) {
    const Step& step = *route.hops[i].step;
    if (step.op == Op::record) note_reference(step);
    if (step.op != Op::fail || is_renamed(clash_.new_type(step), clash_.old_type(step))) continue;
    // The differences inside two unrelated types are not the ones to mend.
    route.hops.resize(i);
    route.end = &step;
  }
  if (route.end->op == Op::enumeration || route.end->fault == Fault::fixed_size_mismatch) {
    note_reference(*route.end);
  }
  Remedy found = for_cause(route);
  if (reference != nullptr) {
    found.sentence += fmt::format(" (in the referenced schema of {})", backquoted(reference->name));
  }
  found.sentence += '.';
  return found;
}

Remedy Adviser::for_cause(const Route& route) {
  const Step& step = *route.end;
  const NodeId type = clash_.new_type(step);
  switch (step.fault) {
    case Fault::none: return for_symbols(step);
    case Fault::type_mismatch:
    case Fault::name_mismatch:
    case Fault::missing_union_branch: return for_other_type(route);
    case Fault::missing_default:
    case Fault::unusable_default:
      return clash_.is_backward() ? for_added_field(route) : for_dropped_field(step);
    case Fault::ambiguous_alias:
    case Fault::shared_alias: return for_aliases(step);
    case Fault::fixed_size_mismatch: break;
    default: return for_logical_type(route);
  }
  const uint32_t size = clash_.older()[clash_.old_type(step)].size;
  return {fmt::format("Keep the size of {} at {}, and put values of another size in a new field",
                      backquoted(clash_.newer()[type].short_name()), size),
          [=](SchemaText& text) { text.set_on_type(type, {}, "size", integer(size)); }};
}

// A field that the reader no longer reads, of the same type, and in the same place or named alike.
const Field* Adviser::earlier_name(const Step& record, uint32_t field) {
  const Field& added = clash_.reader[record.reader].fields[field];
  const std::vector<Field>& written = clash_.writer[record.writer].fields;
  if (!budget_.spend(record.count + written.size())) return nullptr;
  std::vector<bool> is_read(written.size());
  for (const FieldStep& step : clash_.plan.fields(record)) {
    if (step.writer_field != absent) is_read[step.writer_field] = true;
  }
  const std::string type = spelled(clash_.reader, added.type);
  const Field* found = nullptr;
  for (size_t i = 0; i < written.size(); ++i) {
    if (is_read[i] || clash_.reader[record.reader].find_field(written[i].name)) continue;
    const std::string old_type = spelled(clash_.writer, written[i].type);
    if (!budget_.spend(4 + old_type.size() + added.name.size() / 8) || old_type != type) continue;
    if (are_alike(added.name, written[i].name)) return &written[i];
    if (i == field) found = &written[i];
  }
  return found;
}

Remedy Adviser::for_added_field(const Route& route) {
  const Step& step = *route.end;
  const Field& field = clash_.reader[step.reader].fields[step.index];
  const std::string name = backquoted(field.name);
  const Field* old = earlier_name(*route.hops.back().step, step.index);
  // Under FULL the old reader must also do without the old name.
  if (old != nullptr && (!clash_.both_directions || old->default_value)) {
    return {
        fmt::format("If {} is the new name of {}, give it that alias; otherwise give it a default",
                    name, backquoted(old->name)),
        [&step, old](SchemaText& text) { text.add_alias(step.reader, step.index, old->name); }};
  }
  const std::optional<json::Value> zero = reader_samples_.zero(field.type);
  const std::string_view what =
      step.fault == Fault::unusable_default ? "a default that is a value of its type" : "a default";
  if (!zero) return {fmt::format("Make {} nullable, with the default null", name), {}};
  const std::string shown = json::to_text(*zero);
  return {fmt::format("Give {} {}{}", name, what, shown.size() > 40 ? "" : ", such as " + shown),
          [&step, zero](SchemaText& text) { text.set_default(step.reader, step.index, zero); }};
}

Remedy Adviser::for_dropped_field(const Step& step) {
  Field field = clash_.reader[step.reader].fields[step.index];
  field.default_value = reader_samples_.zero(field.type);
  field.aliases.clear();
  const std::string name = backquoted(field.name);
  std::string sentence =
      clash_.transitive
          ? fmt::format("Keep {}: an earlier version needs it, and the level is transitive", name)
          : fmt::format(
                "Drop {} in two steps: first register a version that keeps it with a "
                "default, then one without it",
                name);
  const Node& record = clash_.writer[step.writer];
  return {std::move(sentence), [&step, &record, field](SchemaText& text) {
            text.restore_field(step.writer, field);
            // A field that was renamed from it would now match two.
            for (uint32_t i = 0; i < record.fields.size(); ++i) {
              if (has(record.fields[i].aliases, field.name))
                text.drop_alias(step.writer, i, field.name);
            }
          }};
}

Remedy Adviser::for_aliases(const Step& step) {
  const Field& field = clash_.reader[step.reader].fields[step.index];
  const Node& written = clash_.writer[step.writer];
  const auto clashing = std::ranges::find_if(field.aliases, [&](const std::string& alias) {
    return alias != field.name && written.find_field(alias);
  });
  const std::string& alias = *clashing;
  if (clash_.is_backward()) {
    return {fmt::format("Remove the alias {} from {}", backquoted(alias), backquoted(field.name)),
            [&step, &alias](SchemaText& text) { text.drop_alias(step.reader, step.index, alias); }};
  }
  return {fmt::format("Give {} another name, since the old schema has that one as an alias of {}",
                      backquoted(alias), backquoted(field.name)),
          {}};
}

Remedy Adviser::for_symbols(const Step& step) {
  const Node& from = clash_.writer[step.writer];
  json::Array known;
  std::vector<std::string_view> unknown;
  if (!budget_.spend(2 * from.symbols.size())) return {"Keep the symbols of the enum", {}};
  for (size_t i = 0; i < from.symbols.size(); ++i) {
    clash_.plan.symbols(step)[i] == absent ? void(unknown.emplace_back(from.symbols[i]))
                                           : void(known.emplace_back(from.symbols[i]));
  }
  const NodeId type = clash_.new_type(step);
  const std::string name = backquoted(clash_.newer()[type].short_name());
  const std::string listed = explain::listed(unknown);
  if (clash_.is_backward()) {
    return {fmt::format("Keep {} in {}, or give that enum a default symbol", listed, name),
            [=](SchemaText& text) {
              for (const std::string_view symbol : unknown)
                text.append_on_type(type, "symbols", symbol);
            }};
  }
  const bool keeps_default =
      from.default_symbol && clash_.plan.symbols(step)[*from.default_symbol] != absent;
  const std::vector<std::string>& old_symbols = clash_.reader[step.reader].symbols;
  if (known.empty()) known.assign(old_symbols.begin(), old_symbols.end());
  const auto edit = [=, transitive = clash_.transitive](SchemaText& text) {
    if (known.empty()) return;
    text.set_on_type(type, {}, "symbols", known);
    if (!keeps_default && (!transitive || from.default_symbol))
      text.set_on_type(type, {}, "default", known[0]);
  };
  if (clash_.transitive) {
    return {fmt::format("Leave {} out of {}: an earlier version has no default symbol, and the "
                        "level is transitive",
                        listed, name),
            edit};
  }
  return {fmt::format("Add {} in two steps: first register a version that only gives {} a default "
                      "symbol, then one with the new symbols",
                      listed, name),
          edit};
}

// Each name is in one schema alone, and the two types share at least half of their members.
bool Adviser::is_renamed(NodeId new_type, NodeId old_type) {
  const Node& now = clash_.newer()[new_type];
  const Node& old = clash_.older()[old_type];
  if (!is_named(now.type) || now.type != old.type || now.size != old.size) return false;
  const size_t members = old.fields.size() + old.symbols.size();
  if (!budget_.spend(4 + 4 * members) || old_names_.contains(now.name) ||
      new_names_.contains(old.name)) {
    return false;
  }
  size_t shared = 0;
  for (const Field& field : old.fields) shared += now.find_field(field.name) ? 1 : 0;
  for (const std::string& symbol : old.symbols) shared += now.find_symbol(symbol) ? 1 : 0;
  return 2 * shared >= members;
}

// The new type and the old, if the type that `step` cannot read only has another name.
std::optional<std::pair<NodeId, NodeId>> Adviser::renamed_branch(const Step& step) {
  for (const NodeId branch : branches_of(clash_.reader, step.reader)) {
    const auto pair =
        clash_.is_backward() ? std::pair(branch, step.writer) : std::pair(step.writer, branch);
    if (is_renamed(pair.first, pair.second)) return pair;
  }
  return std::nullopt;
}

Remedy Adviser::for_renamed_type(NodeId new_type, NodeId old_type) {
  const Node& now = clash_.newer()[new_type];
  const Node& old = clash_.older()[old_type];
  // An alias cannot name a type outside any namespace from inside one.
  const bool can_alias = !namespace_of(old.name).empty() || namespace_of(now.name).empty();
  if (clash_.is_backward() && can_alias &&
      (!clash_.both_directions || has(old.aliases, now.name))) {
    return {
        fmt::format("Give {} the alias {}", backquoted(now.short_name()), backquoted(old.name)),
        [new_type, &old](SchemaText& text) { text.append_on_type(new_type, "aliases", old.name); }};
  }
  return {fmt::format("Keep the name {} instead of {}", backquoted(old.short_name()),
                      backquoted(now.short_name())),
          [new_type, &old](SchemaText& text) { text.rename_type(new_type, old.short_name()); }};
}

Remedy Adviser::for_other_type(Route route) {
  const Step& step = *route.end;
  if (const auto renamed = renamed_branch(step))
    return for_renamed_type(renamed->first, renamed->second);
  // One branch of the writer's union fails, but the type to speak of is the whole union.
  if (!route.hops.empty() && route.hops.back().step->op == Op::writer_union) {
    route.end = route.hops.back().step;
    route.hops.pop_back();
  }
  const Place place = place_of(route);
  const NodeId old_type = clash_.old_type(*route.end);
  const std::string old_spelling = backquoted(spelled(clash_.older(), old_type));
  const Node& from = clash_.writer[step.writer];
  const bool has_union =
      route.end->op == Op::writer_union || step.fault == Fault::missing_union_branch;
  if (route.hops.empty() && !has_union) {
    return {fmt::format("Keep the type {}, or register this schema under another subject",
                        old_spelling),
            {}};
  }
  // A union of the two would be pointless for a narrower number, and invalid for a shared name.
  const bool excludes_union =
      std::ranges::any_of(branches_of(clash_.reader, step.reader), [&](NodeId id) {
        const Node& to = clash_.reader[id];
        return promotes(to.type, from.type) || (is_named(from.type) && to.name == from.name);
      });
  if (clash_.is_backward() && !clash_.both_directions && !excludes_union) {
    const std::string branch = backquoted(spelled(clash_.writer, step.writer));
    return {step.fault == Fault::missing_union_branch
                ? fmt::format("Keep {} in the union of {}", branch, place.name)
                : fmt::format("Change the type of {} back to {}, or to a union that also has {}",
                              place.name, old_spelling, branch),
            [place, &step](SchemaText& text) { text.add_branch(place.site, step.writer); }};
  }
  const Site& site = place.site;
  const Field* field = site.record ? &clash_.newer()[*site.record].fields[site.field] : nullptr;
  const bool spoils_default = field != nullptr && field->default_value &&
                              !Defaults(clash_.older().nodes(), Defaults::Rule::usable, budget_)
                                   .fits(place.old_field->type, *field->default_value);
  return {
      fmt::format("Change the type of {} back to {}{}", place.name, old_spelling,
                  field != nullptr ? ", and put the new type in a new field with a default" : ""),
      [=](SchemaText& text) {
        text.restore_type(place.site, old_type);
        if (spoils_default)
          text.set_default(*place.site.record, place.site.field, place.old_field->default_value);
      }};
}

Remedy Adviser::for_logical_type(const Route& route) {
  const Step& step = *route.end;
  const Place place = place_of(route);
  const NodeId type = clash_.new_type(step);
  const Node& now = clash_.newer()[type];
  const NodeId old_type = clash_.old_type(step);
  const Node& old = clash_.older()[old_type];
  const bool is_decimal = old.logical.kind == Logical::decimal;
  const bool keeps_precision =
      step.fault == Fault::decimal_scale && !clash_.both_directions &&
      now.logical.precision >= old.logical.scale &&
      clash_.reader[step.reader].logical.precision >= clash_.writer[step.writer].logical.precision;
  const auto edit = [=, &now, &old](SchemaText& text) {
    if (step.fault == Fault::logical_type && !is_named(now.type)) {
      return text.restore_type(place.site, old_type);
    }
    const auto set = [&](std::string_view key, const json::Value& value) {
      text.set_on_type(type, place.site, key, value);
    };
    if (now.type != old.type) set("type", std::string(type_name(old.type)));
    set("logicalType", is_decimal ? "decimal" : describe(old.logical));
    if (is_decimal && !keeps_precision) set("precision", integer(old.logical.precision));
    if (is_decimal && now.logical.scale != old.logical.scale)
      set("scale", integer(old.logical.scale));
  };
  if (step.fault == Fault::decimal_precision) {
    return {fmt::format("Keep the precision of {} at {}", place.name, old.logical.precision), edit};
  }
  const std::string kept =
      step.fault == Fault::decimal_scale
          ? fmt::format("the scale of {} at {}", place.name, old.logical.scale)
          : fmt::format("{} as {}", place.name, backquoted(spelled(clash_.older(), old_type)));
  return {fmt::format("Keep {}, and put {} in a new field with a default", kept,
                      backquoted(spelled(clash_.newer(), type))),
          edit};
}

}  // namespace tenet::avro::advice
