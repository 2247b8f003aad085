// The JIT in a process that may not make memory executable, as under SELinux or a hardened service.
#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <iterator>

#include "bhv/aot.h"
#include "bhv/jit.h"

BHV_AOT_DECLARE(bhv_aot_echo);

namespace bhv::test {
namespace {

bool deny_executable_memory() {
  sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const sock_fprog filter{std::size(rules), rules};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

[[noreturn]] void compile_and_print_the_error() {
  bhv_program* program = nullptr;
  bhv_native* native = nullptr;
  bhv_error error{};
  if (bhv_program_load_aot(&bhv_aot_echo, nullptr, &program, nullptr) != BHV_OK || !deny_executable_memory())
    std::_Exit(2);
  const bhv_result result = bhv_jit_compile(program, &native, &error);
  std::fputs(error.message, stderr);
  std::_Exit(result == BHV_ERROR_NATIVE ? 0 : 1);
}

TEST(JitDeathTest, DeniedExecutableMemoryIsInTheErrorAndNothingIsPrinted) {
  EXPECT_EXIT(compile_and_print_the_error(), testing::ExitedWithCode(0),
              "^the JIT failed: cannot load the native code: Permission denied$");
}

}  // namespace
}  // namespace bhv::test
