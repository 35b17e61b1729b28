// Stands for election, and takes over on winning. The winner is whichever member of a consumer
// group is given the topic's one partition. That only picks a node: safety is Term's.
#pragma once

#include "store/kafka/workings.h"

namespace tenet::kafka {
class Consumer;
}

namespace tenet::store {

class Term;

class Candidate {
 public:
  explicit Candidate(Workings& node) : node_(node) {}

  // Returns once the node is leaving, and has left the group.
  void run();
  // On any thread. Null unless this node has taken over.
  [[nodiscard]] std::shared_ptr<Term> term() const;

 private:
  Status campaign();
  void report(const Error& trouble);
  bool await_win(kafka::Consumer& member);
  Status serve(kafka::Consumer& member);
  void resign();

  Workings& node_;
  std::shared_ptr<Term> term_;  // Under the lock of Progress.
};

}  // namespace tenet::store
