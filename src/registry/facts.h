// Slow work, as facts that cannot go stale.
//
// A fact is the result of a pure function, keyed by its inputs. One request keeps one Facts through
// every run of its command. A run that may not be slow, and lacks a fact, fails with
// Code::need_facts and is repeated on a worker. So if the state changed in between, the command
// simply asks for other facts: there is no list of dependencies to get wrong.
#pragma once

#include <functional>
#include <memory>
#include <unordered_map>

#include "base/lru.h"
#include "registry/schema.h"
#include "schema/parsed_schema.h"

namespace tenet::registry {

enum class Effort {
  glance,   // On an I/O thread: only what is in memory, and only a little of it.
  compute,  // On a worker.
  recall,   // On the writer: only what an earlier run computed.
};

// A schema with the bodies of everything it refers to. Valid as long as the state it came from.
struct Linked {
  struct Dependency {
    const Reference* reference;
    const Body* body;
  };
  using Closure = std::vector<Dependency>;  // Dependencies come before their users.

  const Body* body = nullptr;
  Closure closure;
  bool concealed = false;  // The caller may not read some subject of the closure.

  [[nodiscard]] std::string key() const;
};

// Submitted content, made canonical.
struct Candidate {
  Ref<Body> body;
  Outline outline;
  // Why it would be refused as a new schema, though it may be looked up or imported.
  std::optional<Error> objection;
};

struct CandidateOptions {
  bool normalize = false;
  bool validate_fields = false;
};

// What all requests share. Safe on any thread.
struct FactSources {
  // Fails with Code::need_facts if a later commit has removed the body.
  using ReadBody = std::function<Result<Ref<Body>>(const Schema&)>;

  FactSources(ReadBody read, Limits bounds, size_t cache_bytes);

  ReadBody read_body;
  Limits limits;
  Lru<Candidate> candidates;
  Lru<ParsedSchema> parsed;
  Lru<std::string> remarks{4 << 20};
};

class Facts {
 public:
  using Parsed = std::shared_ptr<const ParsedSchema>;

  explicit Facts(FactSources& sources) : sources_(sources), budget_(sources.limits.check_steps) {}

  void begin_run(Effort effort) { effort_ = effort; }
  // Frees what only that run needed, on the thread that made it.
  void end_run() { submitted_ = {}; }
  [[nodiscard]] const Limits& limits() const { return sources_.limits; }

  // Call it before work that grows with the data.
  [[nodiscard]] Status may_take_long() const;

  // Stays in memory with the schema.
  Result<const Body*> body(const Schema& schema);
  // For listings, which should not pull every text into memory.
  Result<Ref<Body>> peek_body(const Schema& schema);

  // The pointers that these two return live as long as this object.
  Result<const Candidate*> candidate(const api::Attributes& attributes, std::string_view text,
                                     const Linked::Closure& closure, CandidateOptions options);
  // `key` names the function and every input of `compute`, which returns Result<T>.
  template <class T, class Compute>
  Result<const T*> remember(std::string key, Compute compute) {
    auto found = known_.find(key);
    if (found == known_.end()) {
      if (effort_ != Effort::compute) return need_facts();
      Result<T> fact = compute();
      if (!fact && fact.error().code == Code::need_facts) return need_facts();
      found = known_.emplace(std::move(key), std::make_shared<Result<T>>(std::move(fact))).first;
    }
    const auto& fact = *static_cast<const Result<T>*>(found->second.get());
    if (!fact) return Failure(fact.error());
    return &*fact;
  }

  // The explanation that ends an error's message. A reply can do without it, so unless it is cached
  // it is empty, and computed only if the run is repeated after `allow_remarks`.
  std::string remark(std::string_view key, const std::function<Result<std::string>()>& compute);
  [[nodiscard]] bool lacks_remark() const { return lacks_remark_ && !may_remark_; }
  void allow_remarks() { may_remark_ = true; }

  // Only for use inside `compute`.
  Result<Parsed> parsed(const Linked& schema);
  Budget& budget() { return budget_; }

 private:
  static Failure need_facts() { return Failure(Error{Code::need_facts, {}}); }
  Result<Parsed> parse(Format format, std::string_view text, const Linked::Closure& closure,
                       const ParseOptions& options);
  Result<std::shared_ptr<const Candidate>> make_candidate(api::Attributes attributes,
                                                          std::string_view text,
                                                          const Linked::Closure& closure,
                                                          CandidateOptions options);

  FactSources& sources_;
  Effort effort_ = Effort::glance;
  bool may_remark_ = false;
  bool lacks_remark_ = false;
  Budget budget_;
  std::unordered_map<std::string, std::shared_ptr<const void>> known_;
  std::vector<std::shared_ptr<const Candidate>> borrowed_;
  // The schema just submitted. Most are never used again, so it is cached only once it is.
  std::pair<std::string, Parsed> submitted_;
};

}  // namespace tenet::registry
