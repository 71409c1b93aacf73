#include "support/harness.h"

#include "output/links.h"

#define ID "1100000000000000000000000000000000000000"

static const gb_oid commit = {{0x11}};

/* "" stands for no links. */
static void assert_link(const char *expected, gb_link_settings settings, gb_link link)
{
	const gb_links *links;
	gb_arena arena = {0};
	gb_buf url = {0};
	gb_error err;

	link.commit = &commit;
	assert_ok(gb_links_choose(&links, &arena, &settings, &err), &err);
	if (links != NULL)
		gb_put_link(&url, links, link);
	assert_string_equal(gb_buf_text(&url), expected);
	gb_buf_release(&url);
	gb_arena_release(&arena);
}

static void the_forge_is_guessed_from_the_remote(void **state)
{
	static const char *const cases[][2] = {
	    {"git@github.com:o/p.git", "https://github.com/o/p/commit/" ID},
	    {"git@github.com-work:o/p", "https://github.com/o/p/commit/" ID},
	    {"ssh://git@ssh.github.com:443/o/p.git", "https://github.com/o/p/commit/" ID},
	    {"https://me:a/b@c@github.com/o/p.git/", "https://github.com/o/p/commit/" ID},
	    {"https://gitlab.example.org:8443/g/s/p.git?token=x",
	     "https://gitlab.example.org:8443/g/s/p/-/commit/" ID},
	    {"ssh://git@gitlab.example.org:2222/g/p", "https://gitlab.example.org/g/p/-/commit/" ID},
	    {"https://x.googlesource.com/a/tools/p", "https://x.googlesource.com/tools/p/+/" ID},
	    {"http://gitea.example.org/o/p\"(.git", "http://gitea.example.org/o/p%22%28/commit/" ID},
	    {"git://git.kernel.org/pub/p.git", "https://git.kernel.org/pub/p.git/commit/?id=" ID},
	    {"git@altssh.gitlab.com:o/p", "https://gitlab.com/o/p/-/commit/" ID},
	    {"git@ssh.gitlab.gnome.org:o/p", "https://gitlab.gnome.org/o/p/-/commit/" ID},
	    {"git@GitHub.com_work:o/p", "https://github.com/o/p/commit/" ID},
	    {"git@github.company.com:o/p", "https://github.company.com/o/p/commit/" ID},
	    {"git@gitlab.example.com.au:o/p", "https://gitlab.example.com.au/o/p/-/commit/" ID},
	    {"http://gitlab/o/p", "http://gitlab/o/p/-/commit/" ID},
	    {"https://example.org/github/p", ""},
	    {"/srv/github/p.git", ""},
	    {"file:///github/p", ""},
	    {"C:/github/p", ""},
	    {"", ""}};

	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(cases); i++)
		assert_link(cases[i][1], (gb_link_settings){.remote = cases[i][0]}, (gb_link){0});
}

static void no_link_leads_to_a_host_that_only_ssh_knows(void **state)
{
	static const char *const remotes[] = {"work:o/p",
	                                      "git@github-personal:o/p",
	                                      "git@github.work:o/p",
	                                      "git@work.github.com:o/p",
	                                      "git@github.com.work:o/p",
	                                      "git@gitlab.example.org-work:o/p",
	                                      "git@gitlab.example.com.work:o/p",
	                                      "git@ssh.gitlab.example.org:o/p",
	                                      "git@gitlab-ssh.example.org:o/p",
	                                      "git@ssh.dev.azure.com:v3/o/p/r",
	                                      "o@vs-ssh.visualstudio.com:v3/o/p/r",
	                                      "ssh://me@review.example.org:29418/p"};

	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(remotes); i++) {
		gb_link_settings settings = {.remote = remotes[i]};

		assert_link("", settings, (gb_link){0});
		settings.style = "github";
		assert_link("", settings, (gb_link){0});
		settings.url = "https://h/p";
		assert_link("https://h/p/commit/" ID, settings, (gb_link){0});
	}
}

static void each_forge_has_its_own_addresses(void **state)
{
	static const char *const cases[][3] = {
	    {"gitiles", "https://h/p/+blame/" ID "/a%20b.h#7", "https://h/p/+/" ID "%5E%21/abc"},
	    {"github", "https://h/p/blame/" ID "/a%20b.h#L7",
	     "https://h/p/commit/" ID
	     "#diff-ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
	    {"gitlab", "https://h/p/-/blame/" ID "/a%20b.h#L7",
	     "https://h/p/-/commit/" ID "#a9993e364706816aba3e25717850c26c9cd0d89d"},
	    {"gitea", "https://h/p/blame/commit/" ID "/a%20b.h#L7",
	     "https://h/p/commit/" ID "#diff-a9993e364706816aba3e25717850c26c9cd0d89d"},
	    {"cgit", "https://h/p/blame/a%20b.h?id=" ID "#n7", "https://h/p/diff/abc?id=" ID},
	    {"none", "", ""}};

	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(cases); i++) {
		const gb_link_settings settings = {.style = cases[i][0], .url = "https://me:pw@h/p/"};

		assert_link(cases[i][1], settings,
		            (gb_link){.kind = GB_LINK_BLAME, .path = "a b.h", .line = 7});
		assert_link(cases[i][2], settings, (gb_link){.kind = GB_LINK_DIFF, .path = "abc"});
	}
}

static void unusable_settings_are_refused(void **state)
{
	static const gb_link_settings cases[] = {{.style = "github", .url = "javascript:alert(1)"},
	                                         {.style = "github", .url = "example.org/p"},
	                                         {.style = "other", .url = "https://example.org/p"},
	                                         {.url = "https://example.org/p"}};
	const gb_links *links;
	gb_arena arena = {0};
	gb_error err;

	(void)state;
	for (size_t i = 0; i < GB_COUNT_OF(cases); i++)
		assert_int_equal(gb_links_choose(&links, &arena, &cases[i], &err), GB_EINVALID);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(the_forge_is_guessed_from_the_remote),
	    cmocka_unit_test(no_link_leads_to_a_host_that_only_ssh_knows),
	    cmocka_unit_test(each_forge_has_its_own_addresses),
	    cmocka_unit_test(unusable_settings_are_refused)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
