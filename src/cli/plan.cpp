// tenet plan and tenet apply
#include "registry/plan.h"

#include <algorithm>

#include "api/config.h"
#include "cli/confirmation.h"
#include "cli/files/schema_folder.h"
#include "cli/output.h"
#include "cli/plan_text.h"
#include "cli/printable.h"
#include "cli/registry_options.h"
#include "cli/report_text.h"
#include "cli/schema_commands.h"
#include "cli/table.h"

namespace tenet::cli {
namespace {

using registry::Plan;
using registry::PlanRequest;
using registry::PlanStep;
using Action = PlanStep::Action;

std::vector<Reference> references_of(const LocalSchema& schema, const std::string& subject) {
  std::vector<Reference> references;
  for (const Link& link : schema.links) {
    const auto& [registered, version] = link.registered;
    const std::string& target = link.file != nullptr ? link.file->subjects.front() : registered;
    if (!target.empty()) {
      references.push_back({link.name, registry::reference_subject(subject, target), version});
    } else if (schema.content.format == Format::protobuf) {
      references.push_back({link.name, link.name});
    }
  }
  return references;
}

// A folder, as the request that it makes.
class Proposal {
 public:
  static Result<Proposal> of(const std::string& path) {
    TENET_ASSIGN(SchemaFolder folder, SchemaFolder::open(path));
    std::vector<std::string> skipped;
    TENET_ASSIGN(const std::vector<const LocalSchema*> schemas, folder.all(skipped));
    for (const std::string& file : skipped) {
      warn(
          fmt::format("{} is skipped, as it does not look like a schema. Name it in {}, under "
                      "\"files\" or \"exclude\"",
                      file, Manifest::file_name));
    }
    if (schemas.empty()) {
      return fail(Code::not_found, "{} holds no .avsc, .json or .proto schemas", path);
    }
    Proposal proposal(std::move(folder));
    for (const LocalSchema* schema : schemas) proposal.add(*schema);
    return proposal;
  }

  // Files that could not be sent come first, as refused steps.
  [[nodiscard]] Result<Plan> send(const Registry& registry, std::string_view route) const {
    TENET_ASSIGN(const json::Value reply,
                 registry.json(own_request("POST", route).with_body(request.to_json())));
    TENET_ASSIGN(Plan plan, Plan::from_json(reply));
    if (plan.steps.size() != sent_.size()) return fail(Code::bad_reply, "The plan lacks steps");
    for (size_t i = 0; i < sent_.size(); ++i) {
      PlanStep& step = plan.steps[i];
      step.file = sent_[i]->path;
      if (step.error_code == Code::invalid_schema) step.error += folder_.remark_on_unmet(*sent_[i]);
    }
    plan.steps.insert(plan.steps.begin(), unsent_.begin(), unsent_.end());
    if (!unsent_.empty()) plan.digest.clear();
    return plan;
  }

  PlanRequest request;

 private:
  explicit Proposal(SchemaFolder folder) : folder_(std::move(folder)) {}

  void add(const LocalSchema& schema) {
    if (schema.problem) {
      std::string_view cause = schema.problem->message;
      if (cause.starts_with(schema.path + ": ")) cause.remove_prefix(schema.path.size() + 2);
      unsent_.push_back({.subject = printable(schema.subjects.front()),
                         .file = printable(schema.path),
                         .action = Action::refused,
                         .error_code = schema.problem->code,
                         .error = printable_lines(cause)});
      return;
    }
    for (const std::string& subject : schema.subjects) {
      const api::Attributes attributes{schema.content.format, references_of(schema, subject)};
      request.subjects.push_back({subject, {attributes, schema.content.text}, schema.level});
      sent_.push_back(&schema);
    }
  }

