#include "source/macro_kinds.h"

#include "util/text.h"

#include <fnmatch.h>

bool gb_list_next(char out[static 64], const char **list, const char *separator)
{
	const size_t size = strcspn(*list += strspn(*list, separator), separator);

	memcpy(out, *list, GB_MIN(size, 63));
	out[GB_MIN(size, 63)] = '\0';
	*list += size;
	return size > 0;
}

bool gb_list_fits(const char *patterns, const char *text)
{
	char pattern[64];

	for (const char *at = patterns; at != NULL; at = strchr(at, ' ')) {
		size_t same = 0;

		at += *at == ' ';
		while (at[same] == text[same] && text[same] != '\0' && at[same] != ' ' && at[same] != '*' &&
		       at[same] != '[')
			same++;
		if (at[same] == '*' || at[same] == '?' || at[same] == '['
		        ? gb_list_next(pattern, &at, " ") && fnmatch(pattern, text, 0) == 0
		        : same > 0 && text[same] == '\0' && (at[same] == ' ' || at[same] == '\0'))
			return true;
	}
	return false;
}

const char *gb_list_choose(const gb_list_rule *rules, const char *text)
{
	while (!gb_list_fits(rules->patterns, text))
		rules++;
	return rules->macros;
}

#define ALWAYS "*"
#define OUTSIDE_HEADER "<>"
#define NO_HEADER "-" /* it is predefined or absent */

/* Names, and the macros of which one must be defined if they are to be. The first that fits holds.
 */
