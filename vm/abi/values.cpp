#include "vm/abi/values.h"

namespace bhv::vm {

void copy_value(const Type& type, const void* from, void* to) {
  for_each_scalar(type, from, [&](const Scalar& scalar, uint32_t offset) {
    write_scalar(scalar, read_scalar(scalar, byte_at(from, offset)), static_cast<uint8_t*>(to) + offset);
  });
}

}  // namespace bhv::vm
