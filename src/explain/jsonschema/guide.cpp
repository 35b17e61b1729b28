#include "explain/jsonschema/parts.h"
#include "explain/phrases.h"
#include "jsonschema/graph.h"
#include "jsonschema/validator.h"
#include "jsonschema/witness/witness.h"
#include "schema/native.h"

namespace tenet::explain {
namespace {

using namespace json_schema;
using jsonschema::Schema;

// For one search, so that a hard problem leaves time for the others.
constexpr size_t most_search_steps = 1 << 20;

Findings findings_of(const Refusal& refusal, Budget& budget) {
  return findings(native<Schema>(refusal.reader), native<Schema>(refusal.writer), refusal.options,
                  budget)
      .value_or(Findings());
}

class Examples {
 public:
  Examples(const Refusal& refusal, Budget& budget)
      : refusal_(refusal),
        writer_(native<Schema>(refusal.writer).graph().root()),
        reader_(native<Schema>(refusal.reader).graph().root()),
        budget_(budget) {}

  // Returns the cause that the example shows; the first if there is no example.
  const Finding* illustrate(Problem& problem, const Finding& finding, const Findings& causes) {
    if (finding.record) {
      show(problem, *finding.record, reader_);
      return &finding;
    }
    const bool has_causes = causes.front().trail.size() != finding.trail.size();
    for (const Finding& cause : causes) {
      if (has_causes && search(problem, cause)) return &cause;
    }
    search(problem, finding);
    return has_causes && problem.example ? &finding : &causes.front();
  }

  bool illustrate(Problem& problem, const Node& focus) {
    jsonschema::Witness witness =
        search_.find({{&writer_}, {&focus, &reader_}}, budget_, most_search_steps);
    if (witness.value) return show(problem, std::move(*witness.value), focus);
    problem.no_example = witness.none_exists ? NoExample::rule
                         : budget_.used_up() ? NoExample::skipped
                                             : NoExample::not_found;
    return false;
  }

  [[nodiscard]] const Node& reader() const { return reader_; }

 private:
  bool search(Problem& problem, const Finding& finding) {
    Trail trail = finding.trail;
    if (is_about_requirement(finding)) {
      trail.back().place.keyword = "required";
      if (illustrate(problem, focus_.on(trail))) return true;
      if (finding.trail.back().place.keyword == "required") return false;
    }
    // A newly declared name may have been required before, and then its schema is the problem.
    const std::optional<NoExample> so_far = problem.no_example;
    if (illustrate(problem, focus_.on(finding.trail))) return true;
    if (is_about_requirement(finding) && so_far != NoExample::rule) problem.no_example = so_far;
    return false;
  }

  bool show(Problem& problem, json::Value record, const Node& focus) {
    // The record is small, and has been validated once within the budget.
    Budget budget(4 * most_search_steps);
    const jsonschema::Validation verdict = validate(focus, record, budget);
    if (!verdict || !*verdict) return false;
    const jsonschema::Violation& violation = **verdict;
    problem.outcome =
        fmt::format("The {} schema refuses it: {} {}.", refusal_.options.reader_side(),
                    violation.path.empty() ? "it" : backquoted(violation.path), violation.message);
    problem.example = std::move(record);
    problem.no_example.reset();
    return true;
  }

  const Refusal& refusal_;
  const Node& writer_;
  const Node& reader_;
  Budget& budget_;
  Focus focus_{budget_};
  jsonschema::WitnessSearch search_;
};

class JsonGuide final : public Guide {
  void advise(const Refusal& refusal, std::span<Problem> problems, Budget& budget) const override {
    const Findings found = findings_of(refusal, budget);
    if (found.size() != problems.size()) return;
    Examples examples(refusal, budget);
    for (size_t i = 0; i < found.size(); ++i) {
      const Findings causes = causes_of(found[i], refusal.options, budget);
      problems[i].fix = fix_for(*examples.illustrate(problems[i], found[i], causes), refusal);
    }
    // The check names only the first sort of fault that it finds, so a record may break elsewhere.
    const bool has_example =
        std::ranges::any_of(problems, [](const Problem& it) { return it.example.has_value(); });
    if (has_example || refusal.options.policy == Policy::lenient) return;
    Problem anywhere = problems.front();
    if (examples.illustrate(anywhere, examples.reader())) problems.front() = std::move(anywhere);
  }

  std::optional<std::string> correct(const Refusal& refusal, std::string_view text,
                                     std::span<const Problem> /*problems*/,
                                     Budget& budget) const override {
    Findings all;
    for (const Finding& finding : findings_of(refusal, budget)) {
      for (Finding& cause : causes_of(finding, refusal.options, budget)) {
        all.push_back(std::move(cause));
      }
    }
    if (!budget.spend(text.size() / 4)) return std::nullopt;
    return corrected_text(all, refusal, text);
  }

  Result<Structure> structure(const ParsedSchema& schema, Budget& budget) const override {
    return structure_of(native<Schema>(schema), budget);
  }
};

}  // namespace

const Guide& json_guide() {
  static const JsonGuide guide;
  return guide;
}

}  // namespace tenet::explain
