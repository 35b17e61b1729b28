// The baseline: what a careful programmer would write for four fixed schemas. It checks bounds, but
// not ranges, depth or UTF-8, takes only one block in an array, and has no framing.
#pragma once

#include <cstring>
#include <string_view>

#include "tenet_workloads.h"

namespace bench::hand {

template <class T, class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

void fields(auto& io, Is<small::Line> auto& r) { io(r.sku, r.quantity, r.price); }
void fields(auto& io, Is<small::Order> auto& r) {
  io(r.id, r.customer, r.email, r.created_time, r.status, r.total, r.gift, r.lines, r.address,
     r.coupon);
}
void fields(auto& io, Is<wide::Row> auto& r) {
  io(r.c0, r.c1, r.c2, r.c3, r.c4, r.c5, r.c6, r.c7, r.c8, r.c9, r.c10, r.c11, r.c12, r.c13, r.c14,
     r.c15, r.c16, r.c17, r.c18, r.c19, r.c20, r.c21, r.c22, r.c23, r.c24, r.c25, r.c26, r.c27,
     r.c28, r.c29, r.c30, r.c31, r.c32, r.c33, r.c34, r.c35, r.c36, r.c37, r.c38, r.c39, r.c40,
     r.c41, r.c42, r.c43, r.c44, r.c45, r.c46, r.c47, r.c48, r.c49, r.c50, r.c51, r.c52, r.c53,
     r.c54, r.c55, r.c56, r.c57, r.c58, r.c59, r.c60, r.c61, r.c62, r.c63, r.c64, r.c65, r.c66,
     r.c67, r.c68, r.c69, r.c70, r.c71, r.c72, r.c73, r.c74, r.c75, r.c76, r.c77, r.c78, r.c79);
}
void fields(auto& io, Is<nested::Leaf> auto& r) { io(r.key, r.value); }
template <class Level>
  requires requires(Level level) { level.inner; }
void fields(auto& io, Level& r) {
  io(r.id, r.inner, r.label);
}
void fields(auto& io, Is<large::Event> auto& r) { io(r.event_time, r.name, r.level); }
void fields(auto& io, Is<large::Batch> auto& r) {
  io(r.id, r.many_readings, r.many_offsets, r.many_events, r.tags, r.long_log, r.long_image,
     r.comment);
}

template <class T>
concept Raw = std::is_floating_point_v<T> || std::is_same_v<T, bool>;
template <class T>
concept Text = std::is_same_v<T, std::string> || std::is_same_v<T, tenet::avro::Bytes>;

struct In {
  const char* at;
  const char* end;
  bool ok = true;

  int64_t number() {
    uint64_t bits = 0;
    for (int shift = 0; at != end && shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(*at++);
      bits |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return static_cast<int64_t>((bits >> 1) ^ -(bits & 1));
    }
    ok = false;
    return 0;
  }
  size_t fitting(size_t size) {
    if (size <= static_cast<size_t>(end - at)) return size;
    ok = false;
    return 0;
  }
  std::string_view text() {
    const size_t size = fitting(number());
    at += size;
    return {at - size, size};
  }

  template <class T>
  void one(T& value) {
    if constexpr (Raw<T>) {
      if (fitting(sizeof(T)) != 0)
        std::memcpy(&value, std::exchange(at, at + sizeof(T)), sizeof(T));
    } else if constexpr (std::is_scalar_v<T>) {
      value = static_cast<T>(number());
    } else if constexpr (std::is_same_v<T, std::string>) {
      value.assign(text());
    } else if constexpr (Text<T>) {
      const std::string_view bytes = text();
      value.resize(bytes.size());
      std::memcpy(value.data(), bytes.data(), bytes.size());
    } else if constexpr (requires { value.reset(); }) {
      number() == 0 ? value.reset() : one(value ? *value : value.emplace());
    } else if constexpr (requires { value.resize(0); }) {
      value.resize(fitting(number()));
      for (auto& item : value) one(item);
      if (!value.empty() && number() != 0) ok = false;
    } else if constexpr (requires { value.clear(); }) {
      value.clear();
      for (size_t count = fitting(number()); count > 0; --count) one(value[std::string(text())]);
      if (!value.empty() && number() != 0) ok = false;
    } else {
      fields(*this, value);
    }
  }
  void operator()(auto&... values) { (one(values), ...); }
};

// Into a buffer that is known to be large enough.
struct Out {
  char* at;

  void number(int64_t value) {
    auto bits = static_cast<uint64_t>(value << 1) ^ static_cast<uint64_t>(value >> 63);
    for (; bits >= 0x80; bits >>= 7) *at++ = static_cast<char>(bits | 0x80);
    *at++ = static_cast<char>(bits);
  }
  void bytes(const void* data, size_t size) {
    std::memcpy(std::exchange(at, at + size), data, size);
  }

  template <class T>
  void one(const T& value) {
    if constexpr (Raw<T>) {
      bytes(&value, sizeof(T));
    } else if constexpr (std::is_scalar_v<T>) {
      number(static_cast<int64_t>(value));
    } else if constexpr (Text<T>) {
      number(std::ssize(value));
      bytes(value.data(), value.size());
    } else if constexpr (requires { value.has_value(); }) {
      number(value ? 1 : 0);
      if (value) one(*value);
    } else if constexpr (requires { value.second; }) {
      (*this)(value.first, value.second);
    } else if constexpr (requires { value.size(); }) {
      if (!value.empty()) number(std::ssize(value));
      for (const auto& item : value) one(item);
      number(0);
    } else {
      fields(*this, value);
    }
  }
  void operator()(const auto&... values) { (one(values), ...); }
};

template <class T>
constexpr bool has_codec = requires(In in, T record) { fields(in, record); };

template <class T>
[[gnu::flatten]] bool decode(std::string_view bytes, T& record) {
  In in{bytes.data(), bytes.data() + bytes.size()};
  in.one(record);
  return in.ok;
}

template <class T>
[[gnu::flatten]] std::string_view encode(const T& record, std::vector<char>& buffer) {
  Out out{buffer.data()};
  out.one(record);
  return {buffer.data(), out.at};
}

}  // namespace bench::hand
