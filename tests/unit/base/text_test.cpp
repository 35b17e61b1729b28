#include "base/text.h"

#include <string>

#include <gtest/gtest.h>

namespace tenet {
namespace {

TEST(Utf8, ACharacterIsJudgedAtEveryPlaceInTextOfEveryLength) {
  for (size_t size = 0; size < 270; size += size < 20 || size > 245 ? 1 : 45) {
    for (size_t at = 0; at <= size; ++at) {
      const auto with = [&](const char* bytes) { return std::string(size, 'a').insert(at, bytes); };
      for (const char* sound : {"", "\xC3\xA9", "\xEF\xBF\xBF", "\xF4\x8F\xBF\xBF"}) {
        ASSERT_TRUE(is_valid_utf8(with(sound))) << size << " " << at;
      }
      for (const char* broken : {"\x80", "\xC3", "\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
        ASSERT_FALSE(is_valid_utf8(with(broken))) << size << " " << at;
      }
    }
  }
}

}  // namespace
}  // namespace tenet
