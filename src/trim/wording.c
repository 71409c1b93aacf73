#include "trim/wording.h"

/* A sentence is `before`, the file, `after`, and then `about` with the name if there is one. */
static const struct {
	const char *word;
	const char *before;
	const char *after; /* NULL if the file is not named */
	const char *about;
} doubts[GB_TRIM_DOUBTS] = {
    [GB_TRIM_MARKED] = {"marked", "an IWYU pragma keeps ", "", NULL},
    [GB_TRIM_COMMENTED] = {"commented", "a comment asks to keep it", NULL, NULL},
    [GB_TRIM_UMBRELLA] = {"umbrella", "", " is an umbrella header", NULL},
    [GB_TRIM_OWN_HEADER] = {"own-header", "it is this file's own header", NULL, NULL},
    [GB_TRIM_FRAGMENT] = {"fragment", "", " is not a header that stands alone", NULL},
    [GB_TRIM_RELIED_ON] = {"relied-on", "", " is not self-contained, and relies on it", " for "},
    [GB_TRIM_EFFECT] = {"effect", "", " may be included for its effect", ": "},
    [GB_TRIM_OPERATOR] = {"operator", "", " has operators or specializations", " for "},
    [GB_TRIM_PASTED] = {"pasted", "", " pastes tokens", ", which may make "},
    [GB_TRIM_INCOMPLETE] = {"unnamed", "", " may need a definition that it never names", ": "},
    [GB_TRIM_TESTED] = {"tested", "an #if in ", " tests a macro that it may bring", ": "},
    [GB_TRIM_OUTSIDE] = {"outside", "the names in ", " are not known", ", and may include "},
    [GB_TRIM_CONDITIONAL] = {"conditional", "no include can safely be added to ", "", " for "},
    [GB_TRIM_WRAPPED] =
        {"wrapped", "",
         " is included within a block, macro or pragma, so the order of includes may matter", NULL},
    [GB_TRIM_COMPUTED] = {"computed", "a macro names ", ", so not all of its includers are known",
                          NULL},
    [GB_TRIM_GUESSED] = {"guessed", "it may mean several files; -I would settle that", NULL, NULL},
    [GB_TRIM_CYCLE] = {"cycle", "it is part of a cycle", NULL, NULL},
    [GB_TRIM_REPEATED] = {"repeated", "the file includes it more than once", NULL, NULL},
    [GB_TRIM_VENDORED] = {"vendored", "the file belongs to another project", NULL, NULL},
    [GB_TRIM_UNREAD] = {"unread", "some of ", " could not be read as C or C++", NULL},
    [GB_TRIM_UNPATCHABLE] = {"unpatchable", "a patch cannot edit ",
                             ", which is UTF-16 or has a lone CR", NULL},
    [GB_TRIM_NO_GAIN] = {"no-gain", "the includes that files then need leave no saving", NULL,
                         NULL}};

void gb_doc_trim_doubt(gb_document *doc, const gb_removal *removal)
{
	const gb_trim_doubt doubt = removal->doubt;

	gb_doc_add(doc, GB_STYLE_FAINT, "%s", doubts[doubt].before);
	if (doubts[doubt].after != NULL)
		gb_doc_add(doc, GB_STYLE_FAINT, "`%s`%s", removal->doubt_file, doubts[doubt].after);
	if (doubts[doubt].about != NULL && removal->doubt_name != NULL)
		gb_doc_add(doc, GB_STYLE_FAINT, "%s`%s`", doubts[doubt].about, removal->doubt_name);
}

const char *gb_trim_doubt_word(gb_trim_doubt doubt)
{
	return doubts[doubt].word;
}

void gb_json_set_trim_doubt(gb_json *json, json_t *object, const gb_removal *removal)
{
	gb_json_set(json, object, "doubt", gb_json_text(doubts[removal->doubt].word));
	if (removal->doubt_file != NULL)
		gb_json_set(json, object, "doubt_file", gb_json_text(removal->doubt_file));
	if (removal->doubt_name != NULL)
		gb_json_set(json, object, "doubt_name", gb_json_text(removal->doubt_name));
}
