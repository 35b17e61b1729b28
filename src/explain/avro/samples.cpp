#include "explain/avro/samples.h"

#include <algorithm>
#include <queue>

#include <tenet/avro/logical.h>

#include "avro/defaults.h"
#include "explain/avro/wording.h"

namespace tenet::avro::advice {
namespace {

using namespace std::string_view_literals;

// Times are all 10:30 on 15 January 2024.
int64_t example_integer(Logical kind) {
  constexpr int64_t day = 19'737;
  constexpr int64_t second_of_day = 37'800;
  if (kind == Logical::none) return 1;
  if (kind == Logical::date) return day;
  return (second_of_day + (kind > Logical::time_micros ? day * 86'400 : 0)) *
         ticks_per_second(kind);
}

std::optional<json::Value> example_text(const Node& node) {
  switch (node.logical.kind) {
    case Logical::decimal: return decimal_of_digits(node, std::min(4, node.logical.precision));
    case Logical::big_decimal: return text_of_bytes("\x04\x04\xD2\x04");  // 12.34
    case Logical::duration: return std::string("\1\0\0\0\2\0\0\0\0\0\0\0"sv);
    default: break;
  }
  if (node.type == Type::fixed) return std::string(node.size, 'a');
  return json::Value(node.logical.kind == Logical::uuid ? "123e4567-e89b-42d3-a456-426614174000"
                                                        : "a");
}

std::string zero_text(const Node& node) {
  if (node.type == Type::fixed) return std::string(node.size, '\0');
  switch (node.logical.kind) {
    case Logical::decimal: return std::string("\0"sv);
    case Logical::big_decimal: return std::string("\2\0\0"sv);
    case Logical::uuid: return "00000000-0000-0000-0000-000000000000";
    default: return "";
  }
}

}  // namespace

Samples::Samples(const Schema& schema, Budget& budget)
    : schema_(schema), budget_(budget), sizes_(schema.nodes().size(), no_value) {
  measure();
}

// Smallest first, as in a search for shortest paths: a union is settled by its first branch to be
// settled, and a record by its last field.
void Samples::measure() {
  using Offer = std::pair<size_t, NodeId>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  std::vector<std::vector<NodeId>> users(sizes_.size());
  std::vector<size_t> awaited(sizes_.size());
  std::vector<size_t> totals(sizes_.size(), 1);
  const auto offer = [&](size_t size, NodeId id) {
    offers.emplace(std::min(size, max_size + 1), id);
  };
  for (NodeId id = 0; id < sizes_.size(); ++id) {
    const Node& node = schema_[id];
    if (!budget_.spend(4 + node.fields.size() + node.branches.size())) return;
    for (const Field& field : node.fields) users[field.type].push_back(id);
    for (const NodeId branch : node.branches) users[branch].push_back(id);
    awaited[id] = node.type == Type::union_ ? 1 : node.fields.size();
    const bool is_empty_enum = node.type == Type::enumeration && node.symbols.empty();
    if (awaited[id] == 0 && !is_empty_enum) offer(node.type == Type::null ? 0 : 1 + node.size, id);
  }
  while (!offers.empty()) {
    const auto [size, id] = offers.top();
    offers.pop();
    sizes_[id] = size;
    for (const NodeId user : users[id]) {
      if (awaited[user] == 0) continue;
      totals[user] += std::max<size_t>(size, 1);
      if (--awaited[user] == 0) offer(totals[user], user);
    }
  }
}

uint32_t Samples::smallest_branch(const Node& union_type) const {
  const auto& branches = union_type.branches;
  const auto smallest =
      std::ranges::min_element(branches, {}, [&](NodeId id) { return sizes_[id]; });
  return static_cast<uint32_t>(smallest - branches.begin());
}

std::optional<json::Value> Samples::example(NodeId type, size_t depth) {
  return make(type, Style::example, depth);
}

std::optional<json::Value> Samples::zero(NodeId type) { return make(type, Style::zero, 0); }

std::optional<json::Value> Samples::make(NodeId type, Style style, size_t depth) {
  const Node& node = schema_[type];
  if (sizes_[type] > max_size || depth > max_depth) return std::nullopt;
  if (!budget_.spend(8 + node.size + node.branches.size() + node.name.size())) return std::nullopt;
  const bool is_zero = style == Style::zero;
  switch (node.type) {
    case Type::null: return json::Value();
    case Type::boolean: return json::Value(!is_zero);
    case Type::int32:
    case Type::int64: return integer(is_zero ? 0 : example_integer(node.logical.kind));
    case Type::float32:
    case Type::float64: return json::Number{is_zero ? "0.0" : "1.5"};
    case Type::bytes:
    case Type::string:
    case Type::fixed: return is_zero ? zero_text(node) : example_text(node);
    case Type::array: return json::Array();
    case Type::map: return json::Object();
    case Type::enumeration: {
      const std::string& symbol = node.symbols[is_zero ? node.default_symbol.value_or(0) : 0];
      return budget_.spend(symbol.size()) ? std::optional<json::Value>(symbol) : std::nullopt;
    }
    case Type::union_: break;
    case Type::record: {
      json::Object members;
      for (const Field& field : node.fields) {
        std::optional<json::Value> value = make(field.type, style, depth + 1);
        if (!value || !budget_.spend(field.name.size())) return std::nullopt;
        members.push_back({field.name, std::move(*value)});
      }
      return members;
    }
  }
  // Most implementations take a default only from the first branch. Inside a record that branch
  // may be the record again.
  const NodeId first = node.branches.front();
  const bool takes_first = is_zero && (depth == 0 || schema_[first].type != Type::record);
  const NodeId branch =
      takes_first && has_value(first) ? first : node.branches[smallest_branch(node)];
  std::optional<json::Value> value = make(branch, style, depth + 1);
  if (is_zero || !value) return value;
  return in_branch(schema_[branch], std::move(*value));
}

json::Value integer(int64_t number) { return json::Number{std::to_string(number)}; }

json::Value object_of(std::string_view key, json::Value value) {
  json::Value object = json::Object();
  object.set(key, std::move(value));
  return object;
}

json::Value in_branch(const Node& branch, json::Value value) {
  if (branch.type == Type::null) return value;
  return object_of(is_named(branch.type) ? branch.name : type_name(branch.type), std::move(value));
}

std::optional<json::Value> decimal_of_digits(const Node& decimal, int32_t count) {
  constexpr int32_t most_digits = 1'000;
  if (count > most_digits) return std::nullopt;
  std::string digits;
  for (int32_t i = 0; i < count; ++i) digits += static_cast<char>('1' + i % 9);
  const Result<Bytes> bytes = decimal_bytes(digits, count, 0, decimal.size);
  if (!bytes) return std::nullopt;
  return text_of_bytes(std::string(bytes->begin(), bytes->end()));
}

}  // namespace tenet::avro::advice
