// What many subjects should hold, and the steps that get them there. Both ends use this JSON.
#pragma once

#include "api/content.h"
#include "explain/report.h"

namespace tenet::registry {

struct WantedSubject {
  std::string subject;
  // A reference with no version is to what the plan leaves as that subject's latest.
  api::Content content;
  std::optional<api::Level> level;
};

struct PlanRequest {
  std::vector<WantedSubject> subjects;  // Dependencies first.
  std::string digest;                   // Of the only plan that may be applied; empty for any.
  std::string comment;                  // For each new version.

  static Result<PlanRequest> from_json(const json::Value& body);
  [[nodiscard]] std::string to_json() const;
};

struct PlanStep {
  enum class Action {
    unchanged,
    configure,  // Only the level changes.
    create,
    update,
    revert,  // A new version, with the content of an older one.
    refused,
  };

  std::string subject;
  std::string file;  // Only a command knows it.
  Action action = Action::unchanged;
  std::optional<int32_t> version;   // The latest, afterwards.
  std::optional<int32_t> previous;  // The latest before, if that is another.
  std::optional<int32_t> restores;  // For a revert.
  std::optional<int32_t> id;        // Absent until it is issued.
  std::vector<Reference> references;
  std::optional<api::Level> old_level;
  std::optional<api::Level> new_level;  // Both are absent if it stays.
  std::vector<std::string> warnings;
  std::optional<Code> error_code;
  std::string error;
  std::optional<explain::Report> report;  // Its members are written among the step's own.

  [[nodiscard]] bool changes_something() const {
    return action != Action::unchanged && action != Action::refused;
  }
};

struct Plan {
  std::vector<PlanStep> steps;
  std::string digest;  // Equal for plans that do the same.
  bool applied = false;

  [[nodiscard]] size_t count_changes() const;
  [[nodiscard]] size_t count_refusals() const;

  static Result<Plan> from_json(const json::Value& body);
  [[nodiscard]] std::string to_json() const;
};

std::string_view name_of(PlanStep::Action action);

// How a schema of the subject `user` spells the subject `target`.
std::string reference_subject(std::string_view user, std::string_view target);

}  // namespace tenet::registry
