// From JSON text to binary, by way of simdjson's flat index of the text.
#include <algorithm>
#include <cmath>

#include <simdjson.h>
#include <tenet/avro/json.h>

#include "avro/codec/explain.h"
#include "avro/codec/json_numbers.h"
#include "avro/codec/repeated_keys.h"
#include "avro/codec/transcode.h"
#include "base/text.h"
#include "json/parse.h"

namespace tenet::avro {
namespace detail {
namespace {

using Element = simdjson::dom::element;
using Kind = simdjson::dom::element_type;

// A union's wrapper doubles the depth of a value.
constexpr size_t max_json_depth = 2 * max_value_depth + 4;

// Kept between calls, for its memory.
struct Scratch {
  simdjson::dom::parser parser;
  std::vector<std::optional<Element>> fields;  // Of each record being written.
  RepeatedKeys keys;
  std::string bytes;
};

std::optional<double> real_of(Element value) {
  if (double real = 0; value.get(real) == simdjson::SUCCESS) return real;
  std::string_view text;
  if (value.get(text) != simdjson::SUCCESS) return std::nullopt;
  if (text == "NaN") return std::numeric_limits<double>::quiet_NaN();
  const double sign = text.starts_with('-') ? -1 : 1;
  if (sign < 0) text.remove_prefix(1);
  if (text != "Infinity" && text != "INF") return std::nullopt;
  return sign * std::numeric_limits<double>::infinity();
}

// False if a character is past U+00FF.
bool bytes_of(std::string_view text, std::string& bytes) {
  bytes.clear();
  for (size_t i = 0; i < text.size(); ++i) {
    const auto lead = static_cast<uint8_t>(text[i]);
    if (lead > 0xC3) return false;
    bytes += lead < 0x80 ? text[i] : static_cast<char>(lead << 6 | (text[++i] & 0x3F));
  }
  return true;
}

std::optional<uint32_t> find_member(const Shape& record, std::string_view key, size_t likely) {
  if (likely < record.size && record.node->fields[likely].name == key) return likely;
  const auto position = record.node->find_field(key);
  return position ? position : record.find_other_name(key);
}

class JsonEncoder {
 public:
  JsonEncoder(std::string_view source, Element root, Writer out, Scratch& scratch,
              const JsonOptions& options)
      : source_(source),
        root_(root),
        out_(out),
        scratch_(scratch),
        wraps_(options.unions != JsonOptions::Unions::bare) {}

  Status run(const Shape& shape) {
    scratch_.fields.clear();
    const bool written = write(shape, root_);
    out_.finish();
    const Output& output = *out_.output;
    if (written && output.flaw == Flaw::none) return {};
    output.out.resize(output.start);
    return data_error(path_, output.flaw == Flaw::none ? what_ : flaw_text(output.flaw));
  }

 private:
  bool refuse(std::string what) {
    what_ = std::move(what);
    return false;
  }

  // How the source spells the value, if it is a fraction that became a whole double.
  std::string_view fraction_rounded_to(Element value) {
    if (value.type() != Kind::DOUBLE) return {};
    if (!fractions_) fractions_.emplace(source_, root_);
    return fractions_->spelling_of(value);
  }

  std::string shown(Element value) {
    if (value.is_object()) return "an object";
    if (value.is_array()) return "an array";
    const std::string_view fraction = fraction_rounded_to(value);
    return excerpt(fraction.empty() ? simdjson::minify(value) : std::string(fraction), 40);
  }

  std::optional<int64_t> integer_of(Element value) {
    if (value.type() == Kind::INT64) return value.get_int64().value_unsafe();
    if (value.type() != Kind::DOUBLE) return std::nullopt;
    // From here on a double may not be the integer that was written.
    constexpr double inexact = 0x1p53;
    const double real = value.get_double().value_unsafe();
    if (real != std::trunc(real) || std::abs(real) >= inexact) return std::nullopt;
    if (!fraction_rounded_to(value).empty()) return std::nullopt;
    return static_cast<int64_t>(real);
  }

  // Notes a step of the path, on the way out of a failure.
  bool failed_in(const Shape& whole, size_t position, std::string_view key = {}) {
    path_.insert(0, path_step(whole, position, key));
    return false;
  }

  bool write(const Shape& shape, Element value) {
    if (shape.type == Type::union_)
      return wraps_ ? write_wrapped(shape, value) : write_bare(shape, value);
    if (shape.type == Type::array ? value.is_array() : has_parts(shape.type) && value.is_object()) {
      if (!out_.enter()) return false;
      const bool written =
          shape.type == Type::record ? write_record(shape, value.get_object().value_unsafe())
          : shape.type == Type::map  ? write_map(shape, value.get_object().value_unsafe())
                                     : write_items(shape, value.get_array().value_unsafe());
      out_.leave();
      return written;
    }
    return write_scalar(shape, value, true) || refuse_type(shape, value);
  }

