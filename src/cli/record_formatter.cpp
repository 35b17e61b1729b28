#include "cli/record_formatter.h"

#include <unistd.h>

#include "cli/printable.h"
#include "cli/schema_options.h"

namespace tenet::cli {
namespace {

std::string timestamp_text(const kafka::Timestamp& timestamp) {
  if (timestamp.kind == kafka::TimestampKind::none) return "NO_TIMESTAMP";
  const bool is_producers = timestamp.kind == kafka::TimestampKind::create_time;
  return fmt::format("{}:{}", is_producers ? "CreateTime" : "LogAppendTime", timestamp.ms);
}

std::string id_text(const std::optional<serde::SchemaId>& id) {
  if (!id) return "null";
  if (const Guid* guid = std::get_if<Guid>(&*id)) return guid->text();
  return std::to_string(std::get<int32_t>(*id));
}

}  // namespace

Result<RecordFormatter> RecordFormatter::create(Properties properties, std::string_view format) {
  TENET_ASSIGN(const auto registry, open_registry(properties));
  client::PropertyReader reader(properties, "");
  const auto literal = [&](const char* name, const char* fallback) {
    return properties.try_emplace(name, fallback).first->second;
  };
  RecordFormatter formatter;
  formatter.prints_timestamp_ = reader.flag("print.timestamp", false);
  formatter.prints_partition_ = reader.flag("print.partition", false);
  formatter.prints_offset_ = reader.flag("print.offset", false);
  formatter.prints_headers_ = reader.flag("print.headers", false);
  formatter.prints_ids_ = reader.flag("print.schema.ids", false);
  formatter.field_separator_ = literal("key.separator", "\t");
  formatter.line_separator_ = literal("line.separator", "\n");
  formatter.headers_separator_ = literal("headers.separator", ",");
  formatter.id_separator_ = literal("schema.id.separator", "\t");
  formatter.null_literal_ = literal("null.literal", "null");
  formatter.header_type_ = plain_type_in(reader, "headers.deserializer");
  if (format == "raw" && !formatter.header_type_) formatter.header_type_ = PlainType::text;
  if (reader.flag("print.key", false)) {
    TENET_ASSIGN(formatter.key_, part_for({properties, serde::Role::key, registry}, format));
  }
  if (reader.flag("print.value", true)) {
    TENET_ASSIGN(formatter.value_, part_for({properties, serde::Role::value, registry}, format));
  }
  TENET_TRY(reader.status());
  return formatter;
}

Result<RecordFormatter::Part> RecordFormatter::part_for(const serde::Setup& setup,
                                                        std::string_view format) {
  client::PropertyReader reader(setup.properties, "");
  const std::optional<PlainType> plain =
      plain_type_in(reader, prefix_of(setup.role) + "deserializer");
  TENET_TRY(reader.status());
  Part part{.is_printed = true, .plain = plain.value_or(PlainType::text)};
  if (plain || format == "raw") return part;
  TENET_ASSIGN(const std::optional<serde::TextSchema> schema, schema_in(setup, format));
  TENET_ASSIGN(part.deserializer,
               serde::TextDeserializer::create(
                   setup, schema ? std::optional(schema->content) : std::nullopt));
  return part;
}

Status RecordFormatter::append(const kafka::Record& record, std::string& out) {
  bool is_first = true;
  const auto field = [&]() -> std::string& {
    return std::exchange(is_first, false) ? out : out += field_separator_;
  };
  record.read_headers(headers_);
  if (prints_timestamp_) field() += timestamp_text(record.timestamp());
  if (prints_partition_) field().append("Partition:").append(std::to_string(record.partition()));
  if (prints_offset_) field().append("Offset:").append(std::to_string(record.offset()));
  if (prints_headers_) TENET_TRY(append_headers(field()));
  if (key_.is_printed) {
    const Status added = append_part(key_, {record.topic(), record.key(), headers_}, field());
    if (!added) {
      const bool may_be_plain = key_.deserializer && added.error().code == Code::invalid_data;
      return fail(added.error().code, "In the key: {}{}", added.error().message,
                  may_be_plain ? " (a key with no schema needs --key-deserializer String)" : "");
    }
  }
  if (value_.is_printed)
    TENET_TRY(append_part(value_, {record.topic(), record.value(), headers_}, field()));
  out += line_separator_;
  return {};
}

Status RecordFormatter::append_headers(std::string& out) const {
  if (headers_.empty()) out += "NO_HEADERS";
  for (const serde::Header& header : headers_) {
    if (&header != headers_.data()) out += headers_separator_;
    out.append(header.name) += ':';
    // Confluent prints every value as null unless it is given a deserializer for them.
    if (header.value && header_type_) {
      TENET_TRY(append_decoded(*header_type_, *header.value, out));
    } else {
      out += null_literal_;
    }
  }
  return {};
}

Status RecordFormatter::append_part(const Part& part, const serde::Received& received,
                                    std::string& out) const {
  if (!received.payload) out += null_literal_;
  if (!part.deserializer) {
    return received.payload ? append_decoded(part.plain, *received.payload, out) : Status();
  }
  const size_t start = out.size();
  TENET_ASSIGN(const serde::Decoded decoded, part.deserializer->deserialize(received, out));
  static const bool is_for_terminal = isatty(STDOUT_FILENO) != 0;
  if (is_for_terminal)
    out.replace(start, out.npos, printable_json(std::string_view(out).substr(start)));
  if (prints_ids_) out.append(id_separator_).append(id_text(decoded.writer));
  return {};
}

}  // namespace tenet::cli
