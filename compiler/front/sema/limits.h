// The limits that the checker enforces. docs/limits.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bhv::sema {

inline constexpr size_t kMaxParameters = 32;
inline constexpr size_t kMaxValueBytes = 8192;  // also of all that goes to or from the game in one call
inline constexpr size_t kMaxTypeParts = 1024;
inline constexpr size_t kMaxInstances = 4096;
inline constexpr size_t kMaxDescriptorValues = 65535;
inline constexpr size_t kMaxExternNetworks = 8;
inline constexpr size_t kMaxTags = 64;
inline constexpr int32_t kMaxNodeKey = (1 << 28) - 1;
inline constexpr size_t kMaxVariants = 1024;
inline constexpr int32_t kMaxMailbox = 65535;
inline constexpr size_t kMaxListValues = 250'000;
inline constexpr size_t kMaxCopiedValues = 10'000'000;  // each use of a list's name copies it

}  // namespace bhv::sema
