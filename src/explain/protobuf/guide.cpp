#include "explain/guide.h"

#include "base/text.h"
#include "explain/protobuf/example.h"
#include "explain/protobuf/remedy.h"
#include "explain/protobuf/structure.h"
#include "protobuf/base64.h"
#include "protobuf/protobuf.h"
#include "schema/native.h"

namespace tenet::protobuf::advice {
namespace {

using explain::Problem;
using explain::Refusal;

Clash clash_of(const Refusal& refusal) {
  return {native<Schema>(refusal.reader).program(), native<Schema>(refusal.writer).program(),
          refusal.options, refusal.both_directions};
}

// Repeats the check, to learn which declarations each problem is about.
std::vector<Finding> findings_in(const Clash& clash, Budget& budget) {
  return findings_of(clash.reader, clash.writer, clash.options, budget)
      .value_or(std::vector<Finding>());
}

class ProtobufGuide final : public explain::Guide {
 public:
  void advise(const Refusal& refusal, std::span<Problem> problems, Budget& budget) const override {
    const Clash clash = clash_of(refusal);
    std::vector<Finding> findings = findings_in(clash, budget);
    findings.resize(std::min(findings.size(), problems.size()));
    Adviser adviser(clash, budget);
    for (size_t i = 0; i < findings.size() && !budget.used_up(); ++i) {
      problems[i].fix = adviser.remedy(findings[i]).sentence;
    }
    illustrate(clash, findings, problems, budget);
  }

  std::optional<std::string> correct(const Refusal& refusal, std::string_view text,
                                     std::span<const Problem> /*problems*/,
                                     Budget& budget) const override {
    const Clash clash = clash_of(refusal);
    // A descriptor has no layout to keep.
    if (decode_base64(trim(without_byte_order_mark(text)))) text = clash.newer().canonical_text;
    if (!budget.spend(text.size() / 2)) return std::nullopt;
    Adviser adviser(clash, budget);
    Restorer restorer(clash, text);
    for (const Finding& finding : findings_in(clash, budget)) {
      const Remedy remedy = adviser.remedy(finding);
      if (!budget.spend(text.size() / 64)) return std::nullopt;
      if (remedy.edit) remedy.edit(restorer);
    }
    return restorer.text.finish();
  }

  Result<explain::Structure> structure(const ParsedSchema& schema, Budget& budget) const override {
    return structure_of(native<Schema>(schema).program(), budget);
  }
};

}  // namespace
}  // namespace tenet::protobuf::advice

const tenet::explain::Guide& tenet::explain::protobuf_guide() {
  static const protobuf::advice::ProtobufGuide guide;
  return guide;
}
