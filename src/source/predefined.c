#include "source/predefined.h"

#include "source/macro_kinds.h"
#include "util/path.h"
#include "util/text.h"

#include <stdio.h>

#define UNIX "__unix__;__unix;__ELF__;"
#define BITS_64 "__SIZEOF_POINTER__ 8;"
#define BITS_32 "__SIZEOF_POINTER__ 4;!__LP64__;!_LP64;!_WIN64;"
#define LITTLE "__BYTE_ORDER__ 1234;!__BIG_ENDIAN__;"
#define ANY_PROCESSOR                                                                              \
	"?__x86_64__;?__i386__;?__aarch64__;?__arm__;?__riscv;?__powerpc__;?__mips__;?__s390__;"       \
	"?__sparc__;?__loongarch__"

static const gb_list_rule systems[] = {
    {"*mingw* *windows-gnu*", "_WIN32;__WIN32__;__MINGW32__"},
    {"*cygwin* *msys*", "__CYGWIN__;__unix__;__unix"},
    {"*windows* *win32*", "_WIN32"},
    {"*android*", UNIX "__ANDROID__;__linux__;__linux"},
    {"*apple* *darwin*", "__APPLE__;__MACH__"},
    {"*freebsd*", UNIX "__FreeBSD__ 10" GB_OR_MORE},
    {"*netbsd*", UNIX "__NetBSD__"},
    {"*openbsd*", UNIX "__OpenBSD__"},
    {"*dragonfly*", UNIX "__DragonFly__"},
    {"*solaris* *illumos*", UNIX "__sun;__sun__;__SVR4"},
    {"*linux*", UNIX "__linux__;__linux;__gnu_linux__"},
    {"*emscripten* emcc* em++*", "__EMSCRIPTEN__;__unix__;__unix"},
    {"*wasi*", "__wasi__"},
    {"*haiku*", "__HAIKU__;__ELF__"},
    {"*fuchsia*", "__Fuchsia__;__ELF__"},
    {"*rtems*", "__rtems__;__ELF__"},
    {"*-aix*", "_AIX;?__unix__"},
    {"*qnx* qcc q++", UNIX "__QNX__;__QNXNTO__"},
    {"*none* *-elf* *eabi* avr* msp430* xtensa* wasm* *-unknown-unknown sdcc* xc[0-9]* icc?* "
     "armcc* armclang* tiarm*",
     "?__ELF__"},
    {"*", NULL}};

static const gb_list_rule processors[] = {
    {"x86_64* amd64* x64", BITS_64 LITTLE "__x86_64__;__x86_64;__amd64__;__amd64"},
    {"i[3-6]86* x86", BITS_32 LITTLE "__i386__;__i386"},
    {"aarch64_be*", BITS_64 "__BYTE_ORDER__ 4321;__aarch64__;__ARM_NEON"},
    {"aarch64* arm64*", BITS_64 LITTLE "__aarch64__;__ARM_NEON"},
    {"armeb* thumbeb*", BITS_32 "__BYTE_ORDER__ 4321;__arm__"},
    {"arm* thumb*", BITS_32 LITTLE "__arm__"},
    {"riscv*", LITTLE "__riscv"},
    {"powerpc64le* ppc64le*", BITS_64 LITTLE "__powerpc__;__powerpc64__"},
    {"powerpc* ppc*", "__powerpc__"},
    {"mips*", "__mips__"},
    {"s390*", "__BYTE_ORDER__ 4321;__s390__"},
    {"sparc*", "__BYTE_ORDER__ 4321;__sparc__"},
    {"loongarch*", LITTLE "__loongarch__"},
    {"wasm* emcc* em++*", LITTLE "__wasm__"},
    {"avr*", LITTLE "__AVR__;__AVR;?AVR;__SIZEOF_POINTER__ 2;__SIZEOF_INT__ 2"},
    {"msp430*", LITTLE "__MSP430__;?MSP430;__SIZEOF_INT__ 2"},
    {"xtensa*", BITS_32 "__XTENSA__;__xtensa__"},
    {"*", ANY_PROCESSOR}};

