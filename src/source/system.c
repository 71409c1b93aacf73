#include "source/system.h"

#include <ctype.h>
#include <string.h>

/* In each list a space stands before and after every name. */
static const char standard[] =
    " assert.h complex.h ctype.h errno.h fenv.h float.h inttypes.h iso646.h limits.h locale.h"
    " math.h setjmp.h signal.h stdalign.h stdarg.h stdatomic.h stdbit.h stdbool.h stdckdint.h"
    " stddef.h stdint.h stdio.h stdlib.h stdnoreturn.h string.h tgmath.h threads.h time.h uchar.h"
    " wchar.h wctype.h"
    " cassert ccomplex cctype cerrno cfenv cfloat cinttypes ciso646 climits clocale cmath csetjmp"
    " csignal cstdalign cstdarg cstdbool cstddef cstdint cstdio cstdlib cstring ctgmath ctime"
    " cuchar cwchar cwctype"
    " algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex"
    " concepts condition_variable contracts coroutine debugging deque exception execution expected"
    " filesystem flat_map flat_set format forward_list fstream functional future generator"
    " hazard_pointer hive initializer_list inplace_vector iomanip ios iosfwd iostream istream"
    " iterator latch limits linalg list locale map mdspan memory memory_resource meta mutex new"
    " numbers numeric optional ostream print queue random ranges ratio rcu regex scoped_allocator"
    " semaphore set shared_mutex simd source_location span spanstream sstream stack stacktrace"
    " stdexcept stdfloat stop_token streambuf string string_view strstream syncstream system_error"
    " text_encoding thread tuple type_traits typeindex typeinfo unordered_map unordered_set"
    " utility valarray variant vector version ";

static const char platform[] =
    /* POSIX */
    " aio.h cpio.h dirent.h dlfcn.h endian.h fcntl.h fmtmsg.h fnmatch.h ftw.h glob.h grp.h iconv.h"
    " langinfo.h libgen.h libintl.h monetary.h mqueue.h ndbm.h netdb.h nl_types.h poll.h pthread.h"
    " pwd.h regex.h sched.h search.h semaphore.h spawn.h strings.h stropts.h syslog.h tar.h"
    " termios.h ulimit.h unistd.h utime.h utmpx.h wordexp.h net/if.h"
    /* Linux, the BSDs and macOS */
    " alloca.h ar.h argp.h byteswap.h crypt.h elf.h err.h error.h execinfo.h features.h fts.h"
    " getopt.h ifaddrs.h lastlog.h libutil.h link.h malloc.h memory.h mntent.h obstack.h paths.h"
    " pthread_np.h pty.h resolv.h shadow.h stdio_ext.h syscall.h sysexits.h termio.h ucontext.h"
    " utmp.h values.h wait.h xlocale.h net/ethernet.h net/if_arp.h net/if_dl.h net/route.h"
    " availability.h availabilitymacros.h targetconditionals.h crt_externs.h libproc.h"
    " malloc/malloc.h os/lock.h os/log.h dispatch/dispatch.h"
    /* Windows */
    " accctrl.h aclapi.h basetsd.h bcrypt.h commctrl.h commdlg.h conio.h crtdbg.h dbghelp.h"
    " direct.h dos.h excpt.h io.h iphlpapi.h lmcons.h mmsystem.h mswsock.h ntstatus.h objbase.h"
    " ole2.h process.h psapi.h rpc.h sal.h sddl.h share.h shellapi.h shlobj.h shlwapi.h sspi.h"
    " strsafe.h tchar.h tlhelp32.h userenv.h winbase.h wincrypt.h windef.h windows.h windowsx.h"
    " winerror.h winhttp.h wininet.h winioctl.h winnt.h winsock.h winsock2.h winternl.h winuser.h"
    " ws2tcpip.h wtypes.h"
    /* compilers */
    " altivec.h arm_acle.h arm_bf16.h arm_fp16.h arm_neon.h arm_sme.h arm_sve.h cpuid.h cxxabi.h"
    " emmintrin.h immintrin.h intrin.h mmintrin.h nmmintrin.h omp.h pmmintrin.h riscv_vector.h"
    " smmintrin.h tmmintrin.h unwind.h varargs.h wmmintrin.h x86intrin.h xmmintrin.h ";

static const char platform_folders[] =
    " arpa asm asm-generic bits gnu libkern linux mach mach-o machine netinet netinet6 netpacket"
    " objc sanitizer sys tr1 corefoundation foundation ";

static bool is_listed(const char *list, const char *name, size_t size)
{
	char word[32] = " ";

	if (size + 3 > sizeof word || memchr(name, ' ', size) != NULL)
		return false;
	for (size_t i = 0; i < size; i++)
		word[i + 1] = (char)tolower((unsigned char)name[i]);
	word[size + 1] = ' ';
	return strstr(list, word) != NULL;
}

bool gb_is_standard_header(const char *spelling, size_t size)
{
	return is_listed(standard, spelling, size);
}

bool gb_is_system_header(const char *spelling, size_t size)
{
	const char *slash = memchr(spelling, '/', size);

	return gb_is_standard_header(spelling, size) || is_listed(platform, spelling, size) ||
	       (slash != NULL && is_listed(platform_folders, spelling, (size_t)(slash - spelling)));
}
