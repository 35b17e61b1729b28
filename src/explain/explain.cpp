#include "explain/explain.h"

#include "explain/verdict.h"

namespace tenet::explain {
namespace {

Result<Operand> parse(const Document& document, const ParseOptions& options) {
  TENET_ASSIGN(auto schema, ParsedSchema::parse(document.format, document.source, options));
  return Operand{document.format, std::move(schema), document.version};
}

}  // namespace

Result<Report> compare(const Document& fresh, std::span<const Document> earlier,
                       const Options& options) {
  TENET_ASSIGN(const Operand newest, parse(fresh, {.strict = true, .limits = options.limits}));
  std::vector<Operand> parsed;
  for (const Document& document : earlier) {
    TENET_ASSIGN(Operand operand, parse(document, {.limits = options.limits}));
    parsed.push_back(std::move(operand));
  }
  const History history{parsed.size(),
                        [&](size_t index) -> Result<Operand> { return parsed[index]; }};
  Budget budget(options.limits.check_steps);
  return report_on(newest, fresh.source, history, options, budget);
}

}  // namespace tenet::explain
