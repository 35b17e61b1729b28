#pragma once

#include "registry/facts.h"

namespace tenet::registry {

// A closure as a parser takes it.
struct ImportedTexts {
  explicit ImportedTexts(const Linked::Closure& closure) {
    texts.reserve(closure.size());  // So that the views in `imports` stay valid.
    imports.reserve(closure.size());
    for (const auto& [reference, body] : closure) {
      imports.push_back({*reference, texts.emplace_back(body->text())});
    }
  }
  ImportedTexts(const ImportedTexts&) = delete;
  ImportedTexts& operator=(const ImportedTexts&) = delete;

  std::vector<std::string> texts;
  std::vector<Import> imports;
};

}  // namespace tenet::registry
