// Reading generic values.
#include <tenet/avro/binary.h>

#include "avro/codec/cells.h"
#include "avro/codec/editor.h"
#include "avro/codec/explain.h"

namespace tenet::avro {

using detail::Cell;
using detail::Shape;
using detail::Storage;

namespace {

bool find_path(const Storage& storage, const Shape& declared, size_t index, size_t wanted,
               int depth, std::string& path) {
  if (index == wanted) return true;
  const Cell& cell = storage.cells.items[index];
  if (cell.branch == Cell::unset || depth > max_value_depth) return false;
  const Shape& held = declared.branch(cell.branch);
  for (size_t i = 0; detail::has_parts(held.type) && i < cell.size(); ++i) {
    const size_t part = held.cell_of_part(cell, i);
    if (!find_path(storage, held.part(i), part, wanted, depth + 1, path)) continue;
    path.insert(
        0, path_step(held, i,
                     held.type == Type::map ? storage.text_of(storage.cells.items[part - 1]) : ""));
    return true;
  }
  return false;
}

}  // namespace

std::string detail::path_to(const Value& value, size_t cell) {
  std::string path;
  find_path(ValueAccess::storage(value), ValueAccess::shape(value), 0, cell, 0, path);
  return path;
}

Value::Value()
    : Value([] {
        static const Schema null = detail::embedded_schema("\"null\"", {});
        return null;
      }()) {}

Value::Value(Schema schema) : schema_(std::move(schema)), shape_(schema_.layout().root) { reset(); }

void Value::reset() {
  error_.reset();
  storage_.cells.clear();
  storage_.text.clear();
  storage_.cells.extend(1);
  storage_.text.extend(0);
  const Cell whole = shape_->type == Type::record ? detail::Editor(storage_).fresh(*shape_, 0)
                                                  : detail::Editor::initial(*shape_);
  storage_.cells.items[0] = whole;
}

Status Value::status() const { return error_ ? Failure(*error_) : Status(); }

bool Value::operator==(const Value& other) const {
  std::string ours;
  std::string theirs;
  return schema_ == other.schema_ && encode(*this, ours) && encode(other, theirs) && ours == theirs;
}

const Storage& ValueView::storage() const { return detail::ValueAccess::storage(*value_); }

Cell ValueView::cell() const { return storage().cells.items[cell_]; }

const Shape* ValueView::held() const {
  return error_ || cell().branch == Cell::unset ? nullptr : &shape_->branch(cell().branch);
}

Failure ValueView::problem(std::string_view what) const {
  if (error_) return Failure(*error_);
  return detail::data_error(detail::path_to(*value_, cell_), std::string(what));
}

Failure ValueView::mismatch(std::string_view wanted) const {
  if (held() == nullptr) return problem(flaw_text(detail::Flaw::no_value));
  return problem(fmt::format("the value is {}, not {}", describe(*held()), wanted));
}

ValueView ValueView::failed(Failure failure) const {
  ValueView view = *this;
  view.error_ = std::make_shared<const Error>(std::move(failure.value()));
  return view;
}

Status ValueView::status() const { return held() == nullptr ? mismatch("") : Status(); }

ValueView ValueView::part(const Shape& held, size_t position) const {
  return {*value_, held.part(position), held.cell_of_part(cell(), position)};
}

std::optional<size_t> ValueView::find(const Shape& held, std::string_view name) const {
  if (held.type == Type::record) return held.node->find_field(name);
  const Cell map = cell();
  // Of keys that repeat, the last counts.
  for (size_t i = map.size(); i-- > 0;) {
    if (storage().text_of(storage().cells.items[map.first() + 2 * i]) == name) return i;
  }
  return std::nullopt;
}

ValueView ValueView::operator[](std::string_view name) const {
  const Shape* shape = held();
  if (shape == nullptr || (shape->type != Type::record && shape->type != Type::map)) {
    return failed(mismatch(fmt::format("a record or map with '{}'", excerpt(name))));
  }
  if (const auto position = find(*shape, name)) return part(*shape, *position);
  if (shape->type == Type::map)
    return failed(problem(fmt::format("the map has no key '{}'", excerpt(name))));
  return failed(
      problem(fmt::format("record {} has no field '{}'", describe(*shape), excerpt(name))));
}

ValueView ValueView::operator[](size_t position) const {
  const Shape* shape = held();
  if (shape == nullptr || !detail::has_parts(shape->type))
    return failed(mismatch("a record, array or map"));
  if (position < cell().size()) return part(*shape, position);
  return failed(problem(fmt::format("there is no position {}: the size is {}", position, size())));
}

size_t ValueView::size() const {
  return held() != nullptr && detail::has_parts(held()->type) ? cell().size() : 0;
}

Result<std::string_view> ValueView::key(size_t position) const {
  const ValueView entry = (*this)[position];
  if (entry.error_) return Failure(*entry.error_);
  if (held()->type == Type::array) return mismatch("a record or map");
  if (held()->type == Type::record) return held()->node->fields[position].name;
  return storage().text_of(storage().cells.items[entry.cell_ - 1]);
}

Result<TypeView> ValueView::type() const {
  return status().map([this] { return TypeView(*held()); });
}

bool ValueView::is_null() const { return held() != nullptr && held()->type == Type::null; }

Result<bool> ValueView::get_bool() const {
  if (held() == nullptr || held()->type != Type::boolean) return mismatch("a boolean");
  return cell().bits != 0;
}

Result<int64_t> ValueView::get_integer(Logical logical) const {
  const Shape* shape = held();
  const bool is_integer =
      shape != nullptr && (shape->type == Type::int32 || shape->type == Type::int64);
  if (is_integer && (logical == Logical::none || logical == shape->node->logical.kind)) {
    return static_cast<int64_t>(cell().bits);
  }
  return mismatch(logical == Logical::none ? "an integer" : describe(LogicalType{logical}));
}

Result<double> ValueView::get_real() const {
  switch (held() == nullptr ? Type::null : held()->type) {
    case Type::float64: return std::bit_cast<double>(cell().bits);
    case Type::float32: return std::bit_cast<float>(static_cast<uint32_t>(cell().bits));
    case Type::int32:
    case Type::int64: return static_cast<double>(static_cast<int64_t>(cell().bits));
    default: return mismatch("a number");
  }
}

Result<std::string_view> ValueView::get_text() const {
  const Shape* shape = held();
  if (shape != nullptr && shape->type == Type::string) return storage().text_of(cell());
  if (shape != nullptr && shape->type == Type::enumeration)
    return shape->node->symbols[cell().bits];
  return mismatch("a string or enum");
}

Result<std::span<const uint8_t>> ValueView::get_bytes() const {
  if (held() == nullptr || !detail::has_text(held()->type)) return mismatch("bytes");
  const std::string_view bytes = storage().text_of(cell());
  return std::span(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

Result<Duration> ValueView::get_duration() const {
  if (held() == nullptr || held()->node->logical.kind != Logical::duration)
    return mismatch("a duration");
  return std::bit_cast<Duration>(
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
      detail::load<std::array<char, sizeof(Duration)>>(storage().text_of(cell()).data()));
}

Result<std::string> ValueView::get_decimal() const {
  if (held() == nullptr || held()->node->logical.kind != Logical::decimal)
    return mismatch("a decimal");
  Result<std::string> text = decimal_text(*get_bytes(), held()->node->logical.scale);
  if (!text) return problem(text.error().message);
  return text;
}

}  // namespace tenet::avro
