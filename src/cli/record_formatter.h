// The line that `tenet consume` prints for a record.
#pragma once

#include <tenet/serde/text.h>

#include "cli/plain_type.h"
#include "kafka/consumer.h"

namespace tenet::cli {

class RecordFormatter {
 public:
  // `format` is "raw", or the kind of the reader schemas that the properties may give.
  static Result<RecordFormatter> create(Properties properties, std::string_view format);

  // Appends the line with its end. After a failure `out` may hold a part of it.
  Status append(const kafka::Record& record, std::string& out);

 private:
  // How to print a key or a value.
  struct Part {
    bool is_printed = false;
    std::optional<serde::TextDeserializer> deserializer;
    PlainType plain = PlainType::text;  // If there is no deserializer.
  };

  RecordFormatter() = default;

  static Result<Part> part_for(const serde::Setup& setup, std::string_view format);
  Status append_headers(std::string& out) const;
  Status append_part(const Part& part, const serde::Received& received, std::string& out) const;

  bool prints_timestamp_ = false;
  bool prints_partition_ = false;
  bool prints_offset_ = false;
  bool prints_headers_ = false;
  bool prints_ids_ = false;
  std::string field_separator_;
  std::string line_separator_;
  std::string headers_separator_;
  std::string id_separator_;
  std::string null_literal_;
  std::optional<PlainType> header_type_;
  Part key_;
  Part value_;
  std::vector<serde::Header> headers_;
};

}  // namespace tenet::cli
