// From binary to JSON text, spelled as Java's Avro spells it.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "avro/codec/repeated_keys.h"
#include "avro/codec/transcode.h"
#include "avro/defaults.h"
#include "base/text.h"
#include "json/writer.h"

namespace tenet::avro::detail {
namespace {

// Whether any byte is a control character, a quote, a backslash, or not ASCII.
bool needs_care(std::string_view text) {
  constexpr uint64_t ones = high_bits >> 7;
  const auto marks = [](uint64_t word) {
    return word | (word - ones * 0x20) | ((word ^ ones * '"') - ones) |
           ((word ^ ones * '\\') - ones);
  };
  uint64_t seen = 0;
  if (text.size() < 8) {
    uint64_t word = ones * 'a';
    for (const char byte : text) word = word << 8 | static_cast<uint8_t>(byte);
    seen = marks(word);
  } else {
    seen = marks(load<uint64_t>(&text[text.size() - 8]));
    for (size_t at = 0; at + 8 < text.size(); at += 8) seen |= marks(load<uint64_t>(&text[at]));
  }
  return (seen & high_bits) != 0;
}

// As in Java, what is not UTF-8 becomes U+FFFD.
void append_mended(std::string_view text, std::string& out) {
  while (!text.empty()) {
    const int size = std::clamp(std::countl_one(static_cast<uint8_t>(text[0])), 1, 4);
    const std::string_view character = text.substr(0, size);
    const bool is_valid = is_valid_utf8(character);
    out += is_valid ? character : "\xEF\xBF\xBD";
    text.remove_prefix(is_valid ? character.size() : 1);
  }
}

// Java writes 100.0 and 0.001, but 1.0E7 and 1.0E-4.
template <class Real>
char* print_real(Real number, char* at) {
  char* const limit = at + Output::room;
  const Real size = std::abs(number);
  if (size == 0 || (size >= Real(1e-3) && size < Real(1e7))) {
    char* const end = std::to_chars(at, limit, number, std::chars_format::fixed).ptr;
    return std::find(at, end, '.') == end ? std::copy_n(".0", 2, end) : end;
  }
  char* const end = std::to_chars(at, limit, number, std::chars_format::scientific).ptr;
  char* mark = std::find(at, end, 'e');
  int exponent = 0;
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
  if (std::find(at, mark, '.') == mark) mark = std::copy_n(".0", 2, mark);
  *mark++ = 'E';
  return std::to_chars(mark, limit, exponent).ptr;
}

class JsonPrinter {
 public:
  JsonPrinter(Reader from, Writer to, RepeatedKeys& keys, const JsonOptions& options)
      : in(from), out(to), keys_(keys), wraps_(options.unions != JsonOptions::Unions::bare) {}

  void print(const Shape& shape) {
    switch (shape.type) {
      case Type::null: return out.write_fixed("null");
      case Type::boolean: return out.write_fixed(in.read_bool() ? "true" : "false");
      case Type::int32: return print_integer(in.read_int());
      case Type::int64: return print_integer(in.read_long());
      case Type::float32: return print_number(in.read_raw<float>());
      case Type::float64: return print_number(in.read_raw<double>());
      case Type::string:
      case Type::bytes: return print_string(in.read_sized(), shape.type);
      case Type::fixed: return print_string(in.read_fixed(shape.size), shape.type);
      case Type::enumeration: return print_symbol(shape);
      case Type::union_: return print_union(shape, wraps_);
      case Type::record: return print_record(shape);
      case Type::array:
      case Type::map: return print_items(shape);
    }
  }

  void print_union(const Shape& shape, bool wraps) {
    const size_t index = in.read_index(shape.size, Flaw::bad_branch);
    if (in.failed()) return;
    const Shape& branch = *shape.parts[index];
    if (!wraps || branch.type == Type::null) return print(branch);
    out.write_fixed(shape.labels[index]);
    print(branch);
    out.write_raw('}');
  }

  Reader in;
  Writer out;

 private:
  void print_integer(int64_t number) {
    out.make_room();
    out.at = std::to_chars(out.at, out.at + Output::room, number).ptr;
  }

  template <class Real>
  void print_number(Real number) {
    if (std::isnan(number)) return out.write_fixed("\"NaN\"");
    if (std::isinf(number)) return out.write_fixed(number < 0 ? "\"-Infinity\"" : "\"Infinity\"");
    out.make_room();
    out.at = print_real(number, out.at);
  }

  void print_symbol(const Shape& shape) {
    const size_t index = in.read_index(shape.size, Flaw::bad_symbol);
    if (!in.failed()) out.write_fixed(shape.labels[index]);
  }

  void print_string(std::string_view text, Type type) {
    if (!needs_care(text)) {
      out.write_raw('"');
      out.write_fixed(text);
      return out.write_raw('"');
    }
    thread_local std::string characters;
    thread_local std::string escaped;
    if (type != Type::string || !is_valid_utf8(text)) {
      characters.clear();
      type == Type::string ? append_mended(text, characters)
                           : append_text_of_bytes(text, characters);
      text = characters;
    }
    escaped.clear();
    json::Writer(escaped).string(text);
    out.write_fixed(escaped);
  }

  void print_record(const Shape& shape) {
    if (!in.spend(shape.size) || !in.enter()) return;
    out.write_raw('{');
    for (size_t i = 0; i < shape.size; ++i) {
      out.write_fixed(shape.labels[i]);
      print(*shape.parts[i]);
    }
    out.write_raw('}');
    in.leave();
  }

  void print_items(const Shape& shape) {
    if (!in.enter()) return;
    const bool has_keys = shape.type == Type::map;
    out.write_raw(has_keys ? '{' : '[');
    const size_t map = keys_.begin_map();
    bool is_first = true;
    while (size_t count = in.read_count(has_keys || shape.element().takes_bytes)) {
      for (; count > 0 && !in.failed(); --count) {
        if (!std::exchange(is_first, false)) out.write_raw(',');
        if (has_keys) {
          const std::string_view key = in.read_sized();
          keys_.add(map, key, out.output->size(out.at));
          print_string(key, Type::string);
          out.write_raw(':');
        }
        print(shape.element());
      }
    }
    if (has_keys) keys_.end_map(map);
    out.write_raw(has_keys ? '}' : ']');
    in.leave();
  }

  RepeatedKeys& keys_;
  bool wraps_;
};

}  // namespace

void write_json(Reader& in, const Shape& shape, Writer& out, const JsonOptions& options) {
  thread_local RepeatedKeys keys;
  keys.clear();
  JsonPrinter printer(in, out, keys, options);
  if (shape.type == Type::union_) {
    printer.print_union(shape, options.unions == JsonOptions::Unions::wrapped);
  } else {
    printer.print(shape);
  }
  in = printer.in;
  out = printer.out;
  if (!keys.any() || in.failed()) return;
  Output& output = *out.output;
  out.at = output.flush(out.at);
  if (output.flaw == Flaw::none) keys.erase_replaced(output.out, output.start);
}

}  // namespace tenet::avro::detail