static const gb_list_rule microsoft_processors[] = {
    {"x86_64* amd64* x64", "_WIN64;_M_X64 100;_M_AMD64 100"},
    {"i[3-6]86* x86", "!_WIN64;_M_IX86 600"},
    {"aarch64* arm64*", "_WIN64;_M_ARM64"},
    {"*", "?_M_X64;?_M_AMD64;?_M_IX86;?_M_ARM64;?_M_ARM"}};

/* Names that are not reserved, by a macro that they come with. A strict standard has none. */
static const gb_list_rule plain_names[] = {
    {"__linux__", "linux;unix"},
    {"__MINGW32__", "WIN32;WINNT"},
    {"__sun", "sun;unix"},
    {"__FreeBSD__ __DragonFly__ __EMSCRIPTEN__ __CYGWIN__", "unix"},
    {"__OpenBSD__ __HAIKU__ _AIX __QNX__", "?unix"},
    {"__i386__", "i386"},
    {"__sparc__", "sparc"},
    {"__mips__", "mips;?MIPSEB;?MIPSEL;?R3000;?R4000"},
    {"__powerpc__", "?powerpc;?PPC"},
    {"*", ""}};

/* Compilers that are neither GCC nor Clang, though they may pose as one. */
static const gb_list_rule vendors[] = {{"icx* icpx*", "__INTEL_LLVM_COMPILER 20210000" GB_OR_MORE},
                                       {"icc icpc icl icl.exe", "__INTEL_COMPILER 1300" GB_OR_MORE},
                                       {"nvcc*", "__NVCC__;?__CUDA_ARCH__"},
                                       {"nvc nvc++ pgcc pgc++", "?__NVCOMPILER;?__PGI"},
                                       {"armcc* armclang*", "?__ARMCC_VERSION;?__CC_ARM"},
                                       {"icc?*", "?__GNUC__;?__IAR_SYSTEMS_ICC__;?__ICCARM__"},
                                       {"xl[cC]*", "?__GNUC__;?__IBMC__;?__IBMCPP__;?__xlC__"},
                                       {"tcc sdcc*", "?__GNUC__;?__TINYC__;?__SDCC"},
                                       {"*", ""}};

#define GNU_DEFAULTS                                                                               \
	"__STDC_HOSTED__;__CHAR_BIT__ 8;__SIZEOF_INT__ 4;__SIZEOF_LONG_LONG__ 8;"                      \
	"__ORDER_LITTLE_ENDIAN__ 1234;__ORDER_BIG_ENDIAN__ 4321;__ORDER_PDP_ENDIAN__ 3412"

/* They apply in the order of the command. */
static const gb_list_rule switches[] = {
    {"-O0", "!__OPTIMIZE__;!__OPTIMIZE_SIZE__"},
    {"-O[sz]", "__OPTIMIZE__;__OPTIMIZE_SIZE__"},
    {"-Ofast", "__OPTIMIZE__;!__OPTIMIZE_SIZE__;__FAST_MATH__"},
    {"-O -O[1-9g]", "__OPTIMIZE__;!__OPTIMIZE_SIZE__"},
    {"-ffast-math", "__FAST_MATH__"},
    {"-fno-fast-math", "!__FAST_MATH__"},
    {"-fopenmp -fopenmp=* -[qf]*iopenmp -qopenmp", "_OPENMP 201107" GB_OR_MORE},
    {"?openmp ?openmp:*", "_OPENMP 200203" GB_OR_MORE},
    {"-fno-openmp", "!_OPENMP"},
    {"-ffreestanding", "__STDC_HOSTED__ 0"},
    {"-fhosted", "__STDC_HOSTED__"},
    {"-pthread", "_REENTRANT"},
    {"-fpic -fpie", "__PIC__;__pic__"},
    {"-fPIC -fPIE", "__PIC__ 2;__pic__ 2"},
    {"-fno-pi[ce] -fno-PI[CE]", "!__PIC__;!__pic__;!__PIE__;!__pie__"},
    {"-funsigned-char", "__CHAR_UNSIGNED__"},
    {"-fsigned-char", "!__CHAR_UNSIGNED__"},
    {"?fsanitize=*address* ?fsanitize=*thread*", "?__SANITIZE_ADDRESS__;?__SANITIZE_THREAD__"},
    {"-ansi", "__STRICT_ANSI__"},
    {"-mbig-endian -EB", "__BYTE_ORDER__ 4321;?__BIG_ENDIAN__"},
    {"-mlittle-endian -EL", LITTLE},
    {"-mthumb", "__thumb__"},
    {"-mfpu=neon*", "__ARM_NEON"},
    {"-mfma", "__FMA__"},
    {"-maes", "__AES__"},
    {"-mpclmul", "__PCLMUL__"},
    {"-mbmi", "__BMI__"},
    {"-mbmi2", "__BMI2__"},
    {"-mf16c", "__F16C__"},
    {"-mpopcnt", "__POPCNT__"},
    {"?M[DT]d ?LDd", "_DEBUG"},
    {"*", ""}};

