// Changing generic values.
#include <cmath>

#include "avro/codec/cells.h"
#include "avro/codec/editor.h"
#include "avro/codec/explain.h"
#include "base/text.h"

namespace tenet::avro {

using detail::Cell;
using detail::Editor;
using detail::Shape;

namespace {

// The branch of the first of these types that the shape has.
std::optional<uint32_t> first_branch(const Shape& shape, std::initializer_list<Type> types) {
  for (const Type type : types) {
    if (const auto branch = shape.branch_of(type)) return branch;
  }
  return std::nullopt;
}

std::optional<uint32_t> logical_branch(const Shape& shape, Logical logical) {
  return shape.find_branch(
      [&](const Shape& branch) { return branch.node->logical.kind == logical; });
}

// Also for a type that is no union.
std::optional<uint32_t> only_branch(const Shape& shape) {
  const size_t nulls = shape.branch_of(Type::null) ? 1 : 0;
  if (shape.branch_count() - nulls != 1) return std::nullopt;
  return shape.find_branch([](const Shape& branch) { return branch.type != Type::null; });
}

std::string_view chars_of(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

// A ValueRef is only ever made from a Value that is not const.
detail::Storage& ValueRef::editable() const { return const_cast<detail::Storage&>(storage()); }

void ValueRef::keep(Status status) const {
  std::optional<Error>& kept = detail::ValueAccess::error(const_cast<Value&>(*value_));
  if (!status && !kept) kept = std::move(status.error());
}

Failure ValueRef::refusal(std::string_view given) const {
  return problem(fmt::format("expected {}, got {}", describe(*shape_), given));
}

Status ValueRef::put(Cell content) const {
  if (error_) return Failure(*error_);
  Editor(editable()).release(*shape_, std::exchange(editable().cells.items[cell_], content));
  return {};
}

Status ValueRef::put_text(uint32_t branch, std::string_view text) const {
  // Places are 32-bit numbers, and a block may be twice the size of its text.
  if (error_ || storage().text.used + 2 * text.size() > UINT32_MAX) {
    return problem(flaw_text(detail::Flaw::too_large));
  }
  return put(Editor(editable()).text(text, branch));
}

ValueRef ValueRef::opened() const {
  const bool is_unset = !error_ && cell().branch == Cell::unset;
  return is_unset && shape_->type == Type::record ? emplace() : *this;
}

ValueRef ValueRef::opened_as(Type type) const {
  return held() != nullptr && held()->type == type ? *this : emplace(type_name(type));
}

ValueRef ValueRef::operator[](std::string_view name) const {
  return ValueRef(opened().ValueView::operator[](name));
}

ValueRef ValueRef::operator[](size_t position) const {
  return ValueRef(opened().ValueView::operator[](position));
}

ValueRef ValueRef::emplace(std::string_view branch) const {
  if (error_) return *this;
  const auto chosen =
      branch.empty()
          ? only_branch(*shape_)
          : shape_->find_branch([&](const Shape& shape) { return shape.name() == branch; });
  if (chosen && detail::has_parts(shape_->branch(*chosen).type)) {
    keep(put(Cell()));  // First, so that the memory is used again.
    keep(put(Editor(editable()).fresh(shape_->branch(*chosen), *chosen)));
    return *this;
  }
  const ValueRef refused(
      failed(refusal(branch.empty() ? "an unnamed record, array or map" : excerpt(branch))));
  keep(refused.status());
  return refused;
}

ValueRef ValueRef::append() const {
  ValueRef array = opened_as(Type::array);
  if (array.error_) return array;
  return ValueRef(part(*held(), Editor(editable()).append(cell_, *held())));
}

ValueRef ValueRef::insert(std::string_view key) const {
  if (!is_valid_utf8(key)) return ValueRef(failed(problem("the key is not UTF-8")));
  ValueRef map = opened_as(Type::map);
  if (map.error_) return map;
  const std::optional<size_t> known = find(*held(), key);
  return ValueRef(part(*held(), known ? *known : Editor(editable()).append(cell_, *held(), key)));
}

Status ValueRef::set_null() const {
  const auto branch = shape_->branch_of(Type::null);
  return branch ? put({*branch}) : refusal("null");
}

Status ValueRef::set_bool(bool value) const {
  const auto branch = shape_->branch_of(Type::boolean);
  return branch ? put({*branch, 0, value ? 1U : 0U}) : refusal("a boolean");
}

Status ValueRef::set_integer(int64_t value, Type preferred) const {
  const auto branch = std::in_range<int32_t>(value)
                          ? first_branch(*shape_, {preferred, Type::int64, Type::int32})
                          : shape_->branch_of(Type::int64);
  if (branch) return put({*branch, 0, static_cast<uint64_t>(value)});
  if (first_branch(*shape_, {Type::float64, Type::float32}))
    return set_real(static_cast<double>(value), Type::float64);
  return refusal(fmt::format("the number {}", value));
}

Status ValueRef::set_time(int64_t ticks, Logical logical) const {
  const auto branch = logical_branch(*shape_, logical);
  if (!branch) return refusal(describe(LogicalType{logical}));
  if (shape_->branch(*branch).type == Type::int32 && !std::in_range<int32_t>(ticks)) {
    return problem(flaw_text(detail::Flaw::int_range, ticks));
  }
  return put({*branch, 0, static_cast<uint64_t>(ticks)});
}

Status ValueRef::set_real(double value, Type preferred) const {
  const auto branch = first_branch(*shape_, {preferred, Type::float64, Type::float32});
  if (branch && shape_->branch(*branch).type == Type::float64) {
    return put({*branch, 0, std::bit_cast<uint64_t>(value)});
  }
  const auto narrow = static_cast<float>(value);
  if (!branch || std::isinf(narrow) != std::isinf(value))
    return refusal(fmt::format("the floating-point number {}", value));
  return put({*branch, 0, std::bit_cast<uint32_t>(narrow)});
}

Status ValueRef::set_text(std::string_view text) const {
  const auto string = shape_->branch_of(Type::string);
  if (string && is_valid_utf8(text)) return put_text(*string, text);
  for (uint32_t i = 0; i < shape_->branch_count(); ++i) {
    if (const auto symbol = shape_->branch(i).node->find_symbol(text)) return put({i, 0, *symbol});
  }
  // Plain bytes only: "12.5" is not the bytes of a decimal.
  const auto bytes = shape_->find_branch([&](const Shape& shape) {
    return shape.node->logical.kind == Logical::none &&
           (shape.type == Type::bytes || (shape.type == Type::fixed && shape.size == text.size()));
  });
  if (bytes) return put_text(*bytes, text);
  if (!is_valid_utf8(text)) return refusal("text that is not UTF-8");
  return refusal(fmt::format("the string \"{}\"", excerpt(text, 40)));
}

Status ValueRef::set_bytes(std::span<const uint8_t> bytes, Logical logical) const {
  if (logical != Logical::none) {
    const auto branch = logical_branch(*shape_, logical);
    return branch ? put_text(*branch, chars_of(bytes)) : refusal(describe(LogicalType{logical}));
  }
  const auto branch = shape_->find_branch([&](const Shape& shape) {
    return shape.type == Type::bytes || (shape.type == Type::fixed && shape.size == bytes.size());
  });
  return branch ? put_text(*branch, chars_of(bytes))
                : refusal(fmt::format("{} bytes", bytes.size()));
}

Status ValueRef::set_decimal(std::string_view text) const {
  const auto branch = logical_branch(*shape_, Logical::decimal);
  if (!branch) return refusal("a decimal");
  const Node& node = *shape_->branch(*branch).node;
  const Result<Bytes> bytes =
      decimal_bytes(text, node.logical.precision, node.logical.scale, node.size);
  return bytes ? put_text(*branch, chars_of(*bytes)) : problem(bytes.error().message);
}

Status ValueRef::set_copy(const ValueView& source) const {
  TENET_TRY(source.status());
  if (error_) return Failure(*error_);
  const auto copy =
      Editor(editable()).copy(*shape_, source.storage(), *source.shape_, source.cell());
  return copy ? put(*copy)
              : refusal(fmt::format("a value of another type, {}", describe(*source.held())));
}

}  // namespace tenet::avro
