#include "explain/avro/wording.h"

#include <chrono>

#include <tenet/avro/logical.h>

#include "avro/defaults.h"

namespace tenet::avro::advice {
namespace {

constexpr int64_t seconds_per_day = 86'400;

void append_spelled(const Schema& schema, const Node& node, std::string& text) {
  if (node.logical.kind == Logical::decimal) {
    text += fmt::format("decimal({},{})", node.logical.precision, node.logical.scale);
  } else if (node.logical.kind != Logical::none && node.logical.kind < Logical::map) {
    text += describe(node.logical);
  } else if (is_named(node.type)) {
    text += node.short_name();
  } else if (node.type == Type::union_) {
    if (node.branches.empty()) text += "nothing";
    for (const NodeId& branch : node.branches) {
      if (&branch != &node.branches.front()) text += " | ";
      append_spelled(schema, schema[branch], text);
    }
  } else {
    text += type_name(node.type);
    if (is_primitive(node.type)) return;
    append_spelled(schema, schema[node.element], text += '<');
    text += '>';
  }
}

std::optional<std::string> date_text(int64_t days) {
  constexpr int64_t last_day_of_9999 = 2'932'896;
  if (days > last_day_of_9999) return std::nullopt;
  const std::chrono::year_month_day date{Date(std::chrono::days(days))};
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string clock_text(int64_t ticks, int64_t per_second) {
  const int64_t seconds = ticks / per_second;
  std::string text =
      fmt::format("{:02}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
  if (ticks % per_second == 0) return text;
  text += '.' + std::to_string(per_second + ticks % per_second).substr(1);
  return text.substr(0, text.find_last_not_of('0') + 1);
}

// Samples are never before 1970.
std::string time_text(Logical kind, int64_t ticks) {
  if (kind == Logical::date) return date_text(ticks).value_or("a date past the year 9999");
  const int64_t per_second = ticks_per_second(kind);
  const int64_t days = ticks / per_second / seconds_per_day;
  if (kind <= Logical::time_micros) {
    return days == 0 ? clock_text(ticks, per_second) : "a time past the end of the day";
  }
  const std::optional<std::string> date = date_text(days);
  if (!date) return "a time past the year 9999";
  return fmt::format("{} {} {}", *date, clock_text(ticks, per_second),
                     kind >= Logical::local_timestamp_millis ? "local time" : "UTC");
}

}  // namespace

std::string spelled(const Schema& schema, NodeId type) {
  std::string text;
  append_spelled(schema, schema[type], text);
  return text;
}

int64_t ticks_per_second(Logical kind) {
  switch (kind) {
    case Logical::time_millis:
    case Logical::timestamp_millis:
    case Logical::local_timestamp_millis: return 1'000;
    case Logical::time_micros:
    case Logical::timestamp_micros:
    case Logical::local_timestamp_micros: return 1'000'000;
    case Logical::timestamp_nanos:
    case Logical::local_timestamp_nanos: return 1'000'000'000;
    default: return 0;
  }
}

std::string meaning(const LogicalType& logical, const json::Value& value) {
  if (const json::Number* number = value.if_number()) {
    return time_text(logical.kind, number->to_int64().value_or(0));
  }
  if (logical.kind == Logical::decimal) {
    const std::string bytes = bytes_of_text(*value.if_string());
    const auto text = decimal_text(Bytes(bytes.begin(), bytes.end()), logical.scale);
    if (text && text->size() <= 60) return *text;
  }
  return "a " + describe(logical);
}

}  // namespace tenet::avro::advice
