#include "explain/guide.h"

#include "explain/avro/definition_order.h"
#include "explain/avro/example.h"
#include "explain/avro/remedy.h"
#include "explain/avro/structure.h"
#include "schema/native.h"

namespace tenet::avro::advice {
namespace {

using explain::Problem;
using explain::Refusal;

// Repeats the check, to learn which step of the plan each problem is about.
void with_clash(const Refusal& refusal, Budget& budget,
                const std::function<void(const Clash&, const std::vector<Finding>&)>& use) {
  const auto& reader = native<Schema>(refusal.reader);
  const auto& writer = native<Schema>(refusal.writer);
  const Result<Plan> plan = resolve(writer, reader, budget);
  if (!plan) return;
  use({reader, writer, *plan, refusal.options, refusal.both_directions, refusal.transitive},
      findings_of(*plan, reader, writer, refusal.options));
}

bool any_step(const Step& /*step*/) { return true; }

class AvroGuide final : public explain::Guide {
 public:
  void advise(const Refusal& refusal, std::span<Problem> problems, Budget& budget) const override {
    with_clash(refusal, budget, [&](const Clash& clash, const std::vector<Finding>& findings) {
      const size_t count = std::min(problems.size(), findings.size());
      RouteFinder routes(clash.plan, any_step, budget);
      Adviser adviser(clash, budget);
      for (size_t i = 0; i < count && !budget.used_up(); ++i) {
        for (Route& route : routes.to_causes(findings[i], 1)) {
          problems[i].fix = adviser.remedy(std::move(route)).sentence;
        }
      }
      if (budget.used_up()) return;
      ExampleMaker examples(clash, budget);
      for (size_t i = 0; i < count && !budget.used_up(); ++i) {
        examples.illustrate(findings[i], problems[i]);
      }
    });
  }

  std::optional<std::string> correct(const Refusal& refusal, std::string_view text,
                                     std::span<const Problem> /*problems*/,
                                     Budget& budget) const override {
    std::optional<std::string> corrected;
    if (!budget.spend(text.size() / 2)) return corrected;
    with_clash(refusal, budget, [&](const Clash& clash, const std::vector<Finding>& findings) {
      RouteFinder routes(clash.plan, any_step, budget);
      Adviser adviser(clash, budget);
      SchemaText editor(text, clash.newer(), clash.older());
      for (const Finding& finding : findings) {
        for (Route& route : routes.to_causes(finding, max_incompatibilities)) {
          const Remedy remedy = adviser.remedy(std::move(route));
          if (budget.used_up()) return;
          if (remedy.edit) remedy.edit(editor);
        }
      }
      corrected = editor.edited();
    });
    if (!corrected) return corrected;
    return with_definitions_first(std::move(*corrected), budget);
  }

  Result<explain::Structure> structure(const ParsedSchema& schema, Budget& budget) const override {
    return structure_of(native<Schema>(schema), budget);
  }
};

}  // namespace
}  // namespace tenet::avro::advice

const tenet::explain::Guide& tenet::explain::avro_guide() {
  static const avro::advice::AvroGuide guide;
  return guide;
}