/* x86's vector extensions. Each brings those before it. */
static const struct {
	const char *name;
	const char *macro;
	const char *switches;
} vector_levels[] = {
    {"sse", "__SSE__", "-msse"},
    {"sse2", "__SSE2__", "-msse2"},
    {"sse3", "__SSE3__", "-msse3"},
    {"ssse3", "__SSSE3__", "-mssse3 -march=core2"},
    {"sse4.1", "__SSE4_1__", "-msse4.1"},
    {"sse4.2", "__SSE4_2__", "-msse4.2 -msse4 -march=x86-64-v2 -march=nehalem -march=westmere"},
    {"avx", "__AVX__", "-mavx -mfma -mf16c -march=sandybridge -march=ivybridge ?arch:AVX"},
    {"avx2", "__AVX2__",
     "-mavx2 -march=x86-64-v3 -march=haswell -march=broadwell -march=skylake -march=znver* "
     "?arch:AVX2"},
    {"avx512f", "__AVX512F__", "-mavx512* -march=x86-64-v4 -march=skylake-avx512 ?arch:AVX512"}};

static int add(gb_predefined *out, gb_flag_kind kind, const char *text)
{
	char valued[72];

	snprintf(valued, sizeof valued, "%s%s", text, strchr(text, ' ') == NULL ? " 1" : "");
	GB_TRY(GB_ALLOCATED(text = gb_table_intern(out->texts, valued)));
	return GB_PUSH(&out->flags, (gb_flag){kind, text});
}

int gb_predefine_list(gb_predefined *out, const char *macros)
{
	for (char item[64]; gb_list_next(item, &macros, ";");) {
		const gb_flag_kind kind = item[0] == '!'   ? GB_FLAG_UNDEFINE
		                          : item[0] == '?' ? GB_FLAG_MAY_DEFINE
		                                           : GB_FLAG_DEFINE;

		GB_TRY(add(out, kind, item + (kind != GB_FLAG_DEFINE)));
	}
	return GB_OK;
}

/* The last switch of the command that fits, or "". */
static const char *last_switch(const gb_command_line *command, const char *patterns)
{
	for (size_t i = command->flags.count; i-- > 0;)
		if (command->flags.items[i].kind == GB_FLAG_OTHER &&
		    gb_list_fits(patterns, command->flags.items[i].value))
			return command->flags.items[i].value;
	return "";
}

static bool has_switch(const gb_command_line *command, const char *patterns)
{
	return last_switch(command, patterns)[0] != '\0';
}

typedef struct toolchain {
	const gb_command_line *command;
	const char *name;
	const char *system; /* its macros */
	char processor[64];
	bool clang;
	bool microsoft;    /* it has _MSC_VER */
	bool names_system; /* which is otherwise a guess */
	unsigned version;  /* the major one, or 0 */
} toolchain;

/* Without a target, the paths show what machine the database was made on. */
static const char *host_system(const toolchain *self, const char *directory, const char *program)
{
	if (self->command->microsoft || gb_list_fits("?:*", directory))
		return self->clang || self->command->microsoft ? "windows" : "mingw";
	if (gb_starts_with(directory, "/Users/") ||
	    gb_list_fits("*Xcode* *CommandLineTools*", program) ||
	    gb_command_value(self->command, GB_FLAG_ARCHITECTURE) != NULL)
		return "apple";
	return "linux";
}

