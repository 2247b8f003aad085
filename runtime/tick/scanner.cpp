#include "runtime/tick/scanner.h"

#include <bit>

#include "vm/support/compiler_hints.h"

namespace bhv::runtime {
namespace {

using vm::TermOp;
using Order = Expectations::Order;

static_assert(kLanes == kKernelLanes);
constexpr uint32_t kZeros[kLanes] = {};

const uint8_t* bytes_of(const uint32_t* lanes) { return reinterpret_cast<const uint8_t*>(lanes); }

constexpr uint32_t kStep = 8;

template <class T>
void gather(const uint8_t* from, size_t stride, uint32_t* to, const uint32_t* end) {
  for (; to != end; to += kStep, from += kStep * stride) {
    BHV_UNROLL(8)
    for (uint32_t lane = 0; lane < kStep; ++lane) to[lane] = vm::read<T>(from + lane * stride);
  }
}

template <class T>
void gather_rows(const uint8_t* base, size_t stride, const uint32_t* rows, uint64_t lanes, uint32_t* to) {
  for (; lanes != 0; lanes &= lanes - 1)
    to[std::countr_zero(lanes)] = vm::read<T>(base + stride * rows[std::countr_zero(lanes)]);
}

}  // namespace

bool Scanner::prepare(uint32_t kind, const LaneKernels& kernels) {
  kernels_ = &kernels;
  kind_ = kind;
  terms_ = environment_.module().kinds[kind].terms;
  conditions_ = environment_.module().kinds[kind].conditions;
  sleepers_ = &environment_.state->agents.sleepers(kind);
  if (operands_.size() < terms_.size() && !(results_.resize(environment_.allocator(), terms_.size()) &&
                                            operands_.resize(environment_.allocator(), terms_.size())))
    return false;
  const Bindings& bindings = environment_.instance->bindings;
  const vm::Vector<uint32_t>& bound = bindings.inputs_of(kind);
  for (uint32_t index = 0; index < terms_.size(); ++index) {
    const vm::Term& term = terms_[index];
    operands_[index] = {};
    if (term.op != TermOp::Input) continue;
    // Only the inputs that the kind's code reads are sure to have its agents' rows.
    if (!std::binary_search(bound.begin(), bound.end(), term.a)) return false;
    const vm::Scalar& scalar = environment_.module().types[term.c].scalars[0];
    if (scalar.size == sizeof(uint32_t) && scalar.limit == 0)
      operands_[index].plain_input = &bindings.input(term.a);
  }
  return true;
}

uint64_t Scanner::scan(uint32_t word, uint64_t lanes) {
  BHV_ASSERT(lanes != 0 && (lanes & ~sleepers_->quiet(word)) == 0);
  ++scans_;
  word_ = word;
  lanes_ = lanes;
  if (sleepers_->expectations.rows(word).order == Order::Unknown) find_rows();
  rows_ = sleepers_->expectations.rows(word);

  uint64_t changed = 0;
  const Expectations::Condition* expected = sleepers_->expectations.conditions(word);
  for (const uint32_t index : conditions_) {
    const auto [holds, fails] = *expected++;
    if (((holds | fails) & lanes) == 0) continue;
    ++ledger_.terms;
    const vm::Term& term = terms_[index];
    const bool is_comparison = vm::is_comparison(term.op);
    const uint8_t* left = operand(is_comparison ? term.a : index);
    const uint64_t found = kernels_->compare(is_comparison ? term.op : TermOp::LessInt, left,
                                             is_comparison ? operand(term.b) : bytes_of(kZeros));
    changed |= (holds & ~found) | (fails & found);
  }
  sleepers_->wake_lanes(word, changed & lanes);
  return changed & lanes;
}

// The rows count as consecutive only if all 64 are in use, since a scan then reads all of them.
void Scanner::find_rows() {
  Agents& agents = environment_.state->agents;
  uint32_t* each = sleepers_->expectations.row_of_each(word_);
  Expectations::Rows rows{Order::Consecutive, agents.at(kind_, word_ * kLanes).header().row};
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    const uint32_t index = word_ * kLanes + lane;
    const bool is_there = index < agents.count(kind_) && agents.at(kind_, index).life() != vm::Life::Gone;
    each[lane] = is_there ? agents.at(kind_, index).header().row : 0;
    if (!is_there || each[lane] != uint64_t{rows.first} + lane) rows.order = Order::Scattered;
  }
  sleepers_->expectations.rows(word_) = rows;
}

const uint8_t* Scanner::evaluate(uint32_t index) {
  const vm::Term& term = terms_[index];
  Lanes& room = results_[index];
  Operand& result = operands_[index];
  result.lanes = bytes_of(room.data());
  result.scan = scans_;
  if (vm::has_operands(term.op)) {
    ++ledger_.terms;
    const uint8_t* left = operand(term.a);
    kernels_->compute(term.op, left, operand(term.b), reinterpret_cast<uint8_t*>(room.data()));
  } else if (term.op == TermOp::Input) {
    read_input(term, room);
  } else if (term.op == TermOp::Capture) {
    result.lanes = bytes_of(sleepers_->expectations.captures(word_, term.a));
  } else {
    room.fill(term.a);
    result.scan = UINT64_MAX;
  }
  return result.lanes;
}

// The other lanes keep whatever they had.
void Scanner::read_input(const vm::Term& term, Lanes& room) {
  const vm::Scalar& scalar = environment_.module().types[term.c].scalars[0];
  const auto [start, stride] = environment_.instance->bindings.input(term.a);
  const uint8_t* base = start + term.b;
  const uint32_t first = uint32_t(std::countr_zero(lanes_)) / kStep * kStep;
  const uint32_t end = kLanes - uint32_t(std::countl_zero(lanes_)) / kStep * kStep;
  const bool is_byte = scalar.size == 1;
  if (rows_.order == Order::Consecutive) {
    (is_byte ? gather<uint8_t> : gather<uint32_t>)(base + stride * (rows_.first + first), stride,
                                                   room.data() + first, room.data() + end);
  } else {
    (is_byte ? gather_rows<uint8_t> : gather_rows<uint32_t>)(base, stride,
                                                             sleepers_->expectations.row_of_each(word_),
                                                             lanes_, room.data());
  }
  ledger_.values_gathered += end - first;
  if (is_byte) {
    for (uint32_t& value : room) value = value != 0 ? 1 : 0;
  } else if (scalar.limit != 0) {
    for (uint32_t lane = first; lane < end; ++lane) room[lane] = uint32_t(scalar.sanitize(room[lane]));
  }
}

}  // namespace bhv::runtime
