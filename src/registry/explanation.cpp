#include "registry/explanation.h"

#include <algorithm>

#include "base/digest.h"
#include "explain/differences.h"
#include "explain/guide.h"
#include "registry/imported_texts.h"

namespace tenet::registry {
namespace {

using explain::NoExample;
using explain::Report;
using Comparands = std::vector<const Version*>;

explain::Options options_of(const api::Config& config, const Limits& limits) {
  return {*config.level, config.policy.value_or(Policy::strict), limits};
}

std::string key_of(std::string_view fact, const api::Config& config, const Linked& schema) {
  return fmt::format("{}:{}:{}:{}", fact, api::name_of(*config.level),
                     api::name_of(config.policy.value_or(Policy::strict)), schema.key());
}

std::string key_of(const Comparand& old) { return old.linked.key().append(bytes_of(old.number)); }

Result<Report> make_report(Transaction& txn, const Linked& schema, std::string_view text,
                           const Comparands& earlier, const api::Config& config) {
  Facts& facts = txn.facts();
  const ImportedTexts imported(schema.closure);
  TENET_ASSIGN(const explain::Operand fresh, operand_of(facts, schema));
  const auto read = [&](size_t index) -> Result<explain::Operand> {
    TENET_ASSIGN(const Linked linked, link_comparand(txn, *earlier[index]));
    return operand_of(facts, linked, earlier[index]->number);
  };
  const explain::History history{earlier.size(), read};
  TENET_ASSIGN(Report report, report_on(fresh, {text, imported.imports}, history,
                                        options_of(config, facts.limits()), facts.budget()));
  if (!report.compared_with) return report;
  // A new version inherits the metadata and rules that it does not state.
  TENET_ASSIGN(const Body* latest, facts.body(*earlier.front()->schema));
  const api::Attributes& before = latest->attributes();
  api::Attributes after = schema.body->attributes();
  if (!after.metadata) after.metadata = before.metadata;
  if (!after.rule_set) after.rule_set = before.rule_set;
  explain::add_differences(before, after, report.changes);
  return report;
}

// Examples, fixes and changes quote what a version refers to.
Status withhold(Transaction& txn, const Comparands& earlier, Report& report) {
  if (txn.caller().superuser) return {};
  for (const Version* version : earlier) {
    const Version& old = *version;
    const bool is_refuser =
        !report.problems.empty() && report.problems.front().version == old.number;
    const bool is_quoted =
        is_refuser || report.compared_with == old.number || !report.corrected.empty();
    if (!is_quoted || old.schema->targets().empty()) continue;
    TENET_ASSIGN(const Linked linked, link(txn, *old.schema));
    if (!linked.concealed) continue;
    report.corrected.clear();
    if (report.compared_with == old.number) {
      report.compared_with.reset();
      report.changes.clear();
    }
    if (!is_refuser) continue;
    report.problems = {{.kind = "WITHHELD",
                        .message = withheld_reason(old.number),
                        .version = old.number,
                        .fix = "Ask for Read on the subjects that this version refers to.",
                        .no_example = NoExample::skipped}};
  }
  return {};
}

}  // namespace

Status require_in_sight(const Transaction& txn, const Linked& schema) {
  if (!schema.concealed) return {};
  return txn.denied("operation Read on a subject that a reference leads to");
}

Result<explain::Operand> operand_of(Facts& facts, const Linked& schema,
                                    std::optional<int32_t> version) {
  TENET_ASSIGN(Facts::Parsed parsed, facts.parsed(schema));
  return explain::Operand{schema.body->attributes().format, std::move(parsed), version};
}

Result<Report> explain_compatibility(Transaction& txn, const CompatibilityTest& test) {
  Facts& facts = txn.facts();
  TENET_TRY(facts.may_take_long());
  TENET_ASSIGN(const PreparedTest prepared, prepare(txn, test));
  const auto& [submission, versions, config] = prepared;
  const Linked& schema = submission.linked;
  Comparands earlier;
  std::string key = key_of("report", config, schema).append(bytes_of(sha256({test.content.text})));
  TENET_TRY(for_each_comparand(facts, schema, versions, config, [&](const Version& old) {
    earlier.push_back(&old);
    key += comparand_key(old);
    return true;
  }));
  TENET_ASSIGN(const Report* known, facts.remember<Report>(std::move(key), [&] {
    return make_report(txn, schema, test.content.text, earlier, prepared.config);
  }));
  Report report = *known;
  TENET_TRY(withhold(txn, earlier, report));

  TENET_ASSIGN(const Reasons reserved, reserved_reasons(facts, schema, versions, config));
  for (const std::string& reason : reserved) {
    report.compatible = false;
    report.corrected.clear();
    report.problems.push_back(
        {.kind = "RESERVED_FIELD",
         .message = reason,
         .fix = "Keep every name in `confluent:reserved`, and give no top-level field such a name.",
         .no_example = NoExample::rule});
  }
  return report;
}

Result<const std::string*> field_tree(Transaction& txn, const Linked& schema) {
  TENET_TRY(require_in_sight(txn, schema));
  Facts& facts = txn.facts();
  return facts.remember<std::string>("tree:" + schema.key(), [&]() -> Result<std::string> {
    TENET_ASSIGN(const explain::Operand operand, operand_of(facts, schema));
    TENET_ASSIGN(const explain::Structure structure,
                 explain::guide_of(operand.format).structure(*operand.schema, facts.budget()));
    std::string tree;
    json::Writer out(tree);
    write_field_tree(out, structure);
    return tree;
  });
}

Result<std::vector<explain::Change>> changes_between(Transaction& txn, const Linked& before,
                                                     const Linked& after) {
  TENET_TRY(require_in_sight(txn, before));
  TENET_TRY(require_in_sight(txn, after));
  Facts& facts = txn.facts();
  const auto compare = [&]() -> Result<std::vector<explain::Change>> {
    TENET_ASSIGN(const explain::Operand was, operand_of(facts, before));
    TENET_ASSIGN(const explain::Operand is, operand_of(facts, after));
    return differences(was, is, facts.budget());
  };
  TENET_ASSIGN(const auto* known, facts.remember<std::vector<explain::Change>>(
                                      "diff:" + before.key() + after.key(), compare));
  std::vector<explain::Change> changes = *known;
  explain::add_differences(before.body->attributes(), after.body->attributes(), changes);
  return changes;
}

std::string as_remark(const std::string& summary) {
  return summary.empty() ? "" : ". Explanation: " + summary;
}

std::string remark_on_refusal(Transaction& txn, const Linked& schema, const Comparand& refuser,
                              const api::Config& config) {
  if (schema.concealed || refuser.linked.concealed) return "";
  Facts& facts = txn.facts();
  return facts.remark(
      key_of("refusal", config, schema) + key_of(refuser), [&]() -> Result<std::string> {
        TENET_ASSIGN(const explain::Operand fresh, operand_of(facts, schema));
        TENET_ASSIGN(const explain::Operand old, operand_of(facts, refuser.linked, refuser.number));
        Budget budget(explain::explanation_steps);
        TENET_ASSIGN(const Report report,
                     brief_report_on(fresh, old, options_of(config, facts.limits()), budget));
        return as_remark(summary(report));
      });
}

}  // namespace tenet::registry