static const struct {
	const char *patterns;
	const char *owners;
} kinds[] = {
    {"_STD*_H _STRING_H _UNISTD_H _SYS_*_H _SYS_*_H_ _FEATURES_H _MATH_H _TIME_H", OUTSIDE_HEADER},
    {"*_H *_H_ *_H__ *_h *_h_ *_h__ *_HPP *_HPP_ *_HPP__ *_INCLUDED *_INCLUDED_ *_INCLUDED__", ""},
    {"__ASSEMBLY* __KERNEL__ _KERNEL _DEBUG _UNICODE", ""},
    /* The marks of languages, systems, compilers, processors and tools. */
    {"__cplusplus* __STDC_VERSION__ __OBJC__ __OBJC2__ __ASSEMBL* __CUDACC__ __HIP* "
     "__OPENCL_*VERSION__ __SYCL* "
     "_WIN32 __WIN32__ __WINDOWS__ __TOS_* _WIN16 _WIN32_WCE __CYGWIN* __MSYS__ __MINGW32__ "
     "__linux* "
     "__gnu_linux__ __unix* __ELF__ __ANDROID__ __APPLE__ __MACH__ __FreeBSD* __NetBSD* __OpenBSD* "
     "__DragonFly* __MidnightBSD__ __bsdi__ __sun* __SVR4 __svr4__ __illumos__ _AIX* __hpux* "
     "__sgi* __osf__ __HAIKU__ __BEOS__ __QNX* __Fuchsia__ __GNU__ __gnu_hurd__ __EMSCRIPTEN* "
     "__wasi__ __wasm__ __rtems__ __VXWORKS__ __vxworks __ZEPHYR__ __MVS__ __OS400__ __OS2__ "
     "__EMX__ "
     "__VMS __MSDOS__ __DJGPP__ __TANDEM __minix __amigaos* __AMIGA__ __native_client__ __asmjs__ "
     "__SYMBIAN32__ __ORBIS__ __PROSPERO__ __serenity__ __NuttX__ __INTERIX _XBOX* _GAMING_* "
     "__GNUC__ __clang__ _MSC_VER __INTEL_* __ICC __ICL __NVCC__ __NVCOMPILER* __PGI __BORLANDC__ "
     "__CODEGEARC__ __TURBOC__ __WATCOMC__ __SUNPRO_* __IBMC* __ibmxl__ __xlC__ __HP_* __DECC* "
     "__MWERKS__ __DMC__ __TINYC__ __SDCC* __CC_ARM __ARMCC_VERSION __IAR_* __ICCARM__ __ghs* "
     "__TI_* __EDG* _CRAYC __LCC__ __x86_64__ __i386__ __aarch64__ __arm__ __riscv __powerpc__ "
     "__mips__ __s390__ __sparc__ __loongarch__ __AVR__ __MSP430__ __XTENSA__ __xtensa__ __ia64* "
     "__alpha* __hppa* __m68k__ __e2k__ _M_X64 _M_AMD64 _M_IX86 _M_ARM64* _M_ARM _M_IA64 _M_CEE* "
     "_MANAGED __DOXYGEN* __CHECKER__ __COVERITY__ __INTELLISENSE__ __clang_analyzer__",
     NO_HEADER},
    {"__cpp_* __GNUG__ __GXX_[ERW]* __EXCEPTIONS _GLIBCXX* __GLIBCXX* _LIBCPP_*", "__cplusplus"},
    {"__GNUC_* __GCC_*", "__GNUC__ __clang__"},
    {"__clang_* __llvm__", "__clang__"},
    {"__CUDA*", "__CUDACC__"},
    {"_MSC_* _MSVC_* _M_* _CPPUNWIND _CPPRTTI _CPPLIB_VER _DLL _MT", "_MSC_VER"},
    {"__MINGW*", "__MINGW32__"},
    {"_WIN[0-9]* __WIN[0-9]* _WINDOWS* _WINSOCK* _WINRT*  WINAPI_* WINVER", "_WIN32"},
    {"__APPLE_* __apple_* __MAC_* __IPHONE_* __ENVIRONMENT_* TARGET_OS_* MAC_OS_X_*", "__APPLE__"},
    {"__ANDROID_* __BIONIC__", "__ANDROID__"},
    {"__GLIBC* __UCLIBC*", "__linux__"},
    {"__x86_64 __amd64*", "__x86_64__"},
    {"__i[3-6]86*", "__i386__"},
    {"__SSE* __SSSE3__ __AVX* __MMX__ __FMA* __BMI* __AES__ __PCLMUL__ __F16C__ __POPCNT__",
     "__x86_64__ __i386__ _M_X64 _M_IX86"},
    {"__arm64* __AARCH64*", "__aarch64__"},
    {"__arm __ARM* __thumb*", "__arm__ __aarch64__"},
    {"__riscv_*", "__riscv"},
    {"__powerpc* __ppc* __PPC* __POWER* _ARCH_P* __ALTIVEC__ __VSX__", "__powerpc__"},
    {"__mips* __MIPS* _MIPS*", "__mips__"},
    {"__s390* __zarch__", "__s390__"},
    {"__sparc*", "__sparc__"},
    {"__loongarch*", "__loongarch__"},
    {"__AVR*", "__AVR__"},
    {"__wasm*", "__wasm__"},
    {"__* _[A-Z]*", ALWAYS},
    /* What the C library and POSIX define under names that are not reserved. */
    {"CHAR_BIT LONG_BIT WORD_BIT CHAR_M[AI][XN] [SUW]CHAR_M[AI][XN] SHRT_M[AI][XN] USHRT_MAX "
     "INT*_M[AI][XN] UINT*_MAX INT*_WIDTH UINT*_WIDTH INT[0-9]*_C UINT[0-9]*_C LONG_M[AI][XN] "
     "[LU]LONG_M[AI][XN] ULLONG_MAX LONG_LONG_M* SIZE_MAX SSIZE_MAX PTRDIFF_M* WINT_M* RAND_MAX "
     "PATH_MAX NAME_MAX *_NAME_MAX IOV_MAX OPEN_MAX LINE_MAX MB_*_MAX MAXPATHLEN PIPE_BUF BUFSIZ "
     "FLT_* DBL_* LDBL_* FE_* FP_* HUGE_VAL* INFINITY NAN M_PI* PRI[diouxX]* SCN[dioux]* NULL EOF "
     "ATOMIC_*_LOCK_FREE TIME_UTC BYTE_ORDER BIG_ENDIAN LITTLE_ENDIAN assert static_assert errno "
     "offsetof va_copy bool alignas alignof thread_local complex isnan isinf isfinite signbit "
     "alloca major minor makedev htobe* htole* be*toh le*toh st_?time "
     "EAGAIN EWOULDBLOCK EINTR EINVAL EDOM ERANGE EILSEQ EOVERFLOW ETIMEDOUT ENOSYS ENOTSUP "
     "EOPNOTSUPP ENOENT ENOMEM ENODATA ENOTEMPTY ELOOP EPROTO* ECONN* ECANCELED EINPROGRESS "
     "SIG[A-MO-Z]?? SIG[A-MO-Z]??? SIGWINCH SIGRTM* SIGSTKSZ SIG_* SA_* NSIG O_* F_[GSDFO]* FD_* "
     "S_I[SFRWX]* AT_FDCWD AT_SYMLINK_* SEEK_* DT_DIR DT_REG DT_UNKNOWN MAP_ANON* MAP_FAILED "
     "MAP_HUGE* MAP_POPULATE MAP_NORESERVE PROT_* MADV_* POSIX_FADV_* POSIX_MADV_* RLIMIT_* "
     "RUSAGE_* RTLD_* CLOCK_MONOTONIC* CLOCK_REALTIME* CLOCK_*_ID CLOCK_BOOTTIME CLOCKS_PER_SEC "
     "PTHREAD_* AF_* PF_* SO_* SOL_* SOCK_* MSG_NOSIGNAL MSG_DONTWAIT IPPROTO_* IPV6_* TCP_NODELAY "
     "TCP_KEEP* TCP_CORK TCP_FASTOPEN* AI_ADDRCONFIG POLL[A-Z]* EPOLL* TIOC* FION* SYS_[a-z]* LC_*",
     OUTSIDE_HEADER},
    {"*", ""}};