  bool refuse_type(const Shape& shape, Element value) {
    std::string_view hint;
    if (value.is_string() && shape.type == Type::enumeration)
      hint = ", which is not one of its symbols";
    if (value.is_string() && has_text(shape.type))
      hint = " (write one character from U+0000 to U+00FF for each byte)";
    return refuse(fmt::format("expected {}, got {}{}", describe(shape), shown(value), hint));
  }

  // Whether the value fits; it is also written if `writes`.
  bool write_scalar(const Shape& shape, Element value, bool writes) {
    switch (shape.type) {
      case Type::null: return value.is_null();
      case Type::boolean:
        if (value.is_bool() && writes) out_.write_raw(value.get_bool().value_unsafe());
        return value.is_bool();
      case Type::int32:
      case Type::int64: {
        const std::optional<int64_t> number = integer_of(value);
        if (!number || (shape.type == Type::int32 && !std::in_range<int32_t>(*number)))
          return false;
        if (writes) out_.write_long(*number);
        return true;
      }
      case Type::float32:
      case Type::float64: {
        const std::optional<double> real = real_of(value);
        if (!real) return false;
        const auto narrow = static_cast<float>(*real);
        if (shape.type == Type::float32 && std::isinf(narrow) != std::isinf(*real)) return false;
        if (writes) shape.type == Type::float32 ? out_.write_raw(narrow) : out_.write_raw(*real);
        return true;
      }
      default:
        return value.is_string() && write_string(shape, value.get_string().value_unsafe(), writes);
    }
  }

  bool write_string(const Shape& shape, std::string_view text, bool writes) {
    if (shape.type == Type::enumeration) {
      const auto symbol = shape.node->find_symbol(text);
      if (symbol && writes) out_.write_count(*symbol);
      return symbol.has_value();
    }
    if (shape.type != Type::string) {
      if (!has_text(shape.type) || !bytes_of(text, scratch_.bytes)) return false;
      text = scratch_.bytes;
    }
    if (shape.type == Type::fixed && text.size() != shape.size) return false;
    if (writes) shape.type == Type::fixed ? out_.write_fixed(text) : out_.write_sized(text);
    return true;
  }

  bool write_branch(const Shape& shape, uint32_t branch, Element value) {
    out_.write_count(branch);
    return write(*shape.parts[branch], value);
  }

  bool write_wrapped(const Shape& shape, Element value) {
    if (value.is_null()) return write_bare(shape, value);
    simdjson::dom::object wrapper;
    if (value.get(wrapper) != simdjson::SUCCESS || wrapper.size() != 1) {
      const auto likely = bare_branch(shape, value);
      if (!likely) return refuse_type(shape, value);
      return refuse(fmt::format("a union's value must name its branch, as in {}...}}; got {}",
                                excerpt(shape.labels[*likely]), shown(value)));
    }
    const auto [name, inner] = *wrapper.begin();
    if (const auto branch = shape.find_other_name(name)) return write_branch(shape, *branch, inner);
    return refuse(
        fmt::format("unknown union branch '{}': expected {}", excerpt(name), describe(shape)));
  }

  bool write_bare(const Shape& shape, Element value) {
    const auto branch = bare_branch(shape, value);
    return branch ? write_branch(shape, *branch, value) : refuse_type(shape, value);
  }

  // Looks only one level deep, since trying each branch in full could take exponential time.
  std::optional<uint32_t> bare_branch(const Shape& shape, Element value) {
    if (value.is_array()) return shape.branch_of(Type::array);
    if (!value.is_object()) {
      return shape.find_branch(
          [&](const Shape& branch) { return write_scalar(branch, value, false); });
    }
    const auto found = shape.find_branch([&](const Shape& branch) {
      if (branch.type != Type::record) return branch.type == Type::map;
      const size_t base = scratch_.fields.size();
      const bool fits =
          !gather(branch, value.get_object().value_unsafe()) && !first_missing(branch, base);
      scratch_.fields.resize(base);
      return fits;
    });
    return found ? found : shape.branch_of(Type::record);
  }

  // Adds a slot for each field and fills those given. Returns a key that is unknown or repeated.
  std::optional<std::string_view> gather(const Shape& shape, simdjson::dom::object members) {
    const size_t base = scratch_.fields.size();
    scratch_.fields.resize(base + shape.size);
    std::optional<std::string_view> stray;
    size_t likely = 0;
    for (const auto [key, value] : members) {
      const auto position = find_member(shape, key, likely);
      if (position && !scratch_.fields[base + *position]) {
        scratch_.fields[base + *position] = value;
        likely = *position + 1;
      } else if (!stray) {
        stray = key;
      }
    }
    return stray;
  }