/* As in g++-12, clang-15 and llvm-14/bin/clang. */
static unsigned version_in(const char *program)
{
	static const char *const names[] = {"gcc-", "g++-", "clang-", "clang++-", "llvm-"};

	for (size_t i = 0; i < GB_COUNT_OF(names); i++) {
		const char *at = strstr(names[i][0] == 'l' ? program : gb_path_basename(program), names[i]);

		if (at != NULL && gb_is_digit(at[strlen(names[i])]))
			return (unsigned)GB_MIN(strtoul(at + strlen(names[i]), NULL, 10), 999);
	}
	return 0;
}

static void find_processor(toolchain *self, const char *target, const char *program)
{
	const gb_command_line *command = self->command;
	const char *architecture = gb_command_value(command, GB_FLAG_ARCHITECTURE);
	const char *bits = last_switch(command, "-m32 -m64");

	if (architecture != NULL)
		target = architecture;
	else if (target == self->name && command->microsoft)
		target = gb_list_fits("*/[xX]64/cl*", program)   ? "x64"
		         : gb_list_fits("*/[xX]86/cl*", program) ? "x86"
		         : gb_list_fits("*/arm64/cl*", program)  ? "arm64"
		                                                 : "";
	if (bits[0] != '\0' && gb_list_fits("x86_64* i[3-6]86*", target))
		target = bits[2] == '3' ? "i686" : "x86_64";
	snprintf(self->processor, sizeof self->processor, "%s", target);
}

static toolchain identify(const gb_command_line *command, const char *directory,
                          const char *program)
{
	const char *given = gb_command_value(command, GB_FLAG_TARGET);
	toolchain self = {.command = command, .name = gb_path_basename(program)};
	const char *target = given != NULL ? given : self.name;

	self.clang = gb_list_fits("*clang* icx* icpx* emcc* em++*", self.name) || given != NULL;
	self.version = version_in(program);
	self.system = gb_list_choose(systems, target);
	if (self.system == NULL &&
	    (given != NULL || strcmp(gb_list_choose(processors, target), ANY_PROCESSOR) != 0))
		self.system = "?__ELF__;?__unix__;?__linux__";
	self.names_system = self.system != NULL;
	if (self.system == NULL)
		self.system = gb_list_choose(systems, host_system(&self, directory, program));
	self.clang |= gb_starts_with(self.system, "__APPLE__") && self.version == 0;
	self.microsoft = command->microsoft || strcmp(self.system, "_WIN32") == 0;
	find_processor(&self, target, program);
	return self;
}

static int add_compiler(gb_predefined *out, const toolchain *self)
{
	char version[64];

	snprintf(version, sizeof version, "%s %u%s", self->clang ? "__clang_major__" : "__GNUC__",
	         self->version > 0 ? self->version : 5, self->version > 0 ? "" : GB_OR_MORE);
	if (self->microsoft)
		GB_TRY(gb_predefine_list(out, "_MSC_VER 1900" GB_OR_MORE ";_MT;__STDC_HOSTED__"));
	if (self->clang || !self->microsoft)
		GB_TRY(gb_predefine_list(out, version));
	if (self->clang)
		return gb_predefine_list(out, self->microsoft ? "__clang__"
		                                              : "__clang__;__GNUC__ 4;__GNUC_MINOR__ 2;"
		                                                "__GNUC_PATCHLEVEL__ 1");
	if (self->microsoft)
		return GB_OK;
	GB_TRY(
	    gb_predefine_list(out, "__GNUC_MINOR__ 0" GB_OR_MORE ";__GNUC_PATCHLEVEL__ 0" GB_OR_MORE));
	if (self->version > 0 && self->version < 14)
		GB_TRY(gb_predefine_list(out, "!__has_feature;!__has_extension"));
	/* These names are Clang's on some systems. */
	return gb_list_fits("cc c++", self->name) && strstr(self->system, "BSD") != NULL
	           ? gb_predefine_list(out, "?__clang__")
	           : GB_OK;
}

