#include "runtime/tick/scanner.h"

#include <bit>

#include "vm/support/compiler_hints.h"

namespace bhv::runtime {
namespace {

using vm::TermOp;
using Order = Expectations::Order;

constexpr uint32_t kZeros[kLanes] = {};

const uint8_t* bytes_of(const uint32_t* lanes) { return reinterpret_cast<const uint8_t*>(lanes); }

template <class T>
void gather(const uint8_t* from, size_t stride, uint32_t* to, const uint32_t* end) {
  BHV_UNROLL(8)
  for (; to != end; from += stride) *to++ = vm::read<T>(from);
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
  for (uint32_t index = 0; index < terms_.size(); ++index) operands_[index].scan = 0;
  return true;
}

uint64_t Scanner::scan(uint32_t word, uint64_t lanes) {
  BHV_ASSERT(lanes != 0 && (lanes & ~sleepers_->quiet(word)) == 0);
  ++scans_;
  word_ = word;
  lanes_ = lanes;
  first_ = uint32_t(std::countr_zero(lanes)) / kLaneStep * kLaneStep;
  end_ = kLanes - uint32_t(std::countl_zero(lanes)) / kLaneStep * kLaneStep;
  lacks_input_ = false;
  if (sleepers_->expectations.rows(word).order == Order::Unknown) find_rows();

  uint64_t changed = 0;
  const Expectations::Condition* expected = sleepers_->expectations.conditions(word);
  for (const uint32_t term : conditions_) {
    const auto [holds, fails] = *expected++;
    if (((holds | fails) & lanes) == 0) continue;
    const uint64_t found = test(term);
    changed |= (holds & ~found) | (fails & found);
  }
  changed = lacks_input_ ? lanes : changed & lanes;
  sleepers_->wake_lanes(word, changed);
  return changed;
}

// The rows count as consecutive only if all 64 are in use, since a scan then reads all of them.
void Scanner::find_rows() {
  Agents& agents = environment_.state->agents;
  uint32_t* each = sleepers_->expectations.row_of_each(word_);
  Expectations::Rows rows{Order::Consecutive, agents.at(kind_, word_ * kLanes).header().row, 0};
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    const uint32_t index = word_ * kLanes + lane;
    const bool is_there = index < agents.count(kind_) && agents.at(kind_, index).life() != vm::Life::Gone;
    each[lane] = is_there ? agents.at(kind_, index).header().row : 0;
    if (!is_there || each[lane] != uint64_t{rows.first} + lane) rows.order = Order::Scattered;
    rows.highest = std::max(rows.highest, each[lane]);
  }
  sleepers_->expectations.rows(word_) = rows;
}

uint64_t Scanner::test(uint32_t index) {
  const vm::Term& term = terms_[index];
  ++ledger_.terms;
  if (!vm::is_comparison(term.op))
    return kernels_->compare(TermOp::LessInt, operand(index), bytes_of(kZeros), first_, end_);
  const uint8_t* left = operand(term.a);
  return kernels_->compare(term.op, left, operand(term.b), first_, end_);
}

const uint8_t* Scanner::evaluate(uint32_t index) {
  const vm::Term& term = terms_[index];
  Lanes& room = results_[index];
  Operand result{bytes_of(room.data()), scans_};
  if (term.op == TermOp::Input) {
    result.lanes = read_input(term, room);
  } else if (term.op == TermOp::Capture) {
    result.lanes = bytes_of(sleepers_->expectations.captures(word_, term.a));
  } else if (term.op == TermOp::Constant) {
    room.fill(term.a);
    result.scan = UINT64_MAX;
  } else {
    ++ledger_.terms;
    const uint8_t* left = operand(term.a);
    kernels_->compute(term.op, left, operand(term.b), reinterpret_cast<uint8_t*>(room.data()), first_, end_);
  }
  return (operands_[index] = result).lanes;
}

const uint8_t* Scanner::read_input(const vm::Term& term, Lanes& room) {
  const Bindings& bindings = environment_.instance->bindings;
  const Expectations::Rows& rows = sleepers_->expectations.rows(word_);
  // Forged bytecode can name an input that is not bound.
  if (!bindings.has_value(term.a, rows.highest)) {
    lacks_input_ = true;
    return bytes_of(room.data());
  }
  const vm::Scalar& scalar = environment_.module().types[term.c].scalars[0];
  const size_t stride = bindings.input(term.a).stride;
  const uint8_t* base = bindings.input(term.a).base + term.b;
  const bool is_byte = scalar.size == 1;
  if (rows.order == Order::Consecutive) {
    if (stride == sizeof(uint32_t) && !is_byte && scalar.limit == 0) return base + stride * rows.first;
    (is_byte ? gather<uint8_t> : gather<uint32_t>)(base + stride * (rows.first + first_), stride,
                                                   room.data() + first_, room.data() + end_);
  } else {
    (is_byte ? gather_rows<uint8_t> : gather_rows<uint32_t>)(base, stride,
                                                             sleepers_->expectations.row_of_each(word_),
                                                             lanes_, room.data());
  }
  ledger_.values_gathered += end_ - first_;
  if (is_byte) {
    for (uint32_t& value : room) value = value != 0 ? 1 : 0;
  } else if (scalar.limit != 0) {
    for (uint32_t lane = first_; lane < end_; ++lane) room[lane] = uint32_t(scalar.sanitize(room[lane]));
  }
  return bytes_of(room.data());
}

}  // namespace bhv::runtime