  SchemaFolder folder_;
  std::vector<const LocalSchema*> sent_;
  std::vector<PlanStep> unsent_;
};

// Fails afterwards if anything is refused.
Status print_plan(const Plan& plan, const OutputStyle& style) {
  TENET_TRY(style.is_json() ? print_json(plan.to_json()) : print_text(plan_text(plan)));
  const auto first = std::ranges::find(plan.steps, Action::refused, &PlanStep::action);
  if (first == plan.steps.end()) return {};
  const bool is_explained = first->report && !first->report->problems.empty();
  return fail(Code::conflict, "Nothing can be applied, with {} refused. {}: {}",
              counted(plan.count_refusals(), "subject"), first->file,
              is_explained ? first->report->problems.front().message : first->error);
}

Error with_doubt(Error error) {
  if (http_status(error.code) / 100 == 4) return error;
  error.message +=
      "\nEither all of the plan was applied or none of it. It is safe to run this again";
  return error;
}

struct Approval {
  const Confirmation& confirmation;
  std::string digest;
};

Status carry_out(Proposal& proposal, const Approval& approval, const Registry& registry,
                 const OutputStyle& style) {
  TENET_ASSIGN(const Plan plan, proposal.send(registry, "/plan"));
  if (plan.count_refusals() > 0 || plan.count_changes() == 0) return print_plan(plan, style);
  // With JSON, standard output gets only the outcome, so the question carries the plan.
  if (!style.is_json()) TENET_TRY(print_plan(plan, style));
  if (approval.digest.empty()) {
    TENET_TRY(approval.confirmation.ask(
        fmt::format("{}Apply {} to {}?", style.is_json() ? plan_text(plan) : "",
                    counted(plan.count_changes(), "change"), registry.url())));
  } else if (approval.digest != plan.digest) {
    return fail(Code::conflict,
                "The files or the registry have changed since the plan {} was made, so nothing "
                "was applied",
                excerpt(approval.digest));
  }
  proposal.request.digest = plan.digest;
  TENET_ASSIGN(const Plan outcome, proposal.send(registry, "/apply").map_error(with_doubt));
  if (style.is_json()) return print_json(outcome.to_json());
  if (outcome.count_changes() == 0) return print_text("The registry has these changes already.\n");
  return print_text(fmt::format("Applied {}.\n", counted(outcome.count_changes(), "change")));
}

}  // namespace

Exit plan(Arguments arguments) {
  std::string folder;
  bool expects_none = false;
  Options options("plan",
                  "Show what `tenet apply` would change for a folder of schemas.\nIt changes "
                  "nothing. The status is 1 if anything would be refused.");
  options.add_text("folder", "DIR", folder, "Schema files, and optionally a tenet.json")
      .positional()
      .required();
  options.add_switch("fail-on-changes", expects_none, "Status 1 also if anything would change");
  const OutputStyle style(options);
  const RegistryOptions registry_options(options);
  options.add_example("tenet plan schemas");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(registry_options.connect().and_then([&](const Registry& registry) -> Status {
    TENET_ASSIGN(const Proposal proposal, Proposal::of(folder));
    TENET_ASSIGN(const Plan made, proposal.send(registry, "/plan"));
    TENET_TRY(print_plan(made, style));
    if (!expects_none || made.count_changes() == 0) return {};
    return fail(Code::conflict, "The registry differs from {}", folder);
  }));
}

Exit apply(Arguments arguments) {
  std::string folder;
  std::string digest;
  std::string comment;
  Options options("apply",
                  "Register a folder of schemas: all of the changes, or none.\nSubjects that the "
                  "folder does not have are left alone.");
  options.add_text("folder", "DIR", folder, "Schema files, and optionally a tenet.json")
      .positional()
      .required();
  const Confirmation confirmation(options);
  options.add_text("digest", "DIGEST", digest,
                   "Do not ask, but apply only the plan with this digest");
  options.add_text("comment", "TEXT", comment, "A comment for each new version");
  const OutputStyle style(options);
  const RegistryOptions registry_options(options);
  options.add_example("tenet apply schemas");
  options.add_example(R"--(tenet apply schemas --yes --comment "$(git rev-parse HEAD)")--");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;

  return conclude(registry_options.connect().and_then([&](const Registry& registry) -> Status {
    TENET_ASSIGN(Proposal proposal, Proposal::of(folder));
    proposal.request.comment = comment;
    return carry_out(proposal, {confirmation, digest}, registry, style);
  }));
}

}  // namespace tenet::cli
