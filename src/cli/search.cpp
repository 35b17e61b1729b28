// tenet search and tenet schema list, which read the same pages.
#include "api/content.h"
#include "cli/enum_option.h"
#include "cli/progress.h"
#include "cli/schema_commands.h"
#include "cli/table.h"
#include "cli/time_text.h"
#include "cli/versions.h"

namespace tenet::cli {
namespace {

constexpr size_t largest_page = 10'000;

struct Query {
  std::string text;
  std::optional<Format> format;
  std::optional<api::SchemaState> state;
  std::string context;
  bool with_deleted = false;
  size_t limit = 0;
};

struct Row {
  std::string subject;
  std::string format;
  api::SchemaState state = api::SchemaState::active;
  std::string version_name;
  int32_t version = 0;
  int32_t id = 0;
  int64_t updated_ms = 0;
  bool deleted = false;
  std::map<std::string, std::string> match;
};

constexpr auto members_of(api::Of<Row>) {
  using api::Member;
  return std::tuple{Member{"subject", &Row::subject},    Member{"format", &Row::format},
                    Member{"state", &Row::state},        Member{"versionName", &Row::version_name},
                    Member{"version", &Row::version},    Member{"id", &Row::id},
                    Member{"updated", &Row::updated_ms}, Member{"deleted", &Row::deleted},
                    Member{"match", &Row::match}};
}

Status for_each_subject(const Registry& registry, const Query& query,
                        const std::function<Status(const json::Value&)>& visit) {
  Progress progress("Subjects");
  size_t left = query.limit == 0 ? SIZE_MAX : query.limit;
  std::string after;
  do {
    client::Request request = own_request("GET", "/subjects");
    request.option("q", query.text).option("context", query.context).option("after", after);
    request.flag("deleted", query.with_deleted);
    request.query("limit", std::to_string(std::min(left, largest_page)));
    if (query.format) request.query("format", api::name_of(*query.format));
    if (query.state) request.query("state", api::name_of(*query.state));
    TENET_ASSIGN(const json::Value page, registry.json(request));
    if (const json::Value* found = page.find("subjects"); found != nullptr && found->if_array()) {
      for (const json::Value& subject : *found->if_array()) TENET_TRY(visit(subject));
      left -= std::min(left, found->if_array()->size());
      progress.advance(found->if_array()->size());
    }
    after.clear();
    TENET_TRY(api::read_member(page, "next", after));
  } while (!after.empty() && left > 0);
  return {};
}

Status print_as_json(const Registry& registry, const Query& query) {
  std::string text;
  json::Writer out(text);
  out.begin_array();
  TENET_TRY(for_each_subject(registry, query, [&](const json::Value& subject) {
    out.value(subject);
    return Status();
  }));
  out.end_array();
  return print_json(text);
}

Status print_as_table(const Registry& registry, const Query& query) {
  std::vector<std::string> columns{"subject", "format", "state",  "name",
                                   "version", "id",     "updated"};
  if (!query.text.empty()) columns.emplace_back("match");
  Table table(std::move(columns));
  TENET_TRY(for_each_subject(registry, query, [&](const json::Value& subject) -> Status {
    TENET_ASSIGN(Row row, registry.read<Row>(subject));
    std::vector<Table::Cell> cells{std::move(row.subject),
                                   std::move(row.format),
                                   state_text(row.state, row.deleted),
                                   name_text(row.version_name, row.version),
                                   row.version,
                                   row.id,
                                   format_time(row.updated_ms)};
    if (!query.text.empty()) {
      const std::string& place = row.match["in"];
      cells.emplace_back(place == "name" ? place : place + ": " + excerpt(row.match["text"], 80));
    }
    table.add(std::move(cells));
    return {};
  }));
  return table.print();
}

Exit run(Options& options, Query& query, Arguments arguments) {
  add_enum(options, "format", "avro|json|protobuf", query.format, "Only subjects of this kind");
  add_enum(options, "state", "active|deprecated|disabled", query.state,
           "Only those whose latest version has this state");
  options.add_text("context", "NAME", query.context, "Only this context; . is the default one");
  options.add_switch("deleted", query.with_deleted, "Include removed subjects");
  options.add_number("limit", query.limit, INT32_MAX, "Stop after this many [all]");
  const OutputStyle style(options);
  const RegistryOptions registry_options(options);
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(registry_options.connect().and_then([&](const Registry& registry) {
    return style.is_json() ? print_as_json(registry, query) : print_as_table(registry, query);
  }));
}

}  // namespace

Exit schema_list(Arguments arguments) {
  Query query;
  Options options("schema list", "List subjects by name, each with its latest version");
  options.add_example("tenet schema list --state deprecated");
  return run(options, query, arguments);
}

Exit search(Arguments arguments) {
  Query query;
  Options options(
      "search",
      "Find subjects by their name, or by a field, type or doc text of their latest version");
  const auto add_word = [&](std::string_view word) {
    query.text.append(query.text.empty() ? "" : " ").append(word);
    return Status();
  };
  options.add({"words", "WORDS", "What to look for, in any case; all must be found", "", add_word})
      .repeatable()
      .positional()
      .required();
  options.add_example("tenet search badge --format avro");
  return run(options, query, arguments);
}

}  // namespace tenet::cli
