/* Putting a report into its folder without harming anything else, an earlier report included. */
#include "commands/report/site.h"

#include "util/interrupt.h"
#include "util/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MARKER_NAME "graphblame-report.txt"
#define MARKER_START "This folder is a graphblame report."
#define DRAFT_NAME ".graphblame-draft"

enum {
	MOST_REMOVALS = 100
};

static const char marker[] = MARKER_START " Open index.html in a browser.\n"
                                          "The next report written here replaces index.html, "
                                          "drift.csv, assets, blame, data and reviews.\n";

/* All that a report may hold. The page comes last, so that it is there only with the rest. */
static const char *const entries[] = {MARKER_NAME, ".nojekyll", "assets",    "blame",
                                      "data",      "reviews",   "drift.csv", "index.html"};

static bool is_report(const char *path)
{
	gb_buf name = {0};
	gb_buf text = {0};
	gb_error ignored;
	bool found;

	gb_buf_printf(&name, "%s/" MARKER_NAME, path);
	found = gb_file_read(&text, gb_buf_text(&name), &ignored) == GB_OK &&
	        gb_starts_with(gb_buf_text(&text), MARKER_START);
	gb_buf_release(&name);
	gb_buf_release(&text);
	return found;
}

int gb_report_check_folder(const char *path, gb_error *err)
{
	DIR *folder = opendir(path);
	bool is_empty = true;

	if (folder == NULL)
		return errno == ENOENT ? GB_OK
		                       : GB_FAIL_ERRNO(err, "cannot use '%s' as the report's folder", path);
	for (const struct dirent *entry; is_empty && (entry = readdir(folder)) != NULL;)
		is_empty = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
		           strcmp(entry->d_name, DRAFT_NAME) == 0;
	closedir(folder);
	if (is_empty || is_report(path))
		return GB_OK;
	return GB_FAIL(err, GB_EINVALID,
	               "'%s' is not empty and is not an earlier report; name a new folder with -o",
	               path);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status;
	(void)type;
	(void)place;
	return remove(path);
}

/* A link is removed, never followed. */
static int remove_tree(const char *folder, const char *name, gb_error *err)
{
	gb_buf path = {0};
	int rc;

	gb_buf_printf(&path, "%s/%s", folder, name);
	rc = gb_buf_status(&path);
	if (rc == GB_OK && nftw(path.data, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) != 0 &&
	    errno != ENOENT)
		rc = GB_FAIL_ERRNO(err, "cannot remove '%s'", path.data);
	gb_buf_release(&path);
	return rc;
}

/* Files may still be arriving, until the folder itself is gone. */
static void remove_draft(void *context)
{
	const gb_report_draft *draft = context;
	gb_error ignored;

	for (int attempt = 0; attempt < MOST_REMOVALS && access(draft->path.data, F_OK) == 0; attempt++)
		(void)remove_tree(draft->destination.path, DRAFT_NAME, &ignored);
}

int gb_report_draft_open(gb_report_draft *out, const char *path, gb_error *err)
{
	*out = (gb_report_draft){0};
	GB_TRY(gb_report_check_folder(path, err));
	GB_TRY(gb_folder_open(&out->destination, path, err));
	GB_TRY(remove_tree(path, DRAFT_NAME, err));
	gb_buf_printf(&out->path, "%s/" DRAFT_NAME, path);
	GB_TRY(gb_buf_status(&out->path));
	gb_interrupt_guard(remove_draft, out);
	GB_TRY(gb_folder_open(&out->folder, out->path.data, err));
	/* Without this, GitHub Pages drops the files whose names start with an underscore. */
	GB_TRY(gb_folder_write(&out->folder, ".nojekyll", "", 0, err));
	return gb_folder_write(&out->folder, MARKER_NAME, marker, strlen(marker), err);
}

int gb_report_draft_publish(const gb_report_draft *draft, gb_error *err)
{
	const gb_folder *destination = &draft->destination;

	gb_interrupt_defer();
	for (size_t i = GB_COUNT_OF(entries) - 1; i > 0; i--)
		GB_TRY(remove_tree(destination->path, entries[i], err));
	for (size_t i = 0; i < GB_COUNT_OF(entries); i++) {
		if (renameat(draft->folder.descriptor, entries[i], destination->descriptor, entries[i]) !=
		        0 &&
		    errno != ENOENT)
			return GB_FAIL_ERRNO(err, "cannot write '%s/%s'", destination->path, entries[i]);
	}
	return GB_OK;
}

void gb_report_draft_close(gb_report_draft *draft)
{
	gb_interrupt_defer();
	if (draft->folder.path != NULL)
		remove_draft(draft);
	gb_interrupt_end();
	gb_folder_close(&draft->folder);
	gb_folder_close(&draft->destination);
	gb_buf_release(&draft->path);
}
