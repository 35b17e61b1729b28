#include "api/audit.h"

#include <algorithm>
#include <chrono>

#include <poll.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/private_file.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/printable.h"
#include "cli/registry_options.h"
#include "cli/schema_commands.h"
#include "cli/table.h"
#include "cli/time_text.h"

namespace tenet::cli {
namespace {

constexpr size_t page_entries = 1000;
constexpr int poll_interval_ms = 250;

struct AuditRequest {
  std::string subject;
  int64_t since_ms = 0;
  std::optional<int64_t> after;
  size_t last = 0;
  bool follows = false;
  std::string position_file;
};

struct Page {
  std::vector<api::AuditEntry> entries;
  int64_t next = 0;
  bool more = false;
};

constexpr auto members_of(api::Of<Page>) {
  return std::tuple{api::Member{"entries", &Page::entries}, api::Member{"next", &Page::next},
                    api::Member{"more", &Page::more}};
}

std::string change_text(const api::AuditEntry& entry) {
  std::string change = entry.new_value;
  if (!entry.old_value.empty()) {
    change = entry.old_value + " -> " + (change.empty() ? "(none)" : change);
  }
  if (!entry.target.empty()) change = entry.target + (change.empty() ? "" : ": " + change);
  if (entry.message.empty()) return change;
  return fmt::format("{}{}({})", change, change.empty() ? "" : " ", entry.message);
}

// Page by page, so that a long trail needs no memory and a feed shows at once.
class Printer {
 public:
  enum class Layout { table, json_array, json_lines };

  explicit Printer(Layout layout) : layout_(layout) {}

  std::string text_of(const std::vector<api::AuditEntry>& entries) {
    if (layout_ == Layout::table) return rows_of(entries);
    std::string text;
    for (const api::AuditEntry& entry : entries) {
      if (layout_ == Layout::json_array) text += std::exchange(has_begun_, true) ? ",\n" : "[";
      text += printable_json(api::to_json(entry));
      if (layout_ == Layout::json_lines) text += '\n';
    }
    return text;
  }

  [[nodiscard]] std::string_view ending() const {
    if (layout_ != Layout::json_array) return {};
    return has_begun_ ? "]\n" : "[]\n";
  }

 private:
  std::string rows_of(const std::vector<api::AuditEntry>& entries) {
    std::vector<std::vector<std::string>> rows;
    if (!std::exchange(has_begun_, true)) {
      rows.push_back({"SEQUENCE", "TIME", "USER", "ACTION", "SUBJECT", "VERSION", "ID", "CHANGE"});
    }
    const auto number = [](std::optional<int32_t> it) { return it ? std::to_string(*it) : ""; };
    for (const api::AuditEntry& it : entries) {
      rows.push_back({std::to_string(it.sequence), format_time(it.time_ms), it.principal, it.action,
                      it.subject, number(it.version), number(it.id), change_text(it)});
    }
    for (const std::vector<std::string>& row : rows) widen_columns(widths_, row);
    std::string text;
    for (const std::vector<std::string>& row : rows) text += aligned_line(row, widths_);
    return text;
  }

