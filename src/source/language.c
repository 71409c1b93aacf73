#include "source/language.h"

#include "util/array.h"
#include "util/path.h"
#include "util/word_set.h"

#include <ctype.h>
#include <pthread.h>
#include <string.h>
#include <strings.h>

/* `C` and `S` differ from their lower case; the others are compared without regard to it. */
static const gb_file_type types[] = {
    {"c", GB_LANGUAGE_C, true, false},       {"h", GB_LANGUAGE_C, false, false},
    {"cpp", GB_LANGUAGE_CXX, true, false},   {"hpp", GB_LANGUAGE_CXX, false, false},
    {"cc", GB_LANGUAGE_CXX, true, false},    {"hh", GB_LANGUAGE_CXX, false, false},
    {"cxx", GB_LANGUAGE_CXX, true, false},   {"hxx", GB_LANGUAGE_CXX, false, false},
    {"c++", GB_LANGUAGE_CXX, true, false},   {"h++", GB_LANGUAGE_CXX, false, false},
    {"C", GB_LANGUAGE_CXX, true, false},     {"inl", GB_LANGUAGE_CXX, false, false},
    {"cppm", GB_LANGUAGE_CXX, true, false},  {"ipp", GB_LANGUAGE_CXX, false, false},
    {"ixx", GB_LANGUAGE_CXX, true, false},   {"tpp", GB_LANGUAGE_CXX, false, false},
    {"ino", GB_LANGUAGE_CXX, true, false},   {"tcc", GB_LANGUAGE_CXX, false, false},
    {"txx", GB_LANGUAGE_CXX, false, false},  {"cu", GB_LANGUAGE_CUDA, true, false},
    {"cuh", GB_LANGUAGE_CUDA, false, false}, {"hip", GB_LANGUAGE_CXX, true, true},
    {"m", GB_LANGUAGE_OBJC, true, true},     {"mm", GB_LANGUAGE_OBJCXX, true, true},
    {"S", GB_LANGUAGE_ASSEMBLY, true, true}, {"inc", GB_LANGUAGE_C, false, true},
    {"def", GB_LANGUAGE_C, false, true},     {"cl", GB_LANGUAGE_C, false, true},
    {"mpp", GB_LANGUAGE_CXX, true, false},   {"mxx", GB_LANGUAGE_CXX, true, false},
    {"cxxm", GB_LANGUAGE_CXX, true, false},  {"ccm", GB_LANGUAGE_CXX, true, false},
    {"c++m", GB_LANGUAGE_CXX, true, false}};

const gb_file_type *gb_file_type_of(const char *path)
{
	const char *extension = gb_path_extension(path);
	const bool exact = extension[0] != '\0' && extension[1] == '\0' && extension[0] != 'H';

	for (size_t i = 0; i < GB_COUNT_OF(types); i++)
		if ((types[i].extension[0] | 0x20) == (extension[0] | 0x20) &&
		    (exact ? strcmp : strcasecmp)(types[i].extension, extension) == 0)
			return &types[i];
	return NULL;
}

bool gb_is_header_path(const char *path)
{
	const gb_file_type *type = gb_file_type_of(path);

	return type != NULL && !type->unit && !type->shared;
}

static bool has_extension(const char *path, const char *const *extensions, size_t count)
{
	const char *extension = gb_path_extension(path);

	for (size_t i = 0; i < count; i++)
		if (strcasecmp(extension, extensions[i]) == 0)
			return true;
	return false;
}

bool gb_is_artifact_path(const char *path)
{
	static const char *const extensions[] = {
	    "o",   "obj", "a",    "lib", "so",  "dll", "dylib", "exe", "pdb",  "gch", "pyc",
	    "jar", "zip", "gz",   "xz",  "bz2", "zst", "tar",   "png", "jpg",  "gif", "jpeg",
	    "ico", "pdf", "html", "svg", "map", "md5", "mp4",   "ttf", "woff", "log", "xhtml"};

	return has_extension(path, extensions, GB_COUNT_OF(extensions));
}

/* How many bytes at the end of `text` are one of the `ends`. */
static size_t end_size(const char *text, size_t size, const char *const *ends, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const size_t end = strlen(ends[i]);

		if (end < size && strncasecmp(text + size - end, ends[i], end) == 0)
			return end;
	}
	return 0;
}

