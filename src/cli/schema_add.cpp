#include "cli/output.h"
#include "cli/printable.h"
#include "cli/report_text.h"
#include "cli/schema_commands.h"
#include "cli/schema_input.h"
#include "cli/table.h"
#include "cli/versions.h"

namespace tenet::cli {
namespace {

struct Addition {
  std::string argument;
  std::string path;
  std::string subject;
  std::string version_name;
  std::string comment;
  bool force = false;
  bool normalize = false;
};

Status settle_arguments(Addition& addition) {
  std::string& rest = addition.path.empty() ? addition.path : addition.subject;
  if (rest.empty()) {
    rest = addition.argument;
  } else if (!addition.argument.empty()) {
    return fail(Code::invalid_setting, "'{}' was not expected here; see --help", addition.argument);
  }
  if (addition.path.empty()) return fail(Code::invalid_setting, "FILE is required");
  return {};
}

Status explain_refusal(const Addition& addition, const api::Content& content, const Error& refusal,
                       const Registry& registry, const OutputStyle& style) {
  const Result<explain::Report> report = registry
                                             .json(subject_request("POST", addition.subject)
                                                       .segment("check")
                                                       .flag("normalize", addition.normalize)
                                                       .with_body(schema_body(content)))
                                             .and_then(explain::read_report);
  if (!report || report->problems.empty()) return Failure(refusal);
  const Format format = content.attributes.format;
  if (style.is_json()) return print_report(*report, format, true);
  return fail(refusal.code, "{} was not added to '{}'. {}", addition.path, addition.subject,
              trim(report_text(*report, format)));
}

// Whoever may add a version need not be allowed to read the others, so these can be missing.
std::string aftermath_text(const VersionView& added, bool is_new, const Registry& registry) {
  std::string text;
  if (is_new && added.version > 1) {
    const Result<json::Value> diff = registry.json(subject_request("GET", added.subject)
                                                       .segment("diff")
                                                       .query("to", std::to_string(added.version)));
    if (const json::Value* changes = diff ? diff->find("changes") : nullptr) {
      text = changes_text(explain::read_changes(*changes).value_or(std::vector<explain::Change>()),
                          "  ");
    }
  }
  constexpr int most_shown = 20;
  const auto subject =
      SubjectView::fetch(registry, added.subject, SubjectView::Deleted::hidden, most_shown);
  return subject ? text + '\n' + subject->text() : text;
}

Status print_outcome(const Addition& addition, const json::Value& reply, const Registry& registry,
                     const OutputStyle& style) {
  TENET_ASSIGN(const VersionView added, registry.read<VersionView>(reply));
  bool is_new = false;
  TENET_TRY(api::read_member(reply, "created", is_new));
  if (!is_new && ((!addition.version_name.empty() && addition.version_name != added.name) ||
                  (!addition.comment.empty() && addition.comment != added.comment))) {
    warn("That version keeps its name and comment. `tenet schema edit` changes them");
  }
  if (style.is_json()) return print_json(json::to_text(reply));
  return print_text(fmt::format("{} version {} of {}, with ID {}.\n{}",
                                is_new ? "Added" : "Nothing was added: this is already",
                                added.version, printable(added.subject), added.id,
                                aftermath_text(added, is_new, registry)));
}

Status add(Addition& addition, const FileOptions& files, const ReferenceOptions& references,
           const Registry& registry, const OutputStyle& style) {
  TENET_TRY(settle_arguments(addition));
  TENET_ASSIGN(const SchemaInput input, files.read(addition.path));
  if (addition.subject.empty()) {
    std::error_code error;
    const bool has_name = std::filesystem::is_regular_file(addition.path, error) ||
                          (input.format() == Format::avro && !input.schema->is_in_tree &&
                           !input.schema->content.names.own.empty());
    if (!has_name) return fail(Code::invalid_setting, "--subject is required for this schema");
    addition.subject = suggested_subject(*input.schema);
  }
  TENET_ASSIGN(const api::Content content,
               references.content_of(*input.schema, addition.subject, registry));
  const Result<json::Value> reply =
      registry.json(subject_request("POST", addition.subject)
                        .segment("versions")
                        .flag("force", addition.force)
                        .flag("normalize", addition.normalize)
                        .with_body(schema_body(content, {{"versionName", addition.version_name},
                                                         {"comment", addition.comment}})));
  if (reply) return print_outcome(addition, *reply, registry, style);
  const Error& refusal = reply.error();
  switch (refusal.code) {
    case Code::incompatible_schema:
      return explain_refusal(addition, content, refusal, registry, style);
    case Code::invalid_schema: return input.refusal(refusal);
    case Code::conflict:
      return fail(refusal.code, "{}\nGive a new name with --version-name", refusal.message);
    default: return Failure(refusal);
  }
}

}  // namespace

Exit schema_add(Arguments arguments) {
  Addition addition;
  Options options("schema add", "Add a schema file to a subject, as its next version");
  options.add_text("argument", "FILE", addition.argument, "The schema; with --file, the subject")
      .positional();
  options.add_text("file", "FILE", addition.path, "The schema; - is standard input").also("f");
  options
      .add_text("subject", "SUBJECT", addition.subject,
                "The subject [an Avro type's name, or else the file's]")
      .also("name");
  options.add_text("version-name", "NAME", addition.version_name,
                   "A label such as 2.0.0; required if the latest version has one");
  options.add_text("comment", "TEXT", addition.comment, "What this version is for");
  options.add_switch("normalize", addition.normalize, "Normalise the schema first");
  options.add_switch("force", addition.force, "Skip the compatibility check, which is audited");
  const FileOptions files(options);
  const ReferenceOptions references(options);
  const OutputStyle style(options);
  const RegistryOptions registry_options(options);
  options.add_example("tenet schema add --file gate.avsc --subject gates-value");
  options.add_example(R"(tenet schema add gate.avsc --version-name 2.0.0 --comment "adds lane")");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(registry_options.connect().and_then(
      [&](const Registry& registry) { return add(addition, files, references, registry, style); }));
}

}  // namespace tenet::cli
