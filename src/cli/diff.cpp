// tenet diff and tenet check: one question, asked offline or of a registry.
#include <algorithm>

#include "api/config.h"
#include "cli/enum_option.h"
#include "cli/output.h"
#include "cli/report_text.h"
#include "cli/schema_commands.h"
#include "cli/schema_input.h"
#include "cli/table.h"
#include "cli/versions.h"
#include "explain/explain.h"
#include "schema/parsed_schema.h"

namespace tenet::cli {
namespace {

constexpr const char* level_names =
    "NONE, BACKWARD, FORWARD or FULL, the last three also with _TRANSITIVE";

struct Side {
  SchemaInput input;
  std::vector<Import> imports;

  [[nodiscard]] explain::Document document() const {
    return {input.format(), {input.schema->content.text, imports}};
  }
};

enum class Age { fresh, stored };

bool is_pipe(const std::string& path) {
  std::error_code error;
  return path == "-" || std::filesystem::is_fifo(path, error);
}

Result<Side> read_side(const FileOptions& files, const std::string& source,
                       const std::string& place, Age age) {
  TENET_ASSIGN(SchemaInput input, files.read(source, place));
  Side side{std::move(input)};
  const LocalSchema& schema = *side.input.schema;
  TENET_ASSIGN(const std::vector<const Link*> closure, closure_of(schema));
  for (const Link* link : closure) {
    const LocalSchema& file = *link->file;
    side.imports.push_back({{link->name, file.subjects.front(), 1}, file.content.text});
  }
  // An old schema is read as leniently as a stored one, but not if a part of it may be missing.
  const bool is_whole = std::ranges::count(schema.links, nullptr, &Link::file) == 0;
  const auto parsed = ParsedSchema::parse(side.input.format(), side.document().source,
                                          {.strict = age == Age::fresh || !is_whole});
  if (!parsed) return side.input.refusal(parsed.error());
  return side;
}

Status compare(const std::vector<std::string>& paths, const FileOptions& files,
               const explain::Options& how, const OutputStyle& style) {
  if (paths.size() < 2) return fail(Code::invalid_setting, "Give the old file and the new one");
  if (std::ranges::count(paths, "-") > 1) {
    return fail(Code::invalid_setting, "Only one schema can come from standard input");
  }
  // A pipe stands in for the other file: `git show HEAD:trip.avsc | tenet diff - trip.avsc`.
  const auto place_of = [&](const std::string& path) {
    const auto file = std::ranges::find_if_not(paths.rbegin(), paths.rend(), is_pipe);
    return is_pipe(path) && file != paths.rend() ? *file : path;
  };
  std::vector<Side> sides;  // Newest first.
  for (const std::string& path : std::vector(paths.rbegin(), paths.rend())) {
    TENET_ASSIGN(Side side,
                 read_side(files, path, place_of(path), sides.empty() ? Age::fresh : Age::stored));
    sides.push_back(std::move(side));
  }
  std::vector<explain::Document> earlier;
  for (size_t i = 1; i < sides.size(); ++i) {
    explain::Document& document = earlier.emplace_back(sides[i].document());
    if (sides.size() > 2) document.version = static_cast<int32_t>(sides.size() - i);
  }
  TENET_ASSIGN(const explain::Report report, explain::compare(sides[0].document(), earlier, how));
  return print_report(report, sides[0].input.format(), style.is_json());
}

struct Question {
  std::string path;
  std::string subject;
  std::optional<api::Level> level;
  bool normalize = false;
};

Status ask(const Question& question, const SchemaInput& input, const api::Content& content,
           const VersionOptions& version, const Registry& registry, const OutputStyle& style) {
  client::Request request = subject_request("POST", question.subject).segment("check");
  if (version.is_given()) {
    TENET_ASSIGN(const int32_t number, version.number(registry, question.subject));
    request.query("version", std::to_string(number));
  }
  if (question.level) request.query("level", api::name_of(*question.level));
  request.flag("normalize", question.normalize).with_body(schema_body(content));
  TENET_ASSIGN(const json::Value reply, registry.json(request));
  if (const json::Value* invalid = reply.find("error")) {
    Error cause{Code::invalid_schema, {}};
    TENET_TRY(api::read_member(*invalid, "message", cause.message));
    return input.refusal(cause);
  }
  if (reply.find("compatible") == nullptr) return fail(Code::bad_reply, "The reply has no verdict");
  TENET_ASSIGN(const explain::Report report, explain::read_report(reply));
  const json::Value* existing = reply.find("existing");
  // A misspelt subject would otherwise pass every check in silence.
  if (existing == nullptr && !report.compared_with && report.compatible) {
    warn(fmt::format("The subject '{}' has no version to compare with", question.subject));
  }
  TENET_TRY(print_report(report, input.format(), style.is_json()));
  if (existing == nullptr || style.is_json()) return {};
  int32_t number = 0;
  TENET_TRY(api::read_member(*existing, "version", number));
  return print_text(fmt::format("The subject already holds it, as version {}.\n", number));
}

}  // namespace

Exit diff(Arguments arguments) {
  std::vector<std::string> paths;
  std::optional<api::Level> level;
  std::optional<Policy> policy;
  Options options("diff",
                  "Say what changed between two schema files, and whether a registry would accept "
                  "it.\nIt needs no registry. The status is 1 if the change is incompatible.");
  options.add_repeated("files", "FILES", paths, "OLD and NEW, or a whole history, oldest first")
      .positional()
      .required();
  add_enum(options, "level", "LEVEL", level, level_names).shown_default = "BACKWARD";
  add_enum(options, "policy", "STRICT|LENIENT", policy, "For JSON Schema").shown_default = "STRICT";
  const FileOptions files(options);
  const OutputStyle style(options);
  options.add_example("tenet diff old/gate.avsc gate.avsc --level FULL");
  options.add_example("git show HEAD:tick.proto | tenet diff - tick.proto --output json");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;
  return conclude(compare(paths, files,
                          {level.value_or(api::Level::backward), policy.value_or(Policy::strict)},
                          style));
}

Exit check(Arguments arguments) {
  Question question;
  Options options("check",
                  "Ask a registry whether a schema file may become a subject's next version.\nIt "
                  "changes nothing. The status is 1 if the schema is incompatible.");
  options.add_text("file", "FILE", question.path, "The schema").positional().required();
  options.add_text("subject", "SUBJECT", question.subject, "The subject").required();
  const VersionOptions version(options, "Compare with this version only");
  add_enum(options, "level", "LEVEL", question.level, level_names).shown_default = "the subject's";
  options.add_switch("normalize", question.normalize, "Normalise the schema first");
  const FileOptions files(options);
  const ReferenceOptions references(options);
  const OutputStyle style(options);
  const RegistryOptions registry_options(options);
  options.add_example("tenet check gate.avsc --subject gates-value");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(registry_options.connect().and_then([&](const Registry& registry) -> Status {
    TENET_ASSIGN(const SchemaInput input, files.read(question.path));
    TENET_ASSIGN(const api::Content content,
                 references.content_of(*input.schema, question.subject, registry));
    return ask(question, input, content, version, registry, style);
  }));
}

}  // namespace tenet::cli