  [[nodiscard]] std::optional<size_t> first_missing(const Shape& shape, size_t base) const {
    for (size_t i = 0; i < shape.size; ++i) {
      if (!scratch_.fields[base + i] && !shape.defaults[i].exists()) return i;
    }
    return std::nullopt;
  }

  bool refuse_member(const Shape& shape, std::string_view key, size_t base) {
    if (find_member(shape, key, 0))
      return refuse(fmt::format("the field '{}' is given twice", excerpt(key)));
    std::string what = fmt::format("record {} has no field '{}'", describe(shape), excerpt(key));
    if (const auto missing = first_missing(shape, base)) {
      what += fmt::format(", and its field '{}' is missing",
                          excerpt(shape.node->fields[*missing].name));
    }
    return refuse(std::move(what));
  }

  bool write_record(const Shape& shape, simdjson::dom::object members) {
    const size_t base = scratch_.fields.size();
    if (const auto stray = gather(shape, members)) return refuse_member(shape, *stray, base);
    for (size_t i = 0; i < shape.size; ++i) {
      if (const std::optional<Element> value = scratch_.fields[base + i]) {
        if (!write(*shape.parts[i], *value)) return failed_in(shape, i);
      } else if (shape.defaults[i].exists()) {
        out_.write_fixed(shape.defaults[i].bytes);
      } else {
        return refuse("it is missing, and has no default") || failed_in(shape, i);
      }
    }
    scratch_.fields.resize(base);
    return true;
  }

  // Readers would keep only one of a key's values.
  bool write_map(const Shape& shape, simdjson::dom::object entries) {
    RepeatedKeys& keys = scratch_.keys;
    keys.clear();
    const size_t map = keys.begin_map();
    for (const auto entry : entries) keys.add(map, entry.key, 0);
    const auto repeated = keys.end_map(map);
    if (!repeated) return write_items(shape, entries);
    return refuse(fmt::format("the key '{}' is given twice", excerpt(*repeated)));
  }

  template <class Items>
  bool write_items(const Shape& shape, Items items) {
    // simdjson's own count stops at 2^24 - 1.
    size_t count = 0;
    for (auto item = items.begin(); item != items.end(); ++item) ++count;
    if (count != 0) out_.write_count(count);
    size_t position = 0;
    for (const auto item : items) {
      if constexpr (std::is_same_v<Items, simdjson::dom::object>) {
        out_.write_sized(item.key);
        if (!write(shape.element(), item.value)) return failed_in(shape, position, item.key);
      } else {
        if (!write(shape.element(), item)) return failed_in(shape, position);
      }
      ++position;
    }
    out_.write_count(0);
    return true;
  }

  std::string_view source_;
  Element root_;
  std::optional<RoundedFractions> fractions_;  // Found when first needed.
  Writer out_;
  Scratch& scratch_;
  bool wraps_;
  std::string path_;
  std::string what_;
};

// Our slower parser says where the text goes wrong.
Result<Element> parse_refused_text(std::string_view text, simdjson::dom::parser& parser) {
  TENET_TRY(json::parse(text, {.max_depth = max_json_depth, .error_code = Code::invalid_data}));
  const std::string respelled = with_long_integers_as_reals(text);
  Element root;
  const simdjson::error_code error = parser.parse(respelled.data(), respelled.size()).get(root);
  if (error == simdjson::SUCCESS) return root;
  return fail(Code::invalid_data, "Invalid JSON: {}", simdjson::error_message(error));
}

Result<Element> parse_json(std::string_view text, simdjson::dom::parser& parser) {
  text = without_byte_order_mark(text);
  if (parser.max_depth() != max_json_depth)
    TENET_ASSERT(parser.allocate(0, max_json_depth) == simdjson::SUCCESS);
  Element root;
  if (!text.empty() && parser.parse(text.data(), text.size()).get(root) == simdjson::SUCCESS)
    return root;
  return parse_refused_text(text, parser);
}

}  // namespace
}  // namespace detail

Status json_to_binary(const Schema& schema, std::string_view json, std::string& out,
                      const JsonOptions& options) {
  thread_local detail::Scratch scratch;
  TENET_ASSIGN(const detail::Element root, detail::parse_json(json, scratch.parser));
  detail::Output output(out);
  output.max_bytes = detail::max_output_bytes(json.size());
  return detail::JsonEncoder(json, root, detail::Writer::to(output), scratch, options)
      .run(*schema.layout().root);
}

}  // namespace tenet::avro
