#include "vm/verify/type_verifier.h"

namespace bhv::vm {
namespace {

class TypeVerifier {
 public:
  TypeVerifier(Module& module, Arena& arena, LoadError& error)
      : module_(module), arena_(arena), error_(error) {}

  bool run() {
    for (index_ = 0; index_ < module_.types.size() && error_.ok(); ++index_) {
      Type& type = module_.types[index_];
      require(type.kind != TypeKind::Enum || !type.members.empty(), "an enum without members");
      if (type.kind == TypeKind::List)
        nest(type, type.element, "a list type that contains itself", "nested list types");
      if (type.kind == TypeKind::Record) {
        lay_out_record(type);
      } else if (type.kind != TypeKind::Void) {
        lay_out_scalar(type);
      }
    }
    return error_.ok();
  }

 private:
  bool require(bool holds, const char* what) {
    return holds || error_.fail(LoadProblem::Corrupt, "the bytecode is invalid: %s", what);
  }

  bool limit(uint64_t count, uint32_t most, const char* what) {
    return count <= most || error_.fail(LoadProblem::TooLarge, "the program has more than %u %s", most, what);
  }

  // For the element of a list, or a field of a record.
  bool nest(Type& outer, uint32_t inner, const char* if_not_earlier, const char* if_too_deep) {
    if (!require(inner < index_, if_not_earlier) ||
        !require(module_.kind_of(inner) != TypeKind::Void, "a value without a type"))
      return false;
    outer.depth = std::max(outer.depth, module_.types[inner].depth + 1);
    return limit(outer.depth, kMaxTypeDepth, if_too_deep);
  }

  uint32_t value_count(const Type& type) const {
    switch (type.kind) {
      case TypeKind::String: return uint32_t(module_.strings.size());
      case TypeKind::Enum: return uint32_t(type.members.size());
      case TypeKind::List: return uint32_t(module_.lists.size());
      case TypeKind::Node: return node_count_ + 1;
      default: return 0;
    }
  }

  bool make_scalars(Type& type, size_t count) {
    type.scalars = arena_.make<Scalar>(count);
    return !arena_.failed() || error_.out_of_memory();
  }

  void lay_out_scalar(Type& type) {
    if (!make_scalars(type, 1)) return;
    type.extent = Extent::of_scalar(type.kind);
    type.scalars[0] = {type.kind, uint8_t(type.extent.size), 0, index_, value_count(type)};
  }

  void lay_out_record(Type& record) {
    uint64_t count = 0;
    for (const Parameter& field : record.fields) {
      if (!nest(record, field.type, "a record that contains itself", "nested records")) return;
      count += module_.word_count_of(field.type);
    }
    record_scalars_ += count;
    if (!require(count > 0, "a record without fields") ||
        !limit(count, kMaxValueWords, "scalars in one type") ||
        !limit(record_scalars_, kMaxRecordScalars, "scalars in its records") ||
        !make_scalars(record, size_t(count))) {
      return;
    }
    Scalar* next = record.scalars.data();
    for (const Parameter& field : record.fields) {
      const Type& type = module_.types[field.type];
      const uint32_t offset = record.extent.append(type.extent);
      for (Scalar scalar : type.scalars) {
        scalar.offset = uint16_t(scalar.offset + offset);
        *next++ = scalar;
      }
    }
    record.extent.close();
    limit(record.extent.size, kMaxValueSize, "bytes in one type");
  }

  static uint32_t count_nodes(const Module& module) {
    size_t count = 0;
    for (const Network& network : module.networks) count += network.nodes.size();
    return uint32_t(count);
  }

  Module& module_;
  Arena& arena_;
  LoadError& error_;
  const uint32_t node_count_ = count_nodes(module_);
  uint32_t index_ = 0;  // of the type that is being checked
  uint64_t record_scalars_ = 0;
};

}  // namespace

bool verify_types(Module& module, Arena& arena, LoadError& error) {
  return TypeVerifier(module, arena, error).run();
}

}  // namespace bhv::vm
