#include <set>

#include "jsonschema/diff/solver.h"
#include "jsonschema/graph.h"
#include "jsonschema/jsonschema.h"

namespace tenet::jsonschema {
namespace {

// Lists what is wrong with a refused pair, going only into pairs that the solver refuses.
class Explanation final : public Inquiry {
 public:
  // With `laxer`, a solver of Confluent's rules, stricter verdicts are traced into combinations.
  Explanation(Solver& solver, Solver* laxer, const CheckOptions& options)
      : Inquiry(solver.rigor, solver.policy, solver.budget),
        solver_(solver),
        laxer_(laxer),
        options_(options) {}

  Incompatibilities of(const Term& writer, const Term& reader) && {
    require(writer, reader, {});
    if (found_.empty()) refuse(nested_change, {});
    return std::move(found_);
  }

 private:
  static constexpr Fault nested_change{"NESTED_SCHEMA_CHANGED",
                                       "has an incompatible change further down"};

  void refuse(Fault fault, Place place) override {
    if (found_.size() == max_incompatibilities) return;
    places_.push_back(place);
    std::string path = current_path();
    places_.pop_back();
    std::string message = fmt::format(
        "At path '{}', the {} schema {}, so it may refuse data written with the {} schema", path,
        options_.reader_side(), fault.change, options_.writer_side());
    found_.push_back({std::string(fault.kind), std::move(path), std::move(message)});
  }

  bool require(const Term& writer, const Term& reader, Place place) override {
    if (solver_.accepts(writer, reader)) return true;
    if (found_.size() == max_incompatibilities || budget.used_up()) return false;
    if (places_.size() == max_open_pairs) {
      refuse(nested_change, place);
      return false;
    }
    // A shared definition is reported at each use, but one that added nothing is not walked again.
    const TermPair pair(writer.resolved, reader.resolved);
    if (!closed_.insert(pair).second) return false;
    const size_t before = found_.size();
    places_.push_back(place);
    compare({*pair.first, *pair.second, *this});
    places_.pop_back();
    if (found_.size() > before) closed_.erase(pair);
    return false;
  }

  bool accepts(const Term& writer, const Term& reader) override {
    return solver_.accepts(writer, reader);
  }
  bool accepts_by_meaning(const Term& writer, const Term& reader) override {
    return solver_.accepts_by_meaning(writer, reader);
  }

  [[nodiscard]] bool tracing() const override { return laxer_ != nullptr; }
  bool trace(const Term& writer, const Term& reader, Place place) override {
    return laxer_->accepts(writer, reader) && !require(writer, reader, place);
  }

  // Confluent quirk: names are not escaped as in a JSON Pointer.
  [[nodiscard]] std::string current_path() const {
    constexpr size_t max_name_bytes = 256;
    std::string path = "#";
    for (const Place& place : places_) {
      if (!place.keyword.empty()) path.append("/").append(place.keyword);
      if (place.name) path.append("/").append(excerpt(*place.name, max_name_bytes));
      if (place.index) path.append("/").append(std::to_string(*place.index));
    }
    return path == "#" ? "#/" : path;
  }

  Solver& solver_;
  Solver* laxer_;
  const CheckOptions& options_;
  std::vector<Place> places_;
  std::set<TermPair> closed_;
  Incompatibilities found_;
};

}  // namespace

Result<Incompatibilities> check(const Schema& reader, const Schema& writer,
                                const CheckOptions& options, Budget& budget) {
  const Term& written = *writer.graph().root().term;
  const Term& read = *reader.graph().root().term;
  Solver by_meaning(Rigor::meaning, options.policy, budget);
  Solver ours(Rigor::tenet, options.policy, budget, &by_meaning);
  Incompatibilities found;
  if (!ours.accepts(written, read)) {
    // Where Confluent refuses too, the reasons are exactly the ones that it would give.
    Solver confluent(Rigor::confluent, options.policy, budget);
    found = confluent.accepts(written, read)
                ? Explanation(ours, &confluent, options).of(written, read)
                : Explanation(confluent, nullptr, options).of(written, read);
  }
  if (budget.used_up()) return budget.exceeded();
  return found;
}

}  // namespace tenet::jsonschema