  Layout layout_;
  bool has_begun_ = false;
  std::vector<size_t> widths_{0, 23, 9, 8, 20};  // Room for the rows that a feed has yet to get.
};

client::Request page_request(const AuditRequest& request, size_t limit) {
  client::Request made = own_request("GET", "/audit");
  made.option("subject", request.subject).query("limit", std::to_string(limit));
  return request.since_ms == 0 ? made : made.query("since", std::to_string(request.since_ms));
}

// The sequence number before the newest `request.last` entries.
Result<int64_t> start_of_last(const Registry& registry, const AuditRequest& request) {
  std::string before;
  for (size_t left = request.last;;) {
    TENET_ASSIGN(const Page page,
                 registry.ask<Page>(page_request(request, std::min(left, page_entries))
                                        .query("order", "newest")
                                        .option("before", before)));
    if (page.entries.size() >= left) return page.entries[left - 1].sequence - 1;
    if (!page.more) return 0;
    left -= page.entries.size();
    before = std::to_string(page.next);
  }
}

Result<int64_t> parse_sequence(std::string_view text) {
  const std::optional<int64_t> number = parse_integer<int64_t>(trim(text));
  if (number >= 0) return *number;
  return fail(Code::invalid_setting, "'{}' is not a sequence number", excerpt(text, 40));
}

// A restored registry's trail is shorter, and gives those numbers to other changes.
Status require_in_trail(const Registry& registry, const AuditRequest& request, int64_t position) {
  if (position == 0) return {};
  TENET_ASSIGN(
      const Page page,
      registry.ask<Page>(page_request(request, 1).query("after", std::to_string(position - 1))));
  if (page.next >= position) return {};
  return fail(Code::not_found,
              "The audit trail of {} ends before entry {}, so new entries would be skipped. If it "
              "was restored from a backup, start again from an earlier entry",
              registry.url(), position);
}

Result<int64_t> starting_point(const Registry& registry, const AuditRequest& request) {
  const std::string& path = request.position_file;
  if (!path.empty() && access(path.c_str(), F_OK) == 0) {
    TENET_ASSIGN(const std::string text, read_text(path, 1024));
    const Result<int64_t> saved = parse_sequence(text);
    if (saved) return *saved;
    return fail(Code::io_failed, "{}: {}", path, saved.error().message);
  }
  if (request.last == 0) return request.after.value_or(0);
  TENET_ASSIGN(const int64_t start, start_of_last(registry, request));
  return std::max(start, request.after.value_or(0));
}

bool may_pass(const Error& error) {
  return error.code == Code::connection_failed || error.code == Code::timed_out ||
         http_status(error.code) >= 500 || error.code == Code::too_many_requests;
}

// False once the feed should end.
bool pause_feed() {
  pollfd output{STDOUT_FILENO, 0, 0};
  poll(&output, 1, poll_interval_ms);
  return !interrupted() && !output_is_closed();
}

Status print_trail(const Registry& registry, const AuditRequest& request, Printer printer) {
  TENET_ASSIGN(int64_t position, starting_point(registry, request));
  if (request.follows || !request.position_file.empty()) {
    TENET_TRY(require_in_trail(registry, request, position));
  }
  if (request.follows) catch_interrupts();
  std::optional<int64_t> saved;
  // A registry that never answered is a wrong address; one that stops answering may come back.
  enum class Contact { none_yet, answering, lost } contact = Contact::none_yet;
  while (true) {
    const Result<Page> page = registry.ask<Page>(
        page_request(request, page_entries).query("after", std::to_string(position)));
    if (!page) {
      if (!request.follows || contact == Contact::none_yet || !may_pass(page.error())) {
        return Failure(page.error());
      }
      if (contact != Contact::lost) warn(page.error().message + "; still trying");
      contact = Contact::lost;
    } else {
      contact = Contact::answering;
      const std::string text = printer.text_of(page->entries);
      TENET_ASSIGN(const size_t written, write_output(text));
      if (written < text.size()) return {};
      position = std::max(position, page->next);
      // Only after the entries are out, so that none is ever skipped.
      if (!request.position_file.empty() && std::exchange(saved, position) != position) {
        TENET_TRY(write_private_file(request.position_file, fmt::format("{}\n", position)));
      }
      if (page->more && !interrupted()) continue;
    }
    if (!request.follows) return print_text(printer.ending());
    if (!pause_feed()) return {};
  }
}

}  // namespace

Exit audit(Arguments arguments) {
  AuditRequest request;
  Options options("audit", "Print who changed what, oldest first");
  options.add_text("subject", "SUBJECT", request.subject, "Only the changes of this subject");
  options.add({"since", "TIME", "From a date, a time in UTC, or this long ago: 15m, 2h, 7d", "",
               [&](std::string_view text) -> Status {
                 TENET_ASSIGN(request.since_ms, parse_time(text, wall_time_ms()));
                 return {};
               }});
  options.add(
      {"after", "SEQUENCE", "Start after this entry", "", [&](std::string_view text) -> Status {
         TENET_ASSIGN(request.after, parse_sequence(text));
         return {};
       }});
  options.add_number("last", request.last, INT32_MAX, "Start with the newest N entries");
  options.add_switch("follow", request.follows, "Go on printing new entries; JSON is one a line")
      .also("f");
  options.add_text("position-file", "FILE", request.position_file,
                   "Keep the place here, and go on from it the next time");
  const OutputStyle style(options);
  const RegistryOptions registry_options(options);
  options.add_example("tenet audit --subject gates-value --since 7d");
  options.add_example("tenet audit --follow --output json --position-file audit.position");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  using enum Printer::Layout;
  const Printer::Layout json = request.follows ? json_lines : json_array;
  return conclude(registry_options.connect().and_then([&](const Registry& registry) {
    return print_trail(registry, request, Printer(style.is_json() ? json : table));
  }));
}

}  // namespace tenet::cli