static int add_processor(gb_predefined *out, const toolchain *self)
{
	const char *macros = gb_list_choose(processors, self->processor);
	const char *bits = last_switch(self->command, "-m32 -m64");

	if (self->microsoft)
		GB_TRY(gb_predefine_list(out, gb_list_choose(microsoft_processors, self->processor)));
	if (self->microsoft && !self->clang)
		return GB_OK;
	GB_TRY(gb_predefine_list(out, GNU_DEFAULTS));
	GB_TRY(gb_predefine_list(out, macros));
	if (strcmp(bits, "-m32") == 0)
		return gb_predefine_list(out, BITS_32 "__SIZEOF_LONG__ 4");
	if (gb_starts_with(self->system, "_WIN32") && strcmp(macros, ANY_PROCESSOR) == 0)
		GB_TRY(gb_predefine_list(out, "?_WIN64"));
	if (bits[0] == '\0' && !gb_starts_with(macros, BITS_64))
		return GB_OK;
	return gb_predefine_list(out, gb_starts_with(self->system, "_WIN32")
	                                  ? BITS_64 "_WIN64;__SIZEOF_LONG__ 4;!__LP64__;!_LP64"
	                                  : BITS_64 "__LP64__;_LP64;__SIZEOF_LONG__ 8");
}

/* The vector levels below `present` are on, and those from `absent` on are off. */
typedef struct vector_range {
	size_t present;
	size_t absent;
} vector_range;

/* Whether every vector extension that the command turns on is in the table. */
static bool has_plain_chip(const gb_command_line *command)
{
	const char *chip = last_switch(command, "-march=* -x[A-Z]*");

	return (chip[0] == '\0' || gb_starts_with(chip, "-march=x86-64")) &&
	       !has_switch(command,
	                   "-maes -msha -mpclmul -mxop -mfma4 -mvaes -msse4a -mavxv* -mavx10*");
}

static vector_range switch_levels(vector_range range, const gb_flags *flags)
{
	for (size_t i = 0; i < flags->count; i++) {
		const char *text = flags->items[i].value;

		for (size_t level = 0;
		     flags->items[i].kind == GB_FLAG_OTHER && level < GB_COUNT_OF(vector_levels); level++) {
			if (gb_list_fits(vector_levels[level].switches, text)) {
				range.present = GB_MAX(range.present, level + 1);
				range.absent = GB_MAX(range.absent, range.present);
			} else if (gb_starts_with(text, "-mno-") &&
			           strcmp(text + strlen("-mno-"), vector_levels[level].name) == 0) {
				range.present = GB_MIN(range.present, level);
				range.absent = GB_MIN(range.absent, level);
			}
		}
	}
	return range;
}

static int add_vector_levels(gb_predefined *out, const toolchain *self)
{
	const bool is_x86_64 = gb_list_fits("x86_64* amd64*", self->processor);
	const bool is_plain =
	    is_x86_64 && strstr(self->system, "__gnu_linux__") != NULL && has_plain_chip(self->command);
	const vector_range range =
	    switch_levels((vector_range){is_x86_64 ? 2 : 0, is_plain ? 2 : GB_COUNT_OF(vector_levels)},
	                  &self->command->flags);

	/* cl has no macros for SSE. */
	for (size_t level = self->microsoft && !self->clang ? 6 : 0; level < GB_COUNT_OF(vector_levels);
	     level++)
		if (level < range.present || level >= range.absent)
			GB_TRY(add(out, level < range.present ? GB_FLAG_DEFINE : GB_FLAG_UNDEFINE,
			           vector_levels[level].macro));
	return GB_OK;
}

