// Compact JSON, byte for byte as Java's Jackson writes it: that text is a schema's identity.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "json/value.h"

namespace tenet::json {

// Appends to a string, adding commas where they belong.
class Writer {
 public:
  explicit Writer(std::string& out) : out_(out), start_(out.size()) {}

  Writer& begin_object() { return raw("{"); }
  Writer& end_object() { return close('}'); }
  Writer& begin_array() { return raw("["); }
  Writer& end_array() { return close(']'); }
  Writer& key(std::string_view name) { return string(name).close(':'); }

  Writer& null() { return raw("null"); }
  Writer& boolean(bool value) { return raw(value ? "true" : "false"); }
  Writer& integer(int64_t value);
  Writer& string(std::string_view text);
  // Numbers keep their spelling.
  Writer& value(const Value& value);

  // Text that is already JSON: one value, or a run of members.
  Writer& raw(std::string_view json) {
    separate();
    out_ += json;
    return *this;
  }

  template <class Strings>
  Writer& strings(const Strings& items) {
    begin_array();
    for (const auto& item : items) string(item);
    return end_array();
  }

 private:
  void separate() {
    if (out_.size() == start_) return;
    const char last = out_.back();
    if (last != '{' && last != '[' && last != ':') out_ += ',';
  }
  Writer& close(char mark) {
    out_ += mark;
    return *this;
  }

  std::string& out_;
  size_t start_;
};

std::string to_text(const Value& value);

}  // namespace tenet::json
