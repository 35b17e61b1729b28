#include "registry/plan.h"

#include <algorithm>

#include "api/config.h"
#include "registry/subject_name.h"

namespace tenet::registry {

using api::Member;

constexpr auto names_of(PlanStep::Action) {
  return std::to_array<std::string_view>(
      {"unchanged", "configure", "create", "update", "revert", "refused"});
}

constexpr auto members_of(api::Of<PlanStep>) {
  return std::tuple{Member{"subject", &PlanStep::subject},
                    Member{"file", &PlanStep::file},
                    Member{"action", &PlanStep::action},
                    Member{"version", &PlanStep::version},
                    Member{"previous", &PlanStep::previous},
                    Member{"restores", &PlanStep::restores},
                    Member{"id", &PlanStep::id},
                    Member{"references", &PlanStep::references},
                    Member{"oldCompatibility", &PlanStep::old_level},
                    Member{"newCompatibility", &PlanStep::new_level},
                    Member{"warnings", &PlanStep::warnings},
                    Member{"error", &PlanStep::error}};
}

namespace {

Status read_item(const json::Value& value, WantedSubject& wanted) {
  TENET_TRY(api::read(value, wanted.content.attributes));
  TENET_TRY(api::validate(wanted.content.attributes.rule_set));
  TENET_TRY(api::read_member(value, "subject", wanted.subject));
  TENET_TRY(api::read_member(value, "schema", wanted.content.text));
  return api::read_member(value, "compatibility", wanted.level);
}

Status read_item(const json::Value& value, PlanStep& step) {
  std::optional<int32_t> code;
  TENET_TRY(api::read(value, step));
  TENET_TRY(api::read_member(value, "error_code", code));
  if (code) step.error_code = static_cast<Code>(*code);
  if (value.find("compatible") != nullptr) {
    TENET_ASSIGN(step.report, explain::read_report(value));
  }
  return {};
}

template <class T>
Status read_list(const json::Value& body, std::string_view key, std::vector<T>& items) {
  const json::Value* list = body.find(key);
  if (list == nullptr || list->if_array() == nullptr) {
    return fail(Code::unprocessable, "The body needs an array '{}'", key);
  }
  for (const json::Value& value : *list->if_array()) {
    const std::string index = std::to_string(items.size());
    TENET_TRY(api::detail::within(
        key, api::detail::within(index, read_item(value, items.emplace_back()))));
  }
  return {};
}

}  // namespace

std::string_view name_of(PlanStep::Action action) { return api::name_of(action); }

std::string reference_subject(std::string_view user, std::string_view target) {
  const SubjectName name(target);
  if (name.prefix() == SubjectName(user).prefix()) return std::string(name.unqualified());
  return fmt::format("{}{}", name.is_qualified() ? "" : ":.:", name.text());
}

Result<PlanRequest> PlanRequest::from_json(const json::Value& body) {
  PlanRequest request;
  TENET_TRY(read_list(body, "subjects", request.subjects));
  TENET_TRY(api::read_member(body, "digest", request.digest));
  TENET_TRY(api::read_member(body, "comment", request.comment));
  return request;
}

std::string PlanRequest::to_json() const {
  std::string text;
  json::Writer out(text);
  out.begin_object().key("subjects").begin_array();
  for (const WantedSubject& wanted : subjects) {
    api::write_member(out.begin_object(), "subject", wanted.subject);
    api::write_member(out, "compatibility", wanted.level);
    api::write_content(out, wanted.content.attributes, wanted.content.text);
    out.end_object();
  }
  api::write_member(out.end_array(), "digest", digest);
  api::write_member(out, "comment", comment);
  out.end_object();
  return text;
}

size_t Plan::count_changes() const {
  return static_cast<size_t>(std::ranges::count_if(steps, &PlanStep::changes_something));
}

size_t Plan::count_refusals() const {
  return static_cast<size_t>(
      std::ranges::count(steps, PlanStep::Action::refused, &PlanStep::action));
}

Result<Plan> Plan::from_json(const json::Value& body) {
  Plan plan;
  TENET_TRY(read_list(body, "steps", plan.steps));
  TENET_TRY(api::read_member(body, "digest", plan.digest));
  TENET_TRY(api::read_member(body, "applied", plan.applied));
  return plan;
}

std::string Plan::to_json() const {
  std::string text;
  json::Writer out(text);
  out.begin_object().key("applied").boolean(applied);
  out.key("changed").integer(static_cast<int64_t>(count_changes()));
  out.key("refused").integer(static_cast<int64_t>(count_refusals()));
  api::write_member(out, "digest", digest);
  out.key("steps").begin_array();
  for (const PlanStep& step : steps) {
    api::write_members(out.begin_object(), step);
    if (step.error_code) out.key("error_code").integer(static_cast<int>(*step.error_code));
    if (step.report) explain::write_members(out, *step.report);
    out.end_object();
  }
  out.end_array().end_object();
  return text;
}

}  // namespace tenet::registry