/* Adds to the macros from `first` on. A name is as sure as the macro that it comes with. */
static int add_plain_names(gb_predefined *out, size_t first, const toolchain *self)
{
	const size_t end = out->flags.count;

	for (size_t i = first; i < end; i++) {
		const gb_flag flag = out->flags.items[i];
		const size_t added = out->flags.count;
		char name[64];

		if (flag.kind == GB_FLAG_UNDEFINE)
			continue;
		snprintf(name, sizeof name, "%.*s", (int)strcspn(flag.value, " "), flag.value);
		GB_TRY(gb_predefine_list(out, gb_list_choose(plain_names, name)));
		if (strcmp(name, "_WIN64") == 0 && !self->microsoft)
			GB_TRY(gb_predefine_list(out, "WIN64"));
		for (size_t k = added; flag.kind == GB_FLAG_MAY_DEFINE && k < out->flags.count; k++)
			out->flags.items[k].kind = GB_FLAG_MAY_DEFINE;
	}
	return GB_OK;
}

static int describe_dialect(gb_dialect *out, gb_table *texts, const toolchain *self)
{
	const gb_command_line *command = self->command;
	const char *standard = gb_command_value(command, GB_FLAG_STANDARD);

	*out = (gb_dialect){
	    .is_known = true,
	    .microsoft = self->microsoft,
	    .old_cplusplus = self->microsoft && !self->clang && !has_switch(command, "?Zc:__cplusplus"),
	    .early_cxx23 = self->version > 0 && self->version < (self->clang ? 17U : 14U),
	    .extended = has_switch(command, "-fconcepts* -fcoroutines* -fchar8_t ?await* ?Zc:char8_t"),
	    .exceptions =
	        command->microsoft
	            ? has_switch(command, "?EH*[as]* ?GX")
	            : !gb_list_fits("-fno*", last_switch(command, "-fexceptions -fno-exceptions")),
	    .rtti = !gb_list_fits("-fno* *-", last_switch(command, "-frtti -fno-rtti ?GR ?GR-"))};
	if (standard == NULL && has_switch(command, "-ansi"))
		standard = "ansi";
	out->defaults_to_cxx14 =
	    self->microsoft || (self->version > 0 && self->version < (self->clang ? 16U : 11U));
	return standard != NULL ? GB_ALLOCATED(out->standard = gb_table_intern(texts, standard))
	                        : GB_OK;
}

static void name_platform(gb_buf *out, const toolchain *self)
{
	const char *bits = last_switch(self->command, "-m32 -m64");

	if (self->command->microsoft)
		gb_buf_puts(out, "_MSC_VER;");
	if (gb_list_fits("*clang*", self->name))
		gb_buf_puts(out, "__clang__;");
	else if (!self->clang && gb_list_fits("*gcc* *g++*", self->name))
		gb_buf_puts(out, "!__clang__;");
	if (self->version > 0)
		gb_buf_printf(out, "%s %u;", self->clang ? "__clang_major__" : "__GNUC__", self->version);
	if (self->names_system)
		gb_buf_printf(out, "%s;%s", self->system,
		              strstr(self->system, "__linux__") ? "" : "!__linux__;");
	if (bits[0] != '\0')
		gb_buf_puts(out, bits[2] == '3' ? "__SIZEOF_POINTER__ 4;" : "__SIZEOF_POINTER__ 8;");
	gb_buf_printf(out, "%s;%s", gb_list_choose(processors, self->processor),
	              gb_list_choose(vendors, self->name));
}

static void name_switches(gb_buf *out, const gb_command_line *command)
{
	const gb_flags *flags = &command->flags;
	vector_range range = switch_levels((vector_range){0, GB_COUNT_OF(vector_levels)}, flags);

	/* SSE2 comes with x86-64, so a switch below it rules nothing out. */
	if (range.present > 0 && has_plain_chip(command))
		range.absent = GB_MIN(range.absent, GB_MAX(range.present, 2));
	for (size_t level = 0; level < GB_COUNT_OF(vector_levels); level++)
		if (level < range.present || level >= range.absent)
			gb_buf_printf(out, "%s%s;", level < range.present ? "" : "!",
			              vector_levels[level].macro);
	for (size_t i = 0; i < flags->count; i++) {
		const char *macros = flags->items[i].kind == GB_FLAG_OTHER
		                         ? gb_list_choose(switches, flags->items[i].value)
		                         : "";

		if (macros[0] != '\0')
			gb_buf_printf(out, "%s;", macros);
	}
}

