/* Writes the site into a hidden folder, and then swaps it in without harming anything else. */
#include "commands/report/report.h"

#include "commands/drift/output.h"
#include "commands/report/generated.h"
#include "commands/report/page.h"
#include "commands/report/views.h"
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
/* Holds the earlier report while the new one moves in. */
#define EARLIER_NAME ".graphblame-earlier"

enum {
	MOST_REMOVALS = 100
};

/* The hidden folder that a report is written into before it replaces the earlier one. */
typedef struct draft_folder {
	gb_folder destination;
	gb_buf path;
	gb_folder folder;
} draft_folder;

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
		           strcmp(entry->d_name, DRAFT_NAME) == 0 ||
		           strcmp(entry->d_name, EARLIER_NAME) == 0;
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
	const draft_folder *draft = context;
	gb_error ignored;

	for (int attempt = 0; attempt < MOST_REMOVALS && access(draft->path.data, F_OK) == 0; attempt++)
		(void)remove_tree(draft->destination.path, DRAFT_NAME, &ignored);
}

static int open_earlier(const gb_folder *destination)
{
	return openat(destination->descriptor, EARLIER_NAME,
	              O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* Undoes a swap that failed, or whose process was killed. */
static int restore_earlier(const gb_folder *destination, gb_error *err)
{
	const int earlier = open_earlier(destination);
	int rc = GB_OK;

	for (size_t i = 0; earlier >= 0 && i < GB_COUNT_OF(entries); i++) {
		struct stat status;

		if (fstatat(earlier, entries[i], &status, AT_SYMLINK_NOFOLLOW) != 0)
			continue;
		if (S_ISDIR(status.st_mode))
			GB_STEP(remove_tree(destination->path, entries[i], err));
		if (renameat(earlier, entries[i], destination->descriptor, entries[i]) != 0)
			GB_STEP(GB_FAIL_ERRNO(err, "cannot put back '%s/" EARLIER_NAME "/%s'",
			                      destination->path, entries[i]));
	}
	rc = remove_tree(destination->path, EARLIER_NAME, err);
done:
	if (earlier >= 0)
		close(earlier);
	return rc;
}

static int open_draft(draft_folder *out, const char *path, gb_error *err)
{
	*out = (draft_folder){0};
	GB_TRY(gb_folder_open(&out->destination, path, err));
	GB_TRY(gb_report_check_folder(path, err));
	GB_TRY(restore_earlier(&out->destination, err));
	GB_TRY(remove_tree(path, DRAFT_NAME, err));
	gb_buf_printf(&out->path, "%s/" DRAFT_NAME, path);
	GB_TRY(gb_buf_status(&out->path));
	gb_interrupt_guard(remove_draft, out);
	GB_TRY(gb_folder_open(&out->folder, out->path.data, err));
	/* Without this, GitHub Pages drops the files whose names start with an underscore. */
	GB_TRY(gb_folder_write(&out->folder, ".nojekyll", "", 0, err));
	return gb_folder_write(&out->folder, MARKER_NAME, marker, strlen(marker), err);
}

/* A file is linked aside where that can be done, so that its name never leads nowhere. */
static bool swap_entry(const draft_folder *draft, int earlier, const char *name)
{
	const int site = draft->destination.descriptor;
	struct stat status;
	const bool is_file =
	    fstatat(draft->folder.descriptor, name, &status, 0) == 0 && S_ISREG(status.st_mode);

	if (!(is_file && linkat(site, name, earlier, name, 0) == 0) &&
	    renameat(site, name, earlier, name) != 0 && errno != ENOENT)
		return false;
	return renameat(draft->folder.descriptor, name, site, name) == 0 || errno == ENOENT;
}

/* Nothing of the earlier report is removed before all of the new one stands. */
static int publish_draft(const draft_folder *draft, gb_error *err)
{
	const gb_folder *destination = &draft->destination;
	gb_error ignored;
	int earlier = -1;
	int rc = GB_OK;

	gb_interrupt_defer();
	if (mkdirat(destination->descriptor, EARLIER_NAME, 0777) != 0 ||
	    (earlier = open_earlier(destination)) < 0)
		GB_STEP(GB_FAIL_ERRNO(err, "cannot write to '%s'", destination->path));
	for (size_t i = 0; i < GB_COUNT_OF(entries); i++) {
		if (!swap_entry(draft, earlier, entries[i]))
			GB_STEP(GB_FAIL_ERRNO(err, "cannot write '%s/%s'", destination->path, entries[i]));
	}
	if (renameat(destination->descriptor, EARLIER_NAME, draft->folder.descriptor, EARLIER_NAME) !=
	    0)
		rc = GB_FAIL_ERRNO(err, "cannot write to '%s'", destination->path);
done:
	if (earlier >= 0)
		close(earlier);
	if (rc < 0)
		(void)restore_earlier(destination, &ignored);
	return rc;
}

/* Removes what was not published, also after a failed open. */
static void close_draft(draft_folder *draft)
{
	gb_interrupt_defer();
	if (draft->folder.path != NULL)
		remove_draft(draft);
	gb_interrupt_end();
	gb_folder_close(&draft->folder);
	gb_folder_close(&draft->destination);
	gb_buf_release(&draft->path);
}

static int write_page_and_figures(const gb_report_site *site, gb_error *err)
{
	const gb_crumb trail[] = {{site->report->title, "#/"}, {NULL, NULL}};
	const gb_page page = {.title = site->report->title, .trail = trail, .asset_folder = "assets/"};
	gb_buf text = {0};
	const gb_writer writer = {.out = &text, .repo = site->writer->repo};
	int rc;

	GB_STEP(gb_write_drift_csv(&writer, site->report->drift,
	                           (gb_drift_wanted){.sections = GB_DRIFT_EVERYTHING}, err));
	GB_STEP(gb_buf_status(&text));
	GB_STEP(gb_folder_write(site->folder, "drift.csv", text.data, text.size, err));
	gb_buf_truncate(&text, 0);
	gb_write_report_page(&writer, page, "");
	GB_STEP(gb_buf_status(&text));
	GB_STEP(gb_folder_write(site->folder, "index.html", text.data, text.size, err));
	rc = gb_html_write_assets(site->folder, page.asset_folder, gb_report_assets, err);
done:
	gb_buf_release(&text);
	return rc;
}

int gb_write_report(const gb_writer *writer, const gb_report *report, const char *path,
                    gb_error *err)
{
	draft_folder draft;
	gb_report_site site = {.report = report, .writer = writer, .folder = &draft.folder};
	gb_report_slider slider = {0};
	int rc;

	GB_STEP(open_draft(&draft, path, err));
	GB_STEP(gb_report_write_history(&site, err));
	GB_STEP(gb_report_write_files(&site, err));
	GB_STEP(gb_report_write_directories(&site, &slider, err));
	for (size_t i = 0; i < slider.stops.count; i++) {
		gb_progress(gb_repo_runtime(writer->repo), "comparing releases", i, slider.stops.count);
		GB_STEP(gb_report_write_snapshot(&site, &slider, i, err));
	}
	GB_STEP(gb_report_write_pictures(&site, &slider, err));
	GB_STEP(gb_report_write_generated(&site, err));
	GB_STEP(gb_report_write_overview(&site, err));
	GB_STEP(gb_report_write_lists(&site, err));
	GB_STEP(write_page_and_figures(&site, err));
	rc = publish_draft(&draft, err);
done:
	close_draft(&draft);
	gb_report_slider_release(&slider);
	gb_report_site_release(&site);
	return rc;
}
