#include "registry/transfer/envelope.h"

#include "json/parse.h"
#include "registry/transfer/item.h"

namespace tenet::api {

constexpr auto members_of(Of<registry::ExportHeader>) {
  using Header = registry::ExportHeader;
  return std::tuple{Member{"format", &Header::format},     Member{"release", &Header::release},
                    Member{"store", &Header::store},       Member{"time", &Header::time_ms},
                    Member{"versions", &Header::versions}, Member{"access", &Header::has_access}};
}

}  // namespace tenet::api

namespace tenet::registry {
namespace {

constexpr std::string_view header_kind = "tenet-export";
constexpr std::string_view end_kind = "end";
constexpr std::string_view failure_kind = "failure";

json::Writer begin_line(std::string& out, std::string_view kind) {
  json::Writer line(out);
  return line.begin_object().key("kind").string(kind);
}

// Empty if the line is not JSON or lacks it.
std::string text_in(std::string_view line, std::string_view key) {
  std::string text;
  if (const Result<json::Value> object = json::parse(line)) {
    std::ignore = api::read_member(*object, key, text);
  }
  return text;
}

Failure unusable(std::string_view why) { return fail(Code::invalid_data, "{}", why); }

}  // namespace

void append_header(std::string& out, const ExportHeader& header) {
  json::Writer line = begin_line(out, header_kind);
  api::write_members(line, header);
  out += "}\n";
}

bool starts_as_export(std::string_view text) { return kind_of_line(text) == header_kind; }

void append_end(std::string& out, std::string_view checksum) {
  begin_line(out, end_kind).key("sha256").string(checksum);
  out += "}\n";
}

void append_failure(std::string& out, const Error& error) {
  begin_line(out, failure_kind).key("message").string(error.message);
  out += "}\n";
}

int64_t ExportSummary::count(std::string_view kind) const {
  const auto found = items.find(kind);
  return found == items.end() ? 0 : found->second;
}

Result<bool> ExportCheck::add(std::string_view line) {
  if (!summary_.checksum.empty()) return unusable("Something follows the end of the export");
  const std::string_view kind = kind_of_line(line);
  const bool is_item = std::exchange(has_begun_, true);
  if (!is_item) TENET_TRY(add_header(line));
  if (kind.empty()) return unusable("The export is damaged or cut short");
  if (kind == end_kind) return add_end(line).map([] { return false; });
  if (kind == failure_kind) {
    return unusable("The registry could not finish the export: " + text_in(line, "message"));
  }
  digest_.add(line);
  digest_.add("\n");
  if (!is_item) return false;
  auto counted = summary_.items.find(kind);
  if (counted == summary_.items.end()) counted = summary_.items.emplace(kind, 0).first;
  ++counted->second;
  summary_.longest_line = std::max(summary_.longest_line, line.size());
  return true;
}

Status ExportCheck::add_header(std::string_view line) {
  if (!starts_as_export(line)) return unusable("This is not a file of `tenet export`");
  const Result<ExportHeader> header = json::parse(line).and_then(api::read_as<ExportHeader>);
  if (!header) return unusable("The export is damaged or cut short");
  if (header->format != export_format) {
    return fail(Code::invalid_data,
                "The export has format version {}, and this release reads version {}. It was made "
                "by release {}",
                header->format, export_format, excerpt(header->release));
  }
  summary_.header = *header;
  return {};
}

Status ExportCheck::add_end(std::string_view line) {
  summary_.checksum = digest_.finish();
  if (text_in(line, "sha256") == summary_.checksum) return {};
  return unusable("The export is damaged or has been edited: its checksum does not match");
}

Result<ExportSummary> ExportCheck::finish() {
  if (!has_begun_) return unusable("It is empty");
  if (summary_.checksum.empty())
    return unusable("The export is cut short: its last line is missing");
  return std::move(summary_);
}

}  // namespace tenet::registry
