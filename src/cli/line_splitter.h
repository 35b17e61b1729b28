// Cuts a line of `tenet produce` into headers, a key and a value.
#pragma once

#include <memory>
#include <vector>

#include <regex.h>
#include <tenet/properties.h>
#include <tenet/serde/record.h>

#include "base/failure.h"

namespace tenet::cli {

// The views point into the line.
struct LineParts {
  std::vector<serde::Header> headers;
  serde::Payload key;
  serde::Payload value;
};

class LineSplitter {
 public:
  static Result<LineSplitter> create(const Properties& properties);

  [[nodiscard]] bool has_keys() const { return has_keys_; }
  Status split(std::string_view line, LineParts& parts) const;

 private:
  struct FreePattern {
    void operator()(regex_t* pattern) const;
  };

  LineSplitter() = default;

  Status compile_pattern();
  Result<serde::Payload> take_field(std::string_view& line, std::string_view separator,
                                    std::string_view what) const;
  std::string_view take_header(std::string_view& block) const;
  Status split_headers(std::string_view block, std::vector<serde::Header>& headers) const;
  [[nodiscard]] serde::Payload unless_null(std::string_view text) const;

  bool has_keys_ = false;
  bool has_headers_ = false;
  bool tolerant_ = false;
  std::string key_separator_;
  std::string headers_delimiter_;
  std::string headers_separator_;
  std::string header_key_separator_;
  std::optional<std::string> null_marker_;
  std::unique_ptr<regex_t, FreePattern> headers_pattern_;  // Null for a separator of one byte.
};

}  // namespace tenet::cli
