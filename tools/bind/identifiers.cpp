#include "tools/bind/identifiers.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/front/source/encoding.h"

namespace bhv::bind {
namespace {

constexpr std::string_view kKeywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t"
    " class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " contract_assert decltype default delete do double dynamic_cast else enum explicit export extern false"
    " float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or"
    " or_eq private protected public register reinterpret_cast requires restrict return short signed sizeof"
    " static static_assert static_cast struct switch template this thread_local throw true try typedef typeid"
    " typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq ";

// Those with small letters, of the standard library, POSIX, the compilers and windows.h.
constexpr std::string_view kMacros =
    " I alloca assert assert_perror basename be16toh be32toh be64toh cdecl complex errno far h_addr h_errno"
    " htobe16 htobe32 htobe64 htole16 htole32 htole64 htonl htons hyper i386 imaginary interface issubnormal"
    " le16toh le32toh le64toh linux major makedev math_errhandling max min minor near noreturn ntohl ntohs"
    " offsetof pascal sched_priority setjmp sigmask sigsetjmp small st_atime st_ctime st_mtime stderr stdin"
    " stdout strdupa strndupa sun timeradd timerclear timercmp timerisset timersub unix ";
constexpr std::string_view kMacroBeginnings[] = {"PRI",    "SCN", "pthread_cleanup_", "sa_", "si_",
                                                 "sigev_", "va_"};

// Those of Qt, Unreal and windows.h. Most of the last, such as SendMessage, only rename a word, and do no
// harm.
constexpr std::string_view kEngineMacros =
    " emit foreach forever signals slots"
    " check checkCode checkNoEntry checkNoRecursion checkNoReentry checkSlow checkf checkfSlow ensure"
    " ensureAlways ensureAlwaysMsgf ensureMsgf unimplemented verify verifySlow verifyf verifyfSlow"
    " ExceptionCollidedUnwind ExceptionContinueExecution ExceptionContinueSearch ExceptionExecuteHandler"
    " ExceptionNestedException GetCurrentTime GetExceptionInformation GetFreeSpace LPTx "
    "MaxNumberOfEEInfoParams"
    " RpcEndExcept RpcEndFinally RpcFinally RpcTryExcept RpcTryFinally Yield cbNDRContext ctlFirst ctlLast"
    " environ exception_info pshHelp tag_inner_PROPVARIANT ";
constexpr std::string_view kEngineMacroBeginnings[] = {"DeviceDsmAction", "EEInfo",   "UriBuilder_", "Uri_",
                                                       "dwFORCE_",        "szFORCE_", "szKEY_",      "szOID",
                                                       "szPRIV_",         "sz_CERT_"};
// windows.h numbers the controls of its dialogs: rad1, grp2.
constexpr std::string_view kNumberedMacros = " chx cmb ctl edt frm grp ico lst psh rad rct scr stc ";

bool is_capital(int32_t letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_small(int32_t letter) { return letter >= 'a' && letter <= 'z'; }
bool is_letter(int32_t letter) { return is_capital(letter) || is_small(letter); }

bool is_listed(std::string_view list, const std::string& word) {
  return list.find(" " + word + " ") != std::string_view::npos;
}

// No list can have every macro in capitals, so all such names count: EOF, INT_MAX, and L_tmpnam too.
bool may_be_macro(const std::string& word) {
  const std::string_view first_part = std::string_view(word).substr(0, word.find('_'));
  return (word.size() > 1 && std::ranges::none_of(first_part, is_small)) || is_listed(kMacros, word) ||
         std::ranges::any_of(kMacroBeginnings, [&](std::string_view it) { return word.starts_with(it); });
}

std::string in_ascii(std::string_view name) {
  std::string word;
  while (!name.empty()) {
    const auto first_byte = uint8_t(name[0]);
    const int32_t letter = take_code_point(name);
    if (is_letter(letter) || (letter >= '0' && letter <= '9') || letter == '_') {
      word += char(letter);
    } else {
      word += fmt::format("u{:04X}", letter == kInvalidByte ? first_byte : letter);
    }
  }
  return word;
}

// What begins with `_` belongs to the compiler.
std::string with_letter_first(const std::string& word) { return is_letter(word[0]) ? word : "x" + word; }

std::string mangle(const std::string& name, IdentifierScope::Use use) {
  if (use == IdentifierScope::Use::Verbatim) return name;
  if (use == IdentifierScope::Use::AfterPrefix) return in_ascii(name);
  const std::string word = with_letter_first(in_ascii(name));
  const bool is_taken = is_listed(kKeywords, word) || may_be_macro(word) ||
                        (use == IdentifierScope::Use::Field && is_engine_macro(word));
  return is_taken ? word + "_" : word;
}

}  // namespace

std::string IdentifierScope::claim(const std::string& name) {
  const std::string word = mangle(name, use_);
  std::string chosen = word;
  while (!taken_.insert(chosen).second)
    chosen = fmt::format("{}{}{}", word, word.ends_with('_') ? "" : "_", ++repeats_[word] + 1);
  return chosen;
}

std::vector<std::string> IdentifierScope::claim_all(const std::vector<std::string>& names) {
  std::vector<std::string> chosen(names.size());
  for (size_t index = 0; index < names.size(); ++index) {
    if (mangle(names[index], use_) == names[index] && taken_.insert(names[index]).second)
      chosen[index] = names[index];
  }
  for (size_t index = 0; index < names.size(); ++index) {
    if (chosen[index].empty()) chosen[index] = claim(names[index]);
  }
  return chosen;
}

bool is_engine_macro(const std::string& word) {
  const std::string stem = word.substr(0, word.find_last_not_of("0123456789") + 1);
  return is_listed(kEngineMacros, word) || (stem != word && is_listed(kNumberedMacros, stem)) ||
         std::ranges::any_of(kEngineMacroBeginnings,
                             [&](std::string_view it) { return word.starts_with(it); });
}

// The stem alone could be `main`, `time` or `log`, which cannot name a namespace.
std::string default_prefix(const std::string& stem) {
  std::string word = stem;
  std::ranges::replace_if(word, [](char it) { return it == '-' || it == '.' || it == ' '; }, '_');
  return with_letter_first(in_ascii(word)) + "_bhv";
}

std::optional<std::string> refuse_prefix(const std::string& prefix, Language language) {
  const std::string_view separator = language == Language::Cpp      ? "::"
                                     : language == Language::CSharp ? "."
                                                                    : "";
  for (size_t begin = 0;;) {
    const size_t end = separator.empty() ? std::string::npos : prefix.find(separator, begin);
    const std::string part = prefix.substr(begin, end - begin);
    if (with_letter_first(in_ascii(part)) != part)
      return "it must begin with a letter, and have only ASCII letters, digits and `_`";
    if (language == Language::Cpp && (is_listed(kKeywords, part) || is_listed(kMacros, part)))
      return fmt::format("`{}` is a keyword or a macro", part);
    if (begin == 0 && (part == "bhv" || part.starts_with("bhv_") || part == "BHV" || part == "std"))
      return fmt::format("`{}` belongs to a library", part);
    if (begin == 0 && language == Language::CSharp && (part == "Bhv" || part == "System"))
      return fmt::format("`{}` belongs to a library", part);
    if (end == std::string::npos) return std::nullopt;
    begin = end + separator.size();
  }
}

}  // namespace bhv::bind
