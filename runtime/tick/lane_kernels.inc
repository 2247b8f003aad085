// The kernels for one width. The namespace around this file has the types Floats, Ints and Words, and the
// functions `square_root`, `to_floats`, `mask_of` and `signs_of`. BHV_TARGET allows the instructions.

constexpr uint32_t kWidth = sizeof(Words) / 4;

BHV_TARGET inline Words load(const uint8_t* lanes, uint32_t lane) {
  Words words;
  std::memcpy(&words, lanes + size_t{lane} * sizeof(uint32_t), sizeof words);
  return words;
}

template <TermOp kOp>
BHV_TARGET inline Words apply(Words a, Words b) {
  [[maybe_unused]] const auto x = __builtin_bit_cast(Floats, a);
  [[maybe_unused]] const auto y = __builtin_bit_cast(Floats, b);
  [[maybe_unused]] const auto i = __builtin_bit_cast(Ints, a);
  [[maybe_unused]] const auto j = __builtin_bit_cast(Ints, b);
  switch (kOp) {
    case TermOp::AddFloat: return __builtin_bit_cast(Words, x + y);
    case TermOp::SubtractFloat: return __builtin_bit_cast(Words, x - y);
    case TermOp::MultiplyFloat: return __builtin_bit_cast(Words, x * y);
    case TermOp::DivideFloat: return __builtin_bit_cast(Words, x / y);
    case TermOp::AddInt: return a + b;
    case TermOp::SubtractInt: return a - b;
    case TermOp::MultiplyInt: return a * b;
    case TermOp::And: return a & b;
    case TermOp::Or: return a | b;
    case TermOp::Xor: return a ^ b;
    case TermOp::Sqrt: return __builtin_bit_cast(Words, square_root(x));
    case TermOp::IntToFloat: return __builtin_bit_cast(Words, to_floats(i));
    case TermOp::EqualInt: return mask_of(i == j);
    case TermOp::LessInt: return mask_of(i < j);
    case TermOp::EqualFloat: return mask_of(x == y);
    case TermOp::LessFloat: return mask_of(x < y);
    default: return mask_of(x <= y);
  }
}

template <TermOp kOp>
BHV_TARGET inline void compute_lanes(const uint8_t* a, const uint8_t* b, uint8_t* result) {
  BHV_UNROLL(2)
  for (uint32_t lane = 0; lane < kKernelLanes; lane += kWidth) {
    const Words words = apply<kOp>(load(a, lane), load(b, lane));
    std::memcpy(result + size_t{lane} * sizeof(uint32_t), &words, sizeof words);
  }
}

template <TermOp kOp>
BHV_TARGET inline uint64_t compare_lanes(const uint8_t* a, const uint8_t* b) {
  uint64_t bits = 0;
  BHV_UNROLL(4)
  for (uint32_t lane = 0; lane < kKernelLanes; lane += kWidth)
    bits |= uint64_t{signs_of(apply<kOp>(load(a, lane), load(b, lane)))} << lane;
  return bits;
}

BHV_TARGET void compute(TermOp op, const uint8_t* a, const uint8_t* b, uint8_t* result) {
  switch (op) {
#define BHV_CASE(name) \
  case TermOp::name: return compute_lanes<TermOp::name>(a, b, result);
    BHV_TERM_OPERATIONS(BHV_CASE)
    BHV_TERM_COMPARISONS(BHV_CASE)
#undef BHV_CASE
    default: BHV_ASSERT(false);
  }
}

BHV_TARGET uint64_t compare(TermOp op, const uint8_t* a, const uint8_t* b) {
  switch (op) {
#define BHV_CASE(name) \
  case TermOp::name: return compare_lanes<TermOp::name>(a, b);
    BHV_TERM_COMPARISONS(BHV_CASE)
#undef BHV_CASE
    default: BHV_ASSERT(false); return 0;
  }
}

constexpr LaneKernels kKernels{compute, compare};