static int describe_outright(gb_dialect *out, gb_table *texts, const toolchain *self)
{
	gb_buf text = {0};
	int rc;

	out->is_tuned = has_switch(self->command, "-m[!t6]* -mt[!u]* -x[A-Z]* ");
	name_platform(&text, self);
	GB_STEP(GB_ALLOCATED(out->named_platform = gb_table_intern(texts, gb_buf_text(&text))));
	gb_buf_truncate(&text, 0);
	name_switches(&text, self->command);
	GB_STEP(GB_ALLOCATED(out->switched = gb_table_intern(texts, gb_buf_text(&text))));
	rc = gb_buf_status(&text);
done:
	gb_buf_release(&text);
	return rc;
}

int gb_predefine_command(gb_predefined *out, gb_dialect *dialect, const gb_command_line *command,
                         const char *directory, const char *program)
{
	const toolchain self = identify(command, directory, program);
	const char *standard = gb_command_value(command, GB_FLAG_STANDARD);
	const size_t first = out->flags.count;

	GB_TRY(gb_predefine_list(
	    out, "!_OPENMP;!__OPTIMIZE__;!__OPTIMIZE_SIZE__;!__FAST_MATH__;!__STRICT_ANSI__;"
	         "!__SANITIZE_ADDRESS__;!__SANITIZE_THREAD__"));
	GB_TRY(gb_predefine_list(out, self.system));
	GB_TRY(add_compiler(out, &self));
	GB_TRY(gb_predefine_list(out, gb_list_choose(vendors, self.name)));
	GB_TRY(add_processor(out, &self));
	GB_TRY(add_vector_levels(out, &self));
	if (standard != NULL && !self.microsoft && !gb_starts_with(standard, "gnu"))
		GB_TRY(gb_predefine_list(out, gb_list_choose(switches, "-ansi")));
	else if (!command->microsoft && !has_switch(command, "-ansi"))
		GB_TRY(add_plain_names(out, first, &self));
	for (size_t i = 0; i < command->flags.count; i++) {
		const gb_flag *flag = &command->flags.items[i];

		if (flag->kind == GB_FLAG_OTHER && (self.clang || !self.microsoft || flag->value[1] != 'O'))
			GB_TRY(gb_predefine_list(out, gb_list_choose(switches, flag->value)));
	}
	GB_TRY(describe_dialect(dialect, out->texts, &self));
	dialect->predefined_count = out->flags.count;
	return describe_outright(dialect, out->texts, &self);
}

static bool any_fits(const gb_flags *definitions, const char *patterns)
{
	for (size_t i = 0; i < definitions->count; i++)
		if (gb_list_fits(patterns, definitions->items[i].value))
			return true;
	return false;
}

/* The system is the one that they name, or none. Compiler and processor are open until named. */
int gb_predefine_from_definitions(gb_predefined *out, const gb_flags *definitions)
{
	const bool windows = any_fits(definitions, "_WIN32?[0-9]* _WIN64*");

	if (any_fits(definitions, "__linux* __*BSD__* __ANDROID__*"))
		GB_TRY(gb_predefine_list(out, UNIX));
	if (any_fits(definitions, "__APPLE__*"))
		GB_TRY(gb_predefine_list(out, "__MACH__"));
	if (!any_fits(definitions, "__GNUC__* __clang__* _MSC_VER*"))
		GB_TRY(gb_predefine_list(out, windows ? "?__GNUC__;?__clang__;?_MSC_VER;?__MINGW32__"
		                                      : "?__GNUC__;?__clang__"));
	if (any_fits(definitions, "__x86_64* __i386* __aarch64* __arm__* __riscv* __powerpc* __mips* "
	                          "__s390* __AVR* __wasm* _M_*"))
		return GB_OK;
	GB_TRY(gb_predefine_list(out, windows ? gb_list_choose(microsoft_processors, "") : ""));
	return gb_predefine_list(out, ANY_PROCESSOR);
}
