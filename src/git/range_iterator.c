#include "git/range_iterator.h"

enum {
	MARGIN = 1000
};

static int meet(gb_range_iterator *feed, gb_commit *commit, gb_error *err)
{
	GB_TRY(gb_commit_load(commit, feed->repo, err));
	GB_TRY(GB_RESIZE(&feed->marks, gb_commit_count(feed->repo)));
	if (feed->marks.items[commit->index].met)
		return GB_OK;
	feed->marks.items[commit->index].met = true;
	return gb_commit_queue_push(&feed->met, commit);
}

static int explore(gb_range_iterator *feed, const gb_commit *commit, gb_error *err)
{
	if (feed->marks.items[commit->index].explored)
		return GB_OK;
	feed->marks.items[commit->index].explored = true;
	feed->explored++;
	for (uint32_t i = 0; i < gb_followed_parents(commit, feed->first_parent); i++) {
		GB_TRY(meet(feed, commit->parents[i], err));
		feed->marks.items[commit->parents[i]->index].children++;
	}
	return GB_OK;
}

static int make_ready(gb_range_iterator *feed, gb_commit *commit)
{
	if (feed->marks.items[commit->index].ready)
		return GB_OK;
	feed->marks.items[commit->index].ready = true;
	return gb_commit_queue_push(&feed->ready, commit);
}

int gb_range_iterator_start(gb_range_iterator *out, gb_repo *repo, gb_range range,
                            bool first_parent, bool lazy, gb_error *err)
{
	*out = (gb_range_iterator){.repo = repo, .first_parent = first_parent};
	if (!lazy || range.base != NULL)
		return gb_range_commits(&out->all, repo, range, first_parent, err);
	GB_TRY(meet(out, range.tip, err));
	return make_ready(out, range.tip);
}

int gb_range_iterator_start_symmetric(gb_range_iterator *out, gb_repo *repo, gb_range range,
                                      bool first_parent, gb_error *err)
{
	gb_commits left = {0};
	gb_commits right = {0};
	int rc;

	*out = (gb_range_iterator){.repo = repo, .first_parent = first_parent};
	GB_STEP(gb_range_commits(&left, repo, (gb_range){range.tip, range.base}, first_parent, err));
	GB_STEP(gb_range_commits(&right, repo, range, first_parent, err));
	for (size_t i = 0, k = 0; i < left.count || k < right.count;) {
		const bool from_left =
		    k == right.count || (i < left.count && left.items[i]->time >= right.items[k]->time);
		gb_commit *next = from_left ? left.items[i++] : right.items[k++];

		GB_STEP(GB_PUSH(&out->all, next));
	}
done:
	GB_RELEASE(&left);
	GB_RELEASE(&right);
	return rc;
}

int gb_range_iterator_next(gb_commit **out, gb_range_iterator *feed, gb_error *err)
{
	const size_t margin = feed->first_parent ? 0 : MARGIN;
	const gb_commit *ahead;

	if (feed->given < feed->all.count) {
		*out = feed->all.items[feed->given++];
		return GB_OK;
	}
	while (feed->explored < feed->given + margin &&
	       (ahead = gb_commit_queue_pop(&feed->met)) != NULL)
		GB_TRY(explore(feed, ahead, err));
	*out = gb_commit_queue_pop(&feed->ready);
	if (*out == NULL)
		return GB_OK;
	feed->given++;
	GB_TRY(explore(feed, *out, err));
	for (uint32_t i = 0; i < gb_followed_parents(*out, feed->first_parent); i++) {
		if (--feed->marks.items[(*out)->parents[i]->index].children == 0)
			GB_TRY(make_ready(feed, (*out)->parents[i]));
	}
	return GB_OK;
}

void gb_range_iterator_release(gb_range_iterator *feed)
{
	GB_RELEASE(&feed->all);
	GB_RELEASE(&feed->marks);
	gb_commit_queue_release(&feed->met);
	gb_commit_queue_release(&feed->ready);
}
