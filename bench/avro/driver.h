// What the C and C++ contenders share. contenders.py describes the protocol.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace bench {

// By "WORKLOAD OPERATION": one pass over the workload's messages.
using Passes = std::map<std::string, std::function<void()>>;

inline void require(bool condition, const std::string& what) {
  if (condition) return;
  std::cerr << "Failed: " << what << '\n';
  std::exit(1);
}

inline std::string read_file(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

inline std::vector<std::string> read_messages(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<std::string> messages;
  for (uint32_t size = 0; file.read(reinterpret_cast<char*>(&size), sizeof(size));) {
    file.read(messages.emplace_back(size, '\0').data(), size);
  }
  require(!messages.empty(), "reading " + path);
  return messages;
}

// Stops the compiler from dropping the work that made `result`.
inline void keep(const void* result) { asm volatile("" : : "r"(result) : "memory"); }

inline void serve(const Passes& passes) {
  using Clock = std::chrono::steady_clock;
  std::string workload;
  std::string operation;
  for (double seconds = 0; std::cin >> workload >> operation >> seconds;) {
    const std::function<void()>& pass = passes.at(workload.append(" ").append(operation));
    const Clock::time_point start = Clock::now();
    std::chrono::duration<double> elapsed{};
    double count = 0;
    for (; elapsed.count() < seconds; elapsed = Clock::now() - start, ++count) pass();
    std::cout << count / elapsed.count() << '\n' << std::flush;
  }
}

}  // namespace bench