/* Marks beyond the table's, which a compiler's list of macros settles. */
static const char *const marks[] = {
    "__LP64__ _LP64 __ILP32__ _ILP32 __SIZEOF_INT128__ __BIG_ENDIAN__ __ARMEB__ __AARCH64EB__ "
    "__MIPSEB* __arm64* __powerpc64__ __s390x__ _WIN64 __OPTIMIZE* __FAST_MATH__ __STRICT_ANSI__ "
    "__SANITIZE_ADDRESS__ __SANITIZE_THREAD__ __CHAR_UNSIGNED__ __PIC__ __pic__ _OPENMP",
    "__SSE* __SSSE3__ __AVX* __AMX_* __MMX__ __FMA* __BMI* __AES__ __VAES__ __SHA__ __PCLMUL__ "
    "__VPCLMULQDQ__ __F16C__ __POPCNT__ __LZCNT__ __XOP__ __ADX__ __RDRND__ __RDSEED__ __RTM__ "
    "__GFNI__ __3dNOW* __ARM_NEON* __ARM_FEATURE_* __thumb* __riscv_* __ALTIVEC__ __VSX__ "
    "__mips_msa",
    "__cpp_* __EXCEPTIONS __GXX_RTTI __GXX_EXPERIMENTAL_CXX0X__"};

/* A kind is a row of `kinds`, from 1, plus this many times its row of `marks`, from 1. */
enum {
	MARK_STEP = 64
};
_Static_assert(GB_COUNT_OF(kinds) < MARK_STEP, "a kind holds both rows");

static const char *owners_of(uint8_t kind)
{
	return kinds[kind % MARK_STEP - 1].owners;
}

uint8_t gb_macro_kind(const char *name)
{
	uint8_t kind = 0;

	while (!gb_list_fits(kinds[kind++].patterns, name))
		continue;
	if (name[0] != '_' || owners_of(kind)[0] == '\0' || gb_starts_with(name, "__cpp_lib_"))
		return kind;
	for (size_t row = 0; row < GB_COUNT_OF(marks); row++)
		if (owners_of(kind)[0] == NO_HEADER[0] || gb_list_fits(marks[row], name))
			return (uint8_t)(kind + MARK_STEP * (row + 1));
	return kind;
}

bool gb_macro_may_be_predefined(uint8_t kind, gb_macros *macros, bool after_outside_header)
{
	const char *owners = owners_of(kind);

	if (owners[0] != '_')
		return owners[0] == ALWAYS[0] || (owners[0] == OUTSIDE_HEADER[0] && after_outside_header);
	for (char owner[64]; gb_list_next(owner, &owners, " ");)
		if (gb_macros_defined(macros, gb_macros_consult(macros, owner, strlen(owner))) != GB_FALSE)
			return true;
	return false;
}

unsigned gb_macro_mark(uint8_t kind)
{
	return kind < MARK_STEP ? 0 : 1U << (kind / MARK_STEP - 1);
}

bool gb_macro_is_platform_mark(const char *name, gb_macros *macros)
{
	const uint8_t kind = gb_macro_kind(gb_list_fits("WIN32 WIN64 WINNT", name) ? "_WINDOWS" : name);

	return gb_macro_mark(kind) != 0 ||
	       (owners_of(kind)[0] == '_' && !gb_macro_may_be_predefined(kind, macros, true));
}
