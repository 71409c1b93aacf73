#include "commands/report/live.h"

#include "commands/drift/output.h"
#include "commands/report/generated.h"
#include "commands/report/measure.h"
#include "commands/report/views.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

struct gb_live_report {
	gb_repo *repo;
	char version[sizeof(uint64_t) * 2 + 1];
	gb_report report;
	gb_report_findings findings;
	gb_doubts doubts;
	gb_strings sites; /* borrowed */
	/* These are made when they are first needed. */
	gb_report_slider slider;
	gb_regenerations regenerations;
};

static uint64_t mix_commit(uint64_t hash, const gb_commit *commit)
{
	return commit != NULL ? XXH3_64bits_withSeed(&commit->id, sizeof commit->id, hash) : hash + 1;
}

/* All that refs decide. */
static void set_version(gb_live_report *self)
{
	const gb_report *report = &self->report;
	const gb_commit *const ends[] = {report->range.base, report->range.tip, report->docs.base,
	                                 report->docs.tip};
	uint64_t hash = 0;

	for (size_t i = 0; i < GB_COUNT_OF(ends); i++)
		hash = mix_commit(hash, ends[i]);
	for (size_t i = 0; i < report->drift->releases.list.count; i++) {
		const gb_tag *tag = &report->drift->releases.list.items[i].tag;

		hash = XXH3_64bits_withSeed(tag->name, strlen(tag->name), mix_commit(hash, tag->commit));
	}
	snprintf(self->version, sizeof self->version, "%016" PRIx64, hash);
}

int gb_live_report_open(gb_live_report **out, gb_session *session,
                        const gb_live_report_options *options, gb_error *err)
{
	gb_live_report *self = calloc(1, sizeof *self);

	GB_TRY(GB_ALLOCATED(*out = self));
	self->repo = session->repo;
	self->sites = options->sites;
	self->report = (gb_report){.title = options->title,
	                           .spelling = options->spelling,
	                           .range = options->range,
	                           .docs = options->docs};
	GB_TRY(gb_report_measure(&self->findings, &self->report, &self->doubts, session, err));
	set_version(self);
	return GB_OK;
}

void gb_live_report_free(gb_live_report *live)
{
	if (live == NULL)
		return;
	gb_regenerations_release(&live->regenerations);
	gb_report_slider_release(&live->slider);
	gb_doubts_release(&live->doubts);
	gb_report_findings_release(&live->findings);
	free(live);
}

static int write_overview(gb_report_site *site, gb_live_report *self, gb_error *err)
{
	/* Graphs that are gone at the tip still have a history. */
	if (self->sites.count == 0)
		GB_TRY(gb_regenerations_list(&self->regenerations, self->repo, self->report.docs, err));
	site->has_graphs = self->sites.count + self->regenerations.commits.count > 0;
	return gb_report_write_overview(site, err);
}

static int write_part(gb_report_site *site, gb_live_report *self, const gb_report_part *part,
                      gb_error *err)
{
	const bool is_picture = strcmp(part->name, "picture") == 0;

	if (strcmp(part->name, "overview") == 0)
		return write_overview(site, self, err);
	if (strcmp(part->name, "files") == 0)
		return gb_report_write_files(site, err);
	if (strcmp(part->name, "history") == 0)
		return gb_report_write_history(site, err);
	if (strcmp(part->name, "generated") == 0)
		return gb_report_write_some_generated(site, &self->regenerations, part->number,
		                                      &self->sites, err);
	if (strcmp(part->name, "directories") == 0)
		return gb_report_write_directories(site, &self->slider, err);
	if (strcmp(part->name, "snapshot") == 0)
		return gb_report_write_snapshot(site, &self->slider, part->number, err);
	if (is_picture && strcmp(part->kind, "directories") == 0)
		return gb_report_write_directory_picture(site, &self->slider, part->subject, err);
	if (is_picture &&
	    (strcmp(part->kind, "includes") == 0 || strcmp(part->kind, "included-by") == 0))
		return gb_report_write_file_picture(site, part->subject,
		                                    strcmp(part->kind, "included-by") == 0, err);
	return GB_FAIL(err, GB_ENOTFOUND, "the report has no such %s", is_picture ? "picture" : "part");
}

int gb_live_report_write(const gb_writer *writer, gb_live_report *live, const gb_report_part *part,
                         gb_error *err)
{
	gb_report_site site = {.report = &live->report,
	                       .writer = writer,
	                       .version = live->version,
	                       .draws_whole = part->is_whole};
	const int rc = write_part(&site, live, part, err);

	gb_report_site_release(&site);
	return rc;
}

int gb_live_report_write_csv(const gb_writer *writer, const gb_live_report *live, gb_error *err)
{
	return gb_write_drift_csv(writer, live->report.drift,
	                          (gb_drift_wanted){.sections = GB_DRIFT_EVERYTHING}, err);
}
