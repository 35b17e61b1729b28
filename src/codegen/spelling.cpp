#include "codegen/spelling.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "codegen/source_text.h"

namespace tenet::codegen {

using avro::Logical;
using avro::Type;
using avro::detail::Reader;

namespace {

std::optional<std::string_view> time_type(Logical logical) {
  switch (logical) {
    case Logical::date: return "Date";
    case Logical::time_millis: return "TimeMillis";
    case Logical::time_micros: return "TimeMicros";
    case Logical::timestamp_millis: return "TimestampMillis";
    case Logical::timestamp_micros: return "TimestampMicros";
    case Logical::timestamp_nanos: return "TimestampNanos";
    case Logical::local_timestamp_millis: return "LocalTimestampMillis";
    case Logical::local_timestamp_micros: return "LocalTimestampMicros";
    case Logical::local_timestamp_nanos: return "LocalTimestampNanos";
    default: return std::nullopt;
  }
}

std::string primitive_type(const Shape& shape) {
  constexpr std::array<std::string_view, avro::primitive_count> types = {
      "::std::monostate",     "bool",         "::std::int32_t", "::std::int64_t", "float", "double",
      "::tenet::avro::Bytes", "::std::string"};
  const avro::LogicalType& logical = shape.node->logical;
  if (logical.kind == Logical::decimal) {
    return fmt::format("::tenet::avro::Decimal<{}, {}>", logical.precision, logical.scale);
  }
  if (const auto time = time_type(logical.kind)) return fmt::format("::tenet::avro::{}", *time);
  return std::string(types[static_cast<size_t>(shape.type)]);
}

// The branch other than null, in a union of the two.
const Shape* optional_part(const Shape& shape) {
  const auto null =
      shape.type == Type::union_ && shape.size == 2 ? shape.branch_of(Type::null) : std::nullopt;
  return null ? shape.parts[1 - *null] : nullptr;
}

void add_to_list(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

std::string integer_value(int64_t number, const Shape& shape) {
  // The literal's own sign is an operator, so the least number has none.
  std::string text =
      number == INT64_MIN ? fmt::format("{} - 1", number + 1) : std::to_string(number);
  const Logical logical = shape.node->logical.kind;
  if (!time_type(logical)) return text;
  const std::string type = primitive_type(shape);
  if (logical == Logical::time_millis || logical == Logical::time_micros)
    return fmt::format("{}({})", type, text);
  return fmt::format("{0}({0}::duration({1}))", type, text);
}

template <class Real>
std::string real_value(Real number, const Shape& shape) {
  if (!std::isfinite(number)) {
    return fmt::format("{}::std::numeric_limits<{}>::{}()", number < 0 ? "-" : "",
                       primitive_type(shape), std::isnan(number) ? "quiet_NaN" : "infinity");
  }
  std::string text = fmt::format("{}", number);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return shape.type == Type::float32 ? text + "F" : text;
}

std::string string_value(std::string_view text) {
  if (text.find('\0') == std::string_view::npos) return string_literal(text);
  return fmt::format("::std::string({}, {})", string_literal(text), text.size());
}

std::string bytes_value(std::string_view bytes, const Shape& shape, const std::string& type) {
  const Logical logical = shape.node->logical.kind;
  std::string list;
  for (size_t i = 0; i < bytes.size(); i += logical == Logical::duration ? 4 : 1) {
    add_to_list(
        list, std::to_string(logical == Logical::duration ? avro::detail::load<uint32_t>(&bytes[i])
                                                          : static_cast<uint8_t>(bytes[i])));
  }
  return logical == Logical::decimal ? fmt::format("{}{{{{{}}}}}", type, list)
                                     : fmt::format("{}{{{}}}", type, list);
}

}  // namespace

const std::vector<std::string>& Spelling::parts_of(const Shape& named) {
  const auto [known, is_new] = parts_.try_emplace(&named);
  if (!is_new) return known->second;
  std::vector<std::string> names = named.node->symbols;
  for (const avro::Field& field : named.node->fields) names.push_back(field.name);
  std::set<std::string> taken;
  if (named.type == Type::record) taken = {name_of(named).name, "tenet_default"};
  return known->second = identifiers_for(names, std::move(taken));
}

bool Spelling::is_boxed(const Shape& shape, const Shape& owner) const {
  return shape.type == Type::record &&
         catalog_.at(shape.node->name).position >= catalog_.at(owner.node->name).position;
}

// Each record, the last first, claims whatever holds it and is still unclaimed.
void Spelling::find_last_held(const avro::detail::Layout& layout) {
  std::map<const Shape*, std::vector<const Shape*>> holders;
  std::map<size_t, const Shape*, std::greater<>> records;
  for (const Shape& shape : layout.shapes) {
    for (const Shape* part : shape.all_parts()) holders[part].push_back(&shape);
    const auto entry =
        shape.type == Type::record ? catalog_.find(shape.node->name) : catalog_.end();
    if (entry != catalog_.end()) records.emplace(entry->second.position, &shape);
  }
  for (const auto& [position, record] : records) {
    for (std::vector<const Shape*> pending = {record}; !pending.empty();) {
      const Shape* next = pending.back();
      pending.pop_back();
      if (!last_held_.emplace(next, record).second) continue;
      const std::vector<const Shape*>& around = holders[next];
      pending.insert(pending.end(), around.begin(), around.end());
    }
  }
}

bool Spelling::reaches_back(const Shape& shape, const Shape& owner) {
  if (!last_held_.contains(&owner)) find_last_held(*owner.layout);
  const auto last = last_held_.find(&shape);
  return last != last_held_.end() && is_boxed(*last->second, owner);
}

std::string Spelling::fixed_type(const Shape& fixed) {
  const avro::LogicalType& logical = fixed.node->logical;
  if (logical.kind == Logical::duration) return "::tenet::avro::Duration";
  if (logical.kind != Logical::decimal)
    return fmt::format("::std::array<::std::uint8_t, {}>", fixed.size);
  return fmt::format("::tenet::avro::Decimal<{}, {}, {}>", logical.precision, logical.scale,
                     fixed.size);
}

// A container can hold a record that is not yet complete.
std::string Spelling::element_type(const Shape& container, const Shape& owner) const {
  const Shape& element = container.element();
  return is_named(element.type) ? name_of(element).qualified() : type(element, owner);
}

std::string Spelling::union_type(const Shape& shape, const Shape& owner) const {
  if (const Shape* part = optional_part(shape)) {
    if (!is_boxed(*part, owner)) return fmt::format("::std::optional<{}>", type(*part, owner));
    return fmt::format("::tenet::avro::OptionalBox<{}>", name_of(*part).qualified());
  }
  std::string list;
  for (const Shape* branch : shape.all_parts()) add_to_list(list, type(*branch, owner));
  return fmt::format("::std::variant<{}>", list);
}

std::string Spelling::type(const Shape& shape, const Shape& owner) const {
  if (is_primitive(shape.type)) return primitive_type(shape);
  if (shape.type == Type::union_) return union_type(shape, owner);
  if (shape.type == Type::array)
    return fmt::format("::std::vector<{}>", element_type(shape, owner));
  if (shape.type == Type::map)
    return fmt::format("::tenet::avro::Map<{}>", element_type(shape, owner));
  const std::string name = name_of(shape).qualified();
  return is_boxed(shape, owner) ? fmt::format("::tenet::avro::Box<{}>", name) : name;
}

std::string Spelling::order(const Shape& shape) {
  if (is_named(shape.type)) return "";
  const Shape* part = optional_part(shape);
  std::string list;
  bool is_plain = true;
  for (const Shape* inner :
       part != nullptr ? std::span<const Shape* const>(&part, 1) : shape.all_parts()) {
    const std::string own = order(*inner);
    is_plain = is_plain && own.empty();
    add_to_list(list, own.empty() ? "Plain" : own);
  }
  if (part != nullptr && part == shape.parts[0]) return fmt::format("NullLast<{}>", list);
  return is_plain ? "" : fmt::format("Parts<{}>", list);
}

std::string Spelling::union_value(Reader& in, const Shape& shape, const Shape& owner) {
  const auto index = static_cast<size_t>(in.read_long());
  const Shape& branch = *shape.parts[index];
  const std::string name = union_type(shape, owner);
  if (optional_part(shape) == nullptr) {
    return fmt::format("{}(::std::in_place_index<{}>, {})", name, index, value(in, branch, owner));
  }
  if (branch.type == Type::null) return name + "()";
  return fmt::format(
      "{}({})", name,
      branch.type == Type::record ? record_value(in, branch) : value(in, branch, owner));
}

std::string Spelling::record_value(Reader& in, const Shape& shape) {
  std::string list;
  for (const Shape* field : shape.all_parts()) add_to_list(list, value(in, *field, shape));
  return fmt::format("{}{{{}}}", name_of(shape).qualified(), list);
}

std::string Spelling::items_value(Reader& in, const Shape& shape, const Shape& owner) {
  const Shape& element = shape.element();
  std::string list;
  while (size_t count = in.read_count(false)) {
    for (; count > 0; --count) {
      const std::string key = shape.type == Type::map ? string_value(in.read_sized()) : "";
      const std::string item =
          element.type == Type::record ? record_value(in, element) : value(in, element, owner);
      add_to_list(list, key.empty() ? item : fmt::format("{{{}, {}}}", key, item));
    }
  }
  return fmt::format("{}{{{}}}", type(shape, owner), list);
}

std::string Spelling::value(Reader& in, const Shape& shape, const Shape& owner) {
  switch (shape.type) {
    case Type::null: return "::std::monostate()";
    case Type::boolean: return in.read_bool() ? "true" : "false";
    case Type::int32:
    case Type::int64: return integer_value(in.read_long(), shape);
    case Type::float32: return real_value(in.read_raw<float>(), shape);
    case Type::float64: return real_value(in.read_raw<double>(), shape);
    case Type::string: return string_value(in.read_sized());
    case Type::bytes: return bytes_value(in.read_sized(), shape, type(shape, owner));
    case Type::fixed: return bytes_value(in.read_fixed(shape.size), shape, type(shape, owner));
    case Type::enumeration: return type(shape, owner) + "::" + parts_of(shape)[in.read_long()];
    case Type::union_: return union_value(in, shape, owner);
    case Type::record: return record_value(in, shape);
    default: return items_value(in, shape, owner);
  }
}

}  // namespace tenet::codegen
