#include "explain/avro/example.h"

#include <algorithm>
#include <ranges>

#include <tenet/avro/json.h>

#include "base/hex.h"
#include "explain/avro/wording.h"
#include "explain/phrases.h"

namespace tenet::avro::advice {
namespace {

using explain::backquoted;
using explain::NoExample;

constexpr std::string_view map_key = "key";

bool is_about_a_field(Fault fault) {
  return fault >= Fault::missing_default && fault <= Fault::unusable_default;
}

// Whether the hop adds a level to the example. The last hop to a missing field does not.
bool nests(const Plan& plan, const Hop& hop) {
  const Op op = hop.step->op;
  if (op == Op::record) return plan.fields(*hop.step)[hop.position].writer_field != absent;
  return op == Op::array || op == Op::map || op == Op::writer_union;
}

// "stops[0].name", in the writer's names but for a field that only the reader has.
std::string path_of(const Clash& clash, const Route& route) {
  std::string path;
  for (const auto& [step, position] : route.hops) {
    if (step->op == Op::array) path += "[0]";
    if (step->op == Op::map) path += fmt::format("[\"{}\"]", map_key);
    if (step->op != Op::record) continue;
    const uint32_t source = clash.plan.fields(*step)[position].writer_field;
    path += path.empty() ? "" : ".";
    path += source == absent ? clash.reader[step->reader].fields[position].name
                             : clash.writer[step->writer].fields[source].name;
  }
  return path;
}

// Where aliases are ambiguous, implementations differ. All of them fail only when two fields share
// one source and neither can fall back on a default.
bool breaks_every_reader(const Clash& clash, const Step& step) {
  if (step.fault != Fault::shared_alias) return step.fault != Fault::ambiguous_alias;
  const Node& record = clash.reader[step.reader];
  const Field& field = record.fields[step.index];
  return !field.default_value && std::ranges::none_of(field.aliases, [&](const std::string& alias) {
    const std::optional<uint32_t> rival = record.find_field(alias);
    return clash.writer[step.writer].find_field(alias) &&
           (!rival || record.fields[*rival].default_value);
  });
}

std::string why_rejected(const Clash& clash, const Step& step, const std::string& place,
                         const json::Value& value) {
  const Node& from = clash.writer[step.writer];
  const Node& to = clash.reader[step.reader];
  switch (step.fault) {
    case Fault::none:
      return fmt::format("{} is {}, which is not one of that schema's symbols", place,
                         backquoted(*value.if_string()));
    case Fault::missing_default: return fmt::format("it lacks {}, which has no default", place);
    case Fault::unusable_default:
      return fmt::format("it lacks {}, whose default is not a value of its type", place);
    case Fault::shared_alias:
      return fmt::format("{} and another field both claim one value, and have no default", place);
    case Fault::fixed_size_mismatch:
      return fmt::format("{} has {} bytes, not {}", place, from.size, to.size);
    default: break;
  }
  const bool shows_value = is_primitive(from.type) && from.logical.kind == Logical::none;
  const std::string type = backquoted(spelled(clash.writer, step.writer));
  return fmt::format("{} is {}, which cannot be read as {}", place,
                     from.type == Type::null ? "null"
                     : shows_value ? fmt::format("{} of type {}", json::to_text(value), type)
                                   : "of type " + type,
                     backquoted(spelled(clash.reader, step.reader)));
}

std::string outcome_of(const Clash& clash, const Route& route, const json::Value& value) {
  const Step& step = *route.end;
  const std::string path = path_of(clash, route);
  if (step.fault < Fault::decimal_scale) {
    return fmt::format(
        "The {} schema rejects it: {}.", clash.options.reader_side(),
        why_rejected(clash, step, path.empty() ? "the value" : backquoted(path), value));
  }
  const LogicalType& to = clash.reader[step.reader].logical;
  const std::string written = meaning(clash.writer[step.writer].logical, value);
  const std::string lead = path.empty() ? "The value, " + written + ","
                                        : fmt::format("In {}, {}", backquoted(path), written);
  if (step.fault != Fault::decimal_precision) {
    return fmt::format("{} would be read as {}.", lead, meaning(to, value));
  }
  return fmt::format("{} would be rounded or rejected: the {} schema holds only {} digits.", lead,
                     clash.options.reader_side(), to.precision);
}

}  // namespace

ExampleMaker::ExampleMaker(const Clash& clash, Budget& budget)
    : clash_(clash),
      budget_(budget),
      samples_(clash.writer, budget),
      routes_(
          clash.plan, [this](const Step& step) { return samples_.has_value(step.writer); }, budget),
      decoder_(Decoder::create(clash.writer, clash.reader)) {}

void ExampleMaker::illustrate(const Finding& finding, explain::Problem& problem) {
  constexpr size_t attempts = 4;
  const std::vector<Route> routes = routes_.to_causes(finding, attempts);
  for (const Route& route : routes) {
    if (decoder_ && breaks_every_reader(clash_, *route.end) && illustrate(route, problem)) return;
  }
  if (budget_.used_up()) return;
  // With no route, the writer has no record that gets there.
  problem.no_example = routes.empty() ? NoExample::rule : NoExample::not_found;
}

bool ExampleMaker::illustrate(const Route& route, explain::Problem& problem) {
  const auto depth = static_cast<size_t>(
      std::ranges::count_if(route.hops, [&](const Hop& hop) { return nests(clash_.plan, hop); }));
  const std::optional<json::Value> value = breaking_value(*route.end, depth);
  std::optional<json::Value> record = value ? record_along(route, *value, depth) : std::nullopt;
  if (!record) return false;
  const std::string text = json::to_text(*record);
  std::string bytes;
  if (text.size() > explain::max_example_bytes || !budget_.spend(text.size()) ||
      !json_to_binary(clash_.writer, text, bytes)) {
    return false;
  }
  std::string ignored;
  const Result<size_t> read = decoder_->to_binary(bytes, ignored);
  if (read || read.error().code != Code::incompatible_schema) return false;
  problem.example = std::move(record);
  problem.example_hex = hex_of(bytes);
  problem.outcome = outcome_of(clash_, route, *value);
  return true;
}

std::optional<json::Value> ExampleMaker::breaking_value(const Step& step, size_t depth) {
  const Node& from = clash_.writer[step.writer];
  const Node& to = clash_.reader[step.reader];
  if (depth > Samples::max_depth) return std::nullopt;
  if (is_about_a_field(step.fault)) return json::Value();  // Any record will do.
  if (step.op == Op::enumeration) {
    const std::span<const uint32_t> targets = clash_.plan.symbols(step);
    return from.symbols[std::ranges::find(targets, absent) - targets.begin()];
  }
  if (step.fault == Fault::decimal_precision) {
    return decimal_of_digits(from, to.logical.precision + 1);
  }
  // Any long is refused, but one that no int can hold shows why.
  if (from.type == Type::int64 && from.logical.kind == Logical::none) {
    return json::Number{"3000000000"};
  }
  return samples_.example(step.writer, depth);
}

// As far as it can, so that the example fails for its own reason alone.
std::optional<json::Value> ExampleMaker::readable_value(const Step& step, size_t depth) {
  const Plan& plan = clash_.plan;
  const Node& from = clash_.writer[step.writer];
  if (samples_.size(step.writer) > Samples::max_size || depth > Samples::max_depth) return {};
  if (!step.unreadable || !budget_.spend(step.count)) return samples_.example(step.writer, depth);
  if (step.op == Op::reader_branch) return readable_value(plan.steps[step.next], depth);
  if (step.op == Op::record) return record_around(step, absent, {}, depth);
  if (step.op == Op::enumeration) {
    for (size_t i = 0; i < step.count; ++i) {
      if (plan.symbols(step)[i] != absent) return from.symbols[i];
    }
  }
  if (step.op != Op::writer_union) return samples_.example(step.writer, depth);

  const auto step_of = [&](size_t branch) -> const Step& {
    return plan.steps[plan.branches(step)[branch]];
  };
  constexpr size_t small = 64;
  size_t chosen = samples_.smallest_branch(from);
  for (size_t i = 0; i < step.count && step_of(chosen).unreadable; ++i) {
    if (!step_of(i).unreadable && samples_.size(from.branches[i]) <= small) chosen = i;
  }
  std::optional<json::Value> value = readable_value(step_of(chosen), depth + 1);
  if (!value) return value;
  return in_branch(clash_.writer[from.branches[chosen]], std::move(*value));
}

// A record that has `value` in the writer's field at `field`, unless that is `absent`.
std::optional<json::Value> ExampleMaker::record_around(const Step& record, uint32_t field,
                                                       json::Value value, size_t depth) {
  const std::vector<Field>& fields = clash_.writer[record.writer].fields;
  std::vector<const Step*> steps(fields.size());
  for (const auto [source, step] : clash_.plan.fields(record)) {
    if (source != absent) steps[source] = &clash_.plan.steps[step];
  }
  json::Object members;
  for (uint32_t i = 0; i < fields.size(); ++i) {
    std::optional<json::Value> filler = i == field ? json::Value()
                                        : steps[i] != nullptr
                                            ? readable_value(*steps[i], depth + 1)
                                            : samples_.example(fields[i].type, depth + 1);
    if (!filler || !budget_.spend(fields[i].name.size())) return std::nullopt;
    members.push_back({fields[i].name, std::move(*filler)});
  }
  if (field != absent) members[field].value = std::move(value);
  return members;
}

// From the inside out, starting with `value` at `depth`.
std::optional<json::Value> ExampleMaker::record_along(const Route& route, json::Value value,
                                                      size_t depth) {
  for (const Hop& hop : std::views::reverse(route.hops)) {
    const Step& step = *hop.step;
    if (nests(clash_.plan, hop)) --depth;
    if (step.op == Op::array) {
      json::Array items;
      items.push_back(std::move(value));
      value = std::move(items);
    } else if (step.op == Op::map) {
      value = object_of(map_key, std::move(value));
    } else if (step.op == Op::writer_union) {
      const NodeId branch = clash_.writer[step.writer].branches[hop.position];
      value = in_branch(clash_.writer[branch], std::move(value));
    } else if (step.op == Op::record) {
      const uint32_t field = clash_.plan.fields(step)[hop.position].writer_field;
      std::optional<json::Value> record = record_around(step, field, std::move(value), depth);
      if (!record) return record;
      value = std::move(*record);
    }
  }
  return value;
}

}  // namespace tenet::avro::advice