bool gb_is_template_path(gb_buf *product, const char *path)
{
	static const char *const suffixes[] = {".in",       ".cmake",  ".cmakein",  ".meson",
	                                       ".tmpl",     ".tpl",    ".template", ".generic",
	                                       ".prebuilt", ".dist",   ".mustache", ".j2",
	                                       ".jinja",    ".jinja2", ".cm",       ".autoconf"};
	static const char *const infixes[] = {".in", ".cmake", "-cmake", "_cmake"};
	const char *name = gb_path_basename(path);
	const size_t whole = strlen(name);
	const bool is_hin = strcasecmp(gb_path_extension(name), "hin") == 0;
	size_t size = is_hin ? whole - strlen("in") : whole;
	char extension[8] = "";
	size_t stem;
	size_t cut;

	if (!is_hin && strchr(name, '.') == strrchr(name, '.'))
		return false;
	while ((cut = end_size(name, size, suffixes, GB_COUNT_OF(suffixes))) > 0)
		size -= cut;
	for (stem = size - 1; stem > 0 && name[stem] != '.';)
		stem--;
	if (stem == 0 || size - stem >= sizeof extension)
		return false;
	for (size_t i = stem; i < size; i++)
		extension[i - stem] = (char)tolower((unsigned char)name[i]);
	cut = end_size(name, stem, infixes, size < whole ? GB_COUNT_OF(infixes) : 1);
	if ((size == whole && cut == 0) || gb_file_type_of(extension) == NULL)
		return false;
	if (product != NULL) {
		gb_buf_truncate(product, 0);
		gb_buf_add(product, path, (size_t)(name - path) + stem - cut);
		gb_buf_add(product, name + stem, size - stem);
	}
	return true;
}

const char *const gb_include_folders[GB_INCLUDE_FOLDER_COUNT] = {
    "include",  "Include", "inc",     "Inc",    "includes",
    "Includes", "headers", "Headers", "public", "Public"};

int gb_include_folder_number(const char *name, size_t size)
{
	for (int i = 0; i < GB_INCLUDE_FOLDER_COUNT; i++)
		if (gb_include_folders[i][0] == name[0] && strlen(gb_include_folders[i]) == size &&
		    memcmp(gb_include_folders[i], name, size) == 0)
			return i;
	return -1;
}

/* Doxygen takes .inc for PHP, and has no parser for .cu, .cl, .tpp or .tcc. */
bool gb_doxygen_preprocesses(const char *path)
{
	static const char *const extensions[] = {
	    "c",  "h",   "cpp", "hpp", "cc",  "hh",   "cxx",  "hxx", "c++",  "h++",
	    "ii", "ixx", "ipp", "i++", "inl", "cppm", "cxxm", "ccm", "c++m", "m",
	    "mm", "idl", "ddl", "odl", "l",   "cs",   "ice",  "dox", "txt"};

	return has_extension(path, extensions, GB_COUNT_OF(extensions));
}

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

const char *const gb_system_headers[2] = {standard, platform};

static const char platform_folders[] =
    " arpa asm asm-generic bits gnu libkern linux mach mach-o machine netinet netinet6 netpacket"
    " objc sanitizer sys tr1 corefoundation foundation ";

enum {
	STANDARD = 1U << 0,
	PLATFORM = 1U << 1,
	PLATFORM_FOLDER = 1U << 2
};

static gb_word_set system_names;

static void list_system_names(void)
{
	gb_word_set_add(&system_names, standard, STANDARD);
	gb_word_set_add(&system_names, platform, PLATFORM);
	gb_word_set_add(&system_names, platform_folders, PLATFORM_FOLDER);
}

static bool is_listed(unsigned lists, const char *name, size_t size)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, list_system_names);
	return (gb_word_set_marks(&system_names, name, size) & lists) != 0;
}

bool gb_is_standard_header(const char *spelling, size_t size)
{
	return is_listed(STANDARD, spelling, size);
}

bool gb_is_system_header(const char *spelling, size_t size)
{
	const char *slash = memchr(spelling, '/', size);

	return is_listed(STANDARD | PLATFORM, spelling, size) ||
	       (slash != NULL && is_listed(PLATFORM_FOLDER, spelling, (size_t)(slash - spelling)));
}

bool gb_is_generator_input(const char *path)
{
	static const char *const extensions[] = {"y",  "yy", "ypp", "yxx", "l",  "ll",    "lpp", "lxx",
	                                         "re", "rl", "i",   "swg", "xs", "gperf", "pgc", "sip"};

	return has_extension(path, extensions, GB_COUNT_OF(extensions)) ||
	       gb_is_template_path(NULL, path);
}
