#include "commands/calibrate/headers.h"

#include "source/language.h"
#include "source/macro_kinds.h"
#include "util/path.h"

#include <string.h>

/* Beyond the lists of source/language.h, which name only the folders of most of these. */
static const struct {
	const char *folder;
	const char *suffix;
	bool suits_c;
	const char *names;
} common[] = {
    {"", ".h", true,
     "a.out aliases argz envz fpu_control fstab gconv gshadow ieee754 mcheck nss printf quadmath "
     "re_comp regexp sgtty ttyent wait stdfix ammintrin mm3dnow mm_malloc x86gprintrin"},
    {"arpa/", ".h", true, "ftp inet nameser nameser_compat telnet tftp"},
    {"asm/", ".h", true, "byteorder errno hwcap ioctl ioctls param prctl ptrace types unistd"},
    {"gnu/", ".h", true, "lib-names libc-version"},
    {"linux/", ".h", true,
     "aio_abi audit auxvec blkpg bpf can can/raw capability cdrom const dma-buf elf errno errqueue "
     "ethtool falloc fb fcntl fd fiemap filter fs fuse futex genetlink gpio hdreg hidraw i2c "
     "i2c-dev icmp if if_addr if_alg if_arp if_bridge if_ether if_link if_packet if_tun if_vlan "
     "in in6 input io_uring ioctl ip ipv6 joystick kd kernel kvm limits loop magic major "
     "membarrier memfd mempolicy mman net_tstamp netfilter netfilter_ipv4 netlink param pci "
     "perf_event prctl ptrace random reboot rtc rtnetlink sched seccomp serial socket sockios "
     "spi/spidev stat stddef swab sysctl tcp time tls types udp uinput unistd usb/ch9 "
     "usbdevice_fs userfaultfd version vfio videodev2 vm_sockets vt watchdog wireless xattr"},
    {"net/", ".h", true, "if_packet if_ppp"},
    {"netinet/", ".h", true, "ether icmp6 if_ether igmp in in_systm ip ip6 ip_icmp tcp udp"},
    {"netpacket/", ".h", true, "packet"},
    {"sanitizer/", ".h", true,
     "asan_interface common_interface_defs lsan_interface tsan_interface"},
    {"scsi/", ".h", true, "scsi scsi_ioctl sg"},
    {"sys/", ".h", true,
     "acct auxv cdefs dir endian epoll errno event eventfd fanotify fcntl file filio fsuid inotify "
     "io ioctl ipc klog mman mount msg mtio param personality poll prctl procfs ptrace queue quota "
     "random reboot reg resource select sem sendfile shm signal signalfd socket sockio soundcard "
     "stat statfs statvfs swap syscall sysctl sysinfo syslog sysmacros termios time timeb timerfd "
     "times timex ttydefaults types ucontext uio un unistd user utsname vfs wait xattr"},
    {"bits/", ".h", true, "wordsize types"},
    {"bits/", ".h", false, "c++config extc++ functexcept stdc++ stdtr1c++"},
    {"experimental/", "", false,
     "algorithm any filesystem iterator memory memory_resource optional propagate_const simd "
     "source_location string_view type_traits"},
    {"ext/", "", false,
     "algorithm cmath functional hash_map hash_set iterator memory numeric random rb_tree rope "
     "slist"},
    {"ext/", ".h", false,
     "alloc_traits atomicity bitmap_allocator concurrence malloc_allocator mt_allocator "
     "new_allocator numeric_traits pool_allocator stdio_filebuf stdio_sync_filebuf type_traits "
     "vstring"},
    {"ext/pb_ds/", ".hpp", false,
     "assoc_container hash_policy priority_queue tag_and_trait tree_policy trie_policy"},
    {"parallel/", "", false, "algorithm numeric"},
    {"tr1/", "", false,
     "array cinttypes cmath complex cstdint cstdio cstdlib functional memory random regex tuple "
     "type_traits unordered_map unordered_set utility"}};

/* Trying a large C++ library as C would double the time and the profile for nothing. */
static bool suits_c(const char *name)
{
	const gb_file_type *type = gb_file_type_of(name);

	return type != NULL ? type->language != GB_LANGUAGE_CXX : gb_path_extension(name)[0] != '\0';
}

static int add_common(gb_wanted_headers *out, gb_arena *arena)
{
	const char *name;
	char word[64];

	for (size_t i = 0; i < GB_COUNT_OF(gb_system_headers); i++) {
		for (const char *list = gb_system_headers[i]; gb_list_next(word, &list, " ");) {
			GB_TRY(GB_ALLOCATED(name = gb_arena_strdup(arena, word)));
			GB_TRY(GB_PUSH(out, (gb_wanted_header){name, false, suits_c(name)}));
		}
	}
	for (size_t i = 0; i < GB_COUNT_OF(common); i++) {
		for (const char *list = common[i].names; gb_list_next(word, &list, " ");) {
			name = gb_arena_printf(arena, "%s%s%s", common[i].folder, word, common[i].suffix);
			GB_TRY(GB_ALLOCATED(name));
			GB_TRY(GB_PUSH(out, (gb_wanted_header){name, false, common[i].suits_c}));
		}
	}
	return GB_OK;
}

/* Not a module, nor the data of an #embed. */
static bool is_outside_header(const gb_graph *graph, uint32_t node)
{
	if (!gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL))
		return false;
	for (uint32_t i = graph->in_start[node]; i < graph->in_start[node + 1]; i++)
		if ((graph->edges.items[graph->in_edges[i]].flags & (GB_EDGE_IMPORT | GB_EDGE_EMBED)) == 0)
			return true;
	return false;
}

static int compare_headers(const void *left, const void *right)
{
	return strcmp(((const gb_wanted_header *)left)->name, ((const gb_wanted_header *)right)->name);
}

int gb_wanted_headers_list(gb_wanted_headers *out, gb_arena *arena, const gb_graph *graph)
{
	size_t count = 1;

	GB_TRY(add_common(out, arena));
	for (uint32_t node = 0; graph != NULL && node < gb_graph_size(graph); node++) {
		const char *name = gb_graph_name(graph, node);

		if (!is_outside_header(graph, node))
			continue;
		GB_TRY(GB_ALLOCATED(name = gb_arena_copy(arena, name + 1, strlen(name) - 2)));
		GB_TRY(GB_PUSH(out, (gb_wanted_header){name, true, suits_c(name)}));
	}
	GB_SORT(out, compare_headers);
	for (size_t i = 1; i < out->count; i++) {
		gb_wanted_header *kept = &out->items[count - 1];

		if (compare_headers(kept, &out->items[i]) != 0) {
			out->items[count++] = out->items[i];
		} else {
			kept->is_included |= out->items[i].is_included;
			kept->suits_c &= out->items[i].suits_c;
		}
	}
	out->count = count;
	return GB_OK;
}
