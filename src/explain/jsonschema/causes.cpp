#include "explain/jsonschema/parts.h"

namespace tenet::explain::json_schema {
namespace {

using jsonschema::Term;
using Terms = std::vector<const Term*>;

constexpr size_t most_depth = 8;
constexpr size_t most_causes = 32;

Terms members_of(const Term& term) { return term.is_combined() ? term.members() : Terms{&term}; }

std::string_view name_of(const Term& term) {
  if (term.link != nullptr) return term.link->text;
  const json::Value* title = term.annotation("title");
  return title && title->if_string() ? *title->if_string() : std::string_view();
}

// The reader's member that was most likely made from this one of the writer's.
const Term* counterpart(const Term& written, size_t index, const Terms& read) {
  const Term* best = nullptr;
  int best_score = 0;
  for (size_t i = 0; i < read.size(); ++i) {
    const Term& other = *read[i]->resolved;
    const bool alike =
        other.kind == written.resolved->kind ||
        (other.node->type_keyword && other.node->types == written.resolved->node->types &&
         read[i]->is_whole() && written.is_whole());
    if (!alike || (name_of(written) != name_of(*read[i]) && written.link && read[i]->link))
      continue;
    const int score = 1 + (name_of(written) == name_of(*read[i]) ? 2 : 0) + (i == index ? 1 : 0);
    if (score > best_score) std::tie(best, best_score) = std::pair(read[i], score);
  }
  return best;
}

void collect(const Finding& finding, size_t depth, const CheckOptions& options, Budget& budget,
             Findings& causes) {
  const Step& last = finding.trail.back();
  const std::string& kind = finding.incompatibility.kind;
  const size_t before = causes.size();
  const bool hides_cause = kind == "COMBINED_TYPE_SUBSCHEMAS_CHANGED" ||
                           (kind == "TYPE_CHANGED" && last.reader->is_combined() &&
                            last.reader->kind != jsonschema::Kind::all_of);
  const Terms written = hides_cause && depth < most_depth ? members_of(*last.writer) : Terms();
  const Terms read = members_of(*last.reader);
  for (size_t i = 0; i < written.size() && budget.spend(4 * read.size()); ++i) {
    const Term* other = counterpart(*written[i], i, read);
    if (other == nullptr || causes.size() >= most_causes) continue;
    for (Finding& inner :
         findings_of_rules(*written[i], *other, options, budget).value_or(Findings())) {
      inner.trail.insert(inner.trail.begin(), finding.trail.begin(), finding.trail.end());
      collect(inner, depth + 1, options, budget, causes);
    }
  }
  if (causes.size() == before && before < most_causes) causes.push_back(finding);
}

}  // namespace

Findings causes_of(const Finding& finding, const CheckOptions& options, Budget& budget) {
  Findings causes;
  collect(finding, 0, options, budget, causes);
  return causes;
}

}  // namespace tenet::explain::json_schema
