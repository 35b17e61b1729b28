#include "cli/line_splitter.h"

#include <set>

#include "client/property_reader.h"

namespace tenet::cli {

void LineSplitter::FreePattern::operator()(regex_t* pattern) const {
  regfree(pattern);
  delete pattern;
}

Result<LineSplitter> LineSplitter::create(const Properties& properties) {
  client::PropertyReader reader(properties, "");
  LineSplitter splitter;
  splitter.has_keys_ = reader.flag("parse.key", false);
  splitter.has_headers_ = reader.flag("parse.headers", false);
  splitter.tolerant_ = reader.flag("ignore.error", false);
  if (const auto marker = properties.find("null.marker"); marker != properties.end()) {
    splitter.null_marker_ = marker->second;
  }
  const auto separator = [&](const char* name, const char* fallback) {
    const auto given = properties.find(name);
    std::string text = given == properties.end() ? fallback : given->second;
    if (text.empty()) reader.refuse(name, "cannot be empty");
    if (text == splitter.null_marker_) reader.refuse(name, "must differ from null.marker");
    return text;
  };
  splitter.key_separator_ = separator("key.separator", "\t");
  splitter.headers_delimiter_ = separator("headers.delimiter", "\t");
  splitter.headers_separator_ = separator("headers.separator", ",");
  splitter.header_key_separator_ = separator("headers.key.separator", ":");
  if (std::set{splitter.headers_delimiter_, splitter.headers_separator_,
               splitter.header_key_separator_}
          .size() < 3) {
    reader.refuse(
        "headers.delimiter",
        "must differ from headers.separator and headers.key.separator, and they from each other");
  }
  TENET_TRY(reader.status());
  if (splitter.headers_separator_.size() > 1) TENET_TRY(splitter.compile_pattern());
  return splitter;
}

// As in Kafka's console producer, this separator alone is a regular expression.
Status LineSplitter::compile_pattern() {
  auto pattern = std::make_unique<regex_t>();
  if (regcomp(pattern.get(), headers_separator_.c_str(), REG_EXTENDED) == 0) {
    headers_pattern_.reset(pattern.release());
    if (regexec(headers_pattern_.get(), "", 0, nullptr, 0) != 0) return {};
  }
  return fail(
      Code::invalid_setting,
      "headers.separator must be one character, or a regular expression that cannot match nothing");
}

Status LineSplitter::split(std::string_view line, LineParts& parts) const {
  parts.headers.clear();
  parts.key.reset();
  if (has_headers_) {
    TENET_ASSIGN(const serde::Payload block,
                 take_field(line, headers_delimiter_, "headers delimiter"));
    if (block) TENET_TRY(split_headers(*block, parts.headers));
  }
  if (has_keys_) {
    TENET_ASSIGN(parts.key, take_field(line, key_separator_, "key separator"));
  }
  parts.value = unless_null(line);
  return {};
}

// Confluent cuts at the first separator, even one inside JSON.
Result<serde::Payload> LineSplitter::take_field(std::string_view& line, std::string_view separator,
                                                std::string_view what) const {
  const size_t end = line.find(separator);
  if (end == std::string_view::npos) {
    if (tolerant_) return std::nullopt;
    return fail(Code::invalid_data, "No {} found in line: expected {}", what,
                separator == "\t" ? "a tab" : fmt::format("'{}'", separator));
  }
  const std::string_view field = line.substr(0, end);
  line.remove_prefix(end + separator.size());
  return unless_null(field);
}

std::string_view LineSplitter::take_header(std::string_view& block) const {
  size_t end = block.size();
  size_t next = end;
  regmatch_t match{0, static_cast<regoff_t>(block.size())};
  if (!headers_pattern_) {
    end = std::min(end, block.find(headers_separator_));
    next = std::min(next, end + 1);
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): `match` gives the size.
  } else if (regexec(headers_pattern_.get(), block.data(), 1, &match, REG_STARTEND) == 0 &&
             match.rm_eo > 0) {
    end = match.rm_so;
    next = match.rm_eo;
  }
  return std::exchange(block, block.substr(next)).substr(0, end);
}

Status LineSplitter::split_headers(std::string_view block,
                                   std::vector<serde::Header>& headers) const {
  while (!block.empty()) {
    std::string_view header = take_header(block);
    const size_t size = header.size();
    TENET_ASSIGN(const serde::Payload name,
                 take_field(header, header_key_separator_, "header key separator"));
    if (header.size() == size) {
      headers.push_back({header, std::nullopt});
    } else if (name) {
      headers.push_back({*name, unless_null(header)});
    } else {
      return fail(Code::invalid_data, "A header's name cannot be the null marker");
    }
  }
  return {};
}

serde::Payload LineSplitter::unless_null(std::string_view text) const {
  if (null_marker_ && text == *null_marker_) return std::nullopt;
  return text;
}

}  // namespace tenet::cli
